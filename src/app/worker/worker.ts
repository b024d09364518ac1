// The core, in a Worker so that typing never waits for it. client.ts is the page's end.
import { expose, transfer } from 'comlink';
import type { Outcome } from '../../base/outcome.ts';
import { addCase, type Addition, type WrittenCase } from '../../contract/edit/add-case.ts';
import type { OutputView, Subject } from '../../engine/types.ts';
import type { ScratchRequest } from '../../verify/scratch.ts';
import { controls, engine, from, job, project } from './calls.ts';
import { check, revisionsOf, type Revisions } from './check.ts';
import { exportCalls } from './export.ts';
import { lessonCalls } from './lesson.ts';
import { ownCalls } from './own.ts';
import { run } from './run.ts';
import { threadCalls } from './threads.ts';
import { lookUp, measurePeaks, tune } from './tuning.ts';

const fromCatalog = from(() => import('./catalog.ts'));
const fromAdopt = from(() => import('../../contract/edit/adopt.ts'));
const fromInspect = from(() => import('./inspect.ts'));

const core = {
  ...controls,
  ...exportCalls,
  ...lessonCalls,
  ...ownCalls,
  ...threadCalls,

  run: job(run),
  check: job(check),
  tune: job(tune),
  lookUp: job(lookUp),
  measurePeaks: job(measurePeaks),

  clearTuning: (): Promise<void> => engine.clearTuning(),

  outputs(subject: Subject): OutputView[] | null {
    const views = engine.outputs(subject);
    const arrays = views?.flatMap(({ got, want, status }) => (want ? [got, want, status] : [got, status])) ?? [];
    return views && transfer(views, [...new Set(arrays.map((array) => array.buffer))]);
  },

  scratch: (request: ScratchRequest) => engine.scratch(project, request),

  lowering: fromInspect(({ lowering }) => lowering),
  operands: fromInspect(({ operands }) => operands),
  inputPictures: fromInspect(({ inputPictures }) => inputPictures),

  adoption: fromAdopt(({ adoption }) => adoption),
  addCase: (kernel: string, written: WrittenCase): Outcome<Addition> => addCase(project, kernel, written),
  revisions: (): Revisions => revisionsOf(project),

  sections: fromCatalog(({ sections }) => sections),
  detail: fromCatalog(({ detail }) => detail),
  portOf: fromCatalog(({ portOf }) => portOf),
  coverage: fromCatalog(({ coverage }) => coverage),
  recordsIn: fromCatalog(({ recordsIn }) => recordsIn),
  answer: fromCatalog(({ answer }) => answer),
  standings: fromCatalog(({ standings }) => standings),
  ledgerProblem: fromCatalog(({ ledgerProblem }) => ledgerProblem),
};

export type Core = typeof core;

expose(core);
