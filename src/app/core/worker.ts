// The core, in a Worker so that typing never waits for it. client.ts is the page's end.
import { expose, transfer } from 'comlink';
import type { Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { addCase, type Addition, type WrittenCase } from '../../contract/add-case.ts';
import { Engine } from '../../run/engine.ts';
import type { OutputView, Subject } from '../../run/types.ts';
import { sandboxedReference, type Sandboxes } from '../sandbox/call.ts';
import { decisionStore } from '../storage/decisions.ts';
import { applyDelta, NO_FILES, type Delta } from '../workspace/delta.ts';
import { check, revisionsOf, type Revisions } from './check.ts';
import { run } from './run.ts';
import { lookUp, measurePeaks, tune } from './tuning.ts';
import type { Turn } from './turn.ts';

export interface Page extends Sandboxes {
  /** An event of a job, or null for its end. As a return value, the end could overtake the events before it. */
  hear(id: number, event: unknown): unknown;
}

let page: Page;
let engine: Engine;
let project = NO_FILES;
let running = { abort: new AbortController(), stop: new AbortController() };

/** Makes a call that uses the device. It settles once it has stopped using the engine, however it ends. */
function job<Event, Args extends unknown[]>(work: (turn: Turn<Event>, ...args: Args) => Promise<void>) {
  return async (id: number, ...args: Args): Promise<void> => {
    const { abort, stop } = (running = { abort: new AbortController(), stop: new AbortController() });
    const tell = (event: Event | null): void => void page.hear(id, event);
    try {
      await work({ engine, project, signal: abort.signal, stop: stop.signal, tell }, ...args);
      tell(null);
    } catch (thrown) {
      if (!abort.signal.aborted) throw thrown;
    }
  };
}

/** Makes questions about the project as it is when asked, for code that a run never waits to load. */
function from<Module>(load: () => Promise<Module>) {
  return <Args extends unknown[], Answer>(pick: (module: Module) => (project: Project, ...args: Args) => Answer) =>
    async (...args: Args): Promise<Answer> => {
      const files = project;
      return pick(await load())(files, ...args);
    };
}

const fromCatalog = from(() => import('./catalog.ts'));
const fromAdopt = from(() => import('../../contract/adopt.ts'));
const fromInspect = from(() => import('./inspect.ts'));

const core = {
  connect(to: Page): void {
    page = to;
    const callReference = sandboxedReference(page);
    engine = new Engine({
      gpu: navigator.gpu,
      callReference,
      tuningStore: decisionStore,
      runtime: navigator.userAgent,
    });
  },

  update(delta: Delta): void {
    project = applyDelta(delta, project);
  },

  run: job(run),
  check: job(check),
  tune: job(tune),
  lookUp: job(lookUp),
  measurePeaks: job(measurePeaks),

  abort: (): void => running.abort.abort(),
  stop: (): void => running.stop.abort(),

  clearTuning: (): Promise<void> => engine.clearTuning(),

  outputs(subject: Subject): OutputView[] | null {
    const views = engine.outputs(subject);
    const arrays = views?.flatMap(({ got, want, status }) => (want ? [got, want, status] : [got, status])) ?? [];
    return views && transfer(views, [...new Set(arrays.map((array) => array.buffer))]);
  },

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
