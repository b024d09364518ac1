// The engine, in a Worker so that typing never waits for it. session/scheduler.ts is the page's end.
import { expose, transfer } from 'comlink';
import { sandboxedReference, type Sandboxes } from '../../browser/call.ts';
import { addCase, type Addition, type WrittenCase } from '../../contract/edit/add-case.ts';
import {
  Engine,
  serve,
  type AnswerOf,
  type Outcome,
  type OutputView,
  type Project,
  type RequestOf,
  type Subject,
} from '../../index.ts';
import { decisionStore } from '../storage/decisions.ts';
import { applyDelta, NO_FILES, type Delta } from '../workspace/delta.ts';
import { serveJob, type JobAnswer, type JobEvent, type SentRequest } from './jobs.ts';

export interface Page extends Sandboxes {
  onEvents(id: number, events: JobEvent[]): unknown;
  /** As a return value, the answer could overtake the events before it. */
  onAnswer(id: number, answer: JobAnswer): unknown;
}

let page: Page;
let engine: Engine;
let project = NO_FILES;
let running = { abort: new AbortController(), stop: new AbortController() };

const controls = {
  connect(to: Page): void {
    page = to;
    engine = new Engine({
      gpu: navigator.gpu,
      callReference: sandboxedReference(page),
      tuningStore: decisionStore,
      runtime: navigator.userAgent,
    });
  },

  update(delta: Delta): void {
    project = applyDelta(delta, project);
  },

  /** It settles once the job has stopped using the engine, however that ends. */
  async start(id: number, request: SentRequest): Promise<void> {
    const { abort, stop } = (running = { abort: new AbortController(), stop: new AbortController() });
    const emit = (events: JobEvent[]): void => void page.onEvents(id, events);
    try {
      void page.onAnswer(
        id,
        await serveJob(engine, project, request, { signal: abort.signal, stop: stop.signal, emit }),
      );
    } catch (thrown) {
      if (!abort.signal.aborted) throw thrown;
    }
  },

  abort: (): void => running.abort.abort(),
  stop: (): void => running.stop.abort(),
};

/** Makes queries about the project as it is when asked, for code that a run never waits to load. */
function from<Module>(load: () => Promise<Module>) {
  return <Args extends unknown[], Answer>(pick: (module: Module) => (project: Project, ...args: Args) => Answer) =>
    async (...args: Args): Promise<Answer> => {
      const files = project;
      return pick(await load())(files, ...args);
    };
}

const fromCatalog = from(() => import('./catalog.ts'));
const fromInspect = from(() => import('./inspect.ts'));
const fromInputs = from(() => import('../inputs/answers.ts'));

/** What the page may ask at any time, since it ends no job. */
const queries = {
  clearTuning: (): Promise<void> => engine.clearTuning(),
  scratch: (request: RequestOf<'scratch'>): Promise<AnswerOf<'scratch'>> => serve(engine, project, request),
  addCase: (kernel: string, written: WrittenCase): Outcome<Addition> => addCase(project, kernel, written),

  outputs(subject: Subject): OutputView[] | null {
    const views = engine.outputs(subject);
    const arrays = views?.flatMap(({ got, want, status }) => (want ? [got, want, status] : [got, status])) ?? [];
    return views && transfer(views, [...new Set(arrays.map((array) => array.buffer))]);
  },

  adoption: from(() => import('../../contract/edit/adopt.ts'))(({ adoption }) => adoption),
  lesson: from(() => import('../../lessons/lesson.ts'))(({ outlineLesson }) => outlineLesson),
  draft: async (wgsl: string, title?: string) => (await import('../../infer/draft.ts')).draftProject(wgsl, title),

  lowering: fromInspect(({ lowering }) => lowering),
  operands: fromInspect(({ operands }) => operands),
  inputPictures: fromInspect(({ inputPictures }) => inputPictures),

  namedFiles: fromInputs(({ namedFiles }) => namedFiles),
  inputsOf: fromInputs(({ inputsOf }) => inputsOf),
  inputFile: fromInputs(({ inputFile }) => inputFile),
  moveSlider: fromInputs(({ moveSlider }) => moveSlider),
  fitsOf: fromInputs(({ fitsOf }) => fitsOf),
  attachFile: fromInputs(({ attachFile }) => attachFile),

  sections: fromCatalog(({ sections }) => sections),
  detail: fromCatalog(({ detail }) => detail),
  portOf: fromCatalog(({ portOf }) => portOf),
  coverage: fromCatalog(({ coverage }) => coverage),
  recordsIn: fromCatalog(({ recordsIn }) => recordsIn),
  answer: fromCatalog(({ answer }) => answer),
  ledgerRecords: fromCatalog(({ ledgerRecords }) => ledgerRecords),
  ledgerMistake: fromCatalog(({ ledgerMistake }) => ledgerMistake),
};

export type Queries = typeof queries;
export type Core = typeof controls & Queries;

expose({ ...controls, ...queries });
