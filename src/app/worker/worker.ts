// The engine, in a Worker so that typing never waits for it. session/scheduler.ts is the page's end.
import { expose, transfer } from 'comlink';
import { sandboxedReference, type Sandboxes } from '../../browser/call.ts';
import { browserGpu } from '../../browser/gpu.ts';
import {
  Engine,
  overviewOf,
  queries,
  serve,
  type AnswerOf,
  type OutputView,
  type PlayCommand,
  type Project,
  type RequestOf,
  type Selection,
  type Subject,
} from '../../index.ts';
import { decisionStore } from '../storage/decisions.ts';
import { applyDelta, NO_FILES, type Delta } from '../workspace/delta.ts';
import { serveJob, type JobAnswer, type JobEvent, type SentRequest } from './jobs.ts';
import { singleSelectionOf, type Choice } from './outline.ts';
import { PlayerEnd } from './play.ts';

export interface Page extends Sandboxes {
  onEvents(id: number, events: JobEvent[]): unknown;
  /** As a return value, the answer could overtake the events before it. */
  onAnswer(id: number, answer: JobAnswer): unknown;
}

let page: Page;
let engine: Engine;
let player: PlayerEnd;
let project = NO_FILES;
let running = { abort: new AbortController(), stop: new AbortController(), givesWay: false };

/** For a query that must wait its turn at the device. A check that nobody asked for would keep it waiting for long. */
function takeDevice(): Engine {
  if (running.givesWay) running.stop.abort();
  return engine;
}

const controls = {
  connect(to: Page): void {
    page = to;
    engine = new Engine({
      gpu: browserGpu(),
      simulation: 'without-adapter',
      callReference: sandboxedReference(page),
      tuningStore: decisionStore,
      runtime: navigator.userAgent,
    });
    player = new PlayerEnd(engine);
  },

  update(delta: Delta): void {
    project = applyDelta(delta, project);
  },

  /** It settles once the job has stopped using the engine, however that ends. */
  async start(id: number, request: SentRequest): Promise<void> {
    const givesWay = request.kind === 'check' && request.live === true;
    const { abort, stop } = (running = { abort: new AbortController(), stop: new AbortController(), givesWay });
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

type OnProject<Query> = Query extends (project: Project, ...args: infer Args) => infer Answer
  ? (...args: Args) => Answer
  : never;

/** The engine's queries, about the project as it is when each is asked. */
const onProject = Object.fromEntries(
  Object.entries(queries).map(([name, query]) => [
    name,
    (...args: unknown[]) => Reflect.apply(query, null, [project, ...args]),
  ]),
) as { [Name in keyof typeof queries]: OnProject<(typeof queries)[Name]> };

/** The page's outline may be an edit behind, so its choice is made a selection here. */
function onChoice<Args extends unknown[], Answer>(query: (selection: Selection, ...args: Args) => Answer) {
  return (choice: Choice, ...args: Args): Answer =>
    query(singleSelectionOf(overviewOf(project).outline.kernels, choice), ...args);
}

/** What the page may ask at any time, since it ends no job that the visitor asked for. */
const pageQueries = {
  ...onProject,
  sliders: onChoice(onProject.sliders),
  inputsOf: onChoice(onProject.inputsOf),
  inputFile: onChoice(onProject.inputFile),
  moveSlider: onChoice(onProject.moveSlider),
  fitsOf: onChoice(onProject.fitsOf),
  attachFile: onChoice(onProject.attachFile),
  archiveOffer: onChoice(onProject.archiveOffer),
  archiveCase: onChoice(onProject.archiveCase),

  clearTuning: (): Promise<void> => takeDevice().clearTuning(),
  scratch: (request: RequestOf<'scratch'>): Promise<AnswerOf<'scratch'>> => serve(takeDevice(), project, request),

  attachPlayer: (...args: Parameters<PlayerEnd['attach']>) => player.attach(...args),
  loadPlayer: (selection: Selection, trusted: boolean) => player.load(project, selection, trusted),
  commandPlayer: (command: PlayCommand) => player.command(command),
  snapshotOfPlayer: (x: number, y: number) => player.snapshot(x, y),
  closePlayer: () => player.close(),

  outputs(subject: Subject): OutputView[] | null {
    const views = engine.outputs(subject);
    const arrays = views?.flatMap(({ got, want, status }) => (want ? [got, want, status] : [got, status])) ?? [];
    return views && transfer(views, [...new Set(arrays.map((array) => array.buffer))]);
  },
};

export type Queries = typeof pageQueries;
export type Core = typeof controls & Queries;

expose({ ...controls, ...pageQueries });
