// The one way in which a host asks the engine for work. Requests, events and answers are plain data, so they cross
// from a page to its worker, or from the command line to the process that holds the GPU, as they are.
import type { Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { BenchEvent, BenchRequest, BenchResult } from '../bench/bench.ts';
import type { CheckSummary } from '../check/summary.ts';
import type { CheckOptions, CheckReport, CheckResult } from '../check/types.ts';
import type { ExportReport, ExportRequest } from '../export/export.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import type { Grade, GradeOptions } from '../lessons/grade.ts';
import type { DebugReport, DebugRequest } from '../threads/debug.ts';
import type { ThreadsReport, ThreadsRequest } from '../threads/record.ts';
import type { Peaks, TuneEvent, TuneOptions, TuneReport } from '../tune/types.ts';
import type { OutputView } from '../verify/compare.ts';
import type { Progress, Result } from '../verify/result.ts';
import type { ScratchRequest } from '../verify/scratch.ts';
import type { Problem } from '../verify/problem.ts';
import { problemsOf, selectionMistake, type Selection } from '../verify/select.ts';
import { loadWesl } from '../wgsl/preprocess/wesl/load.ts';
import type { NpyArray } from './arrays.ts';
import type { Engine } from './engine.ts';
import type { Report, RunRequest } from './run.ts';
import { reasonToWait, untrustedCaseReason } from './trust.ts';

/** What every request that runs a project's code says. */
interface Scope {
  selection: Selection;
  /** False for a project from a link until somebody presses Run. It then runs only if it asks little of the machine. */
  trusted: boolean;
}

type Search = Pick<TuneOptions, 'policy' | 'fresh'>;
type ProgressEvent = { kind: 'progress'; progress: Progress };

/** For each kind of request: its options, the events on the way, and the value in its answer. */
interface Kinds {
  run: {
    /** With `arrays`, there are events of that kind. */
    options: Scope & Pick<RunRequest, 'live' | 'tuned' | 'timing' | 'against'> & { arrays?: boolean };
    event: ProgressEvent | { kind: 'result'; result: Result } | { kind: 'array'; array: NpyArray };
    value: Report;
  };
  check: {
    options: Scope & Pick<CheckOptions, 'seed' | 'live' | 'strict'>;
    event: ProgressEvent | { kind: 'result'; result: CheckResult } | { kind: 'summary'; summary: CheckSummary };
    value: CheckReport;
  };
  tune: { options: Scope & Search; event: TuneEvent; value: TuneReport };
  export: { options: Scope & Search & Pick<ExportRequest, 'dynamic'>; event: TuneEvent; value: ExportReport };
  peaks: { options: unknown; event: never; value: Peaks | null };
  /** It runs Assay's own gallery, and nothing of the project. */
  bench: { options: BenchRequest; event: BenchEvent; value: BenchResult };
  threads: { options: Scope & ThreadsRequest; event: never; value: ThreadsReport };
  debug: { options: Scope & DebugRequest; event: never; value: DebugReport };
  scratch: { options: ScratchRequest; event: never; value: Outcome<OutputView[] | null> };
  grade: {
    options: Pick<Scope, 'trusted'> & Pick<GradeOptions, 'original' | 'solution'>;
    event: ProgressEvent;
    value: Grade | null;
  };
}

export type RequestKind = keyof Kinds;
export type RequestOf<Kind extends RequestKind = RequestKind> = {
  [K in Kind]: { kind: K } & Kinds[K]['options'];
}[Kind];
export type ValueOf<Kind extends RequestKind = RequestKind> = Kinds[Kind]['value'];

/** `adapter` comes first, unless the answer is `bad-selection` or `no-adapter`. */
export type EventOf<Kind extends RequestKind = RequestKind> =
  { kind: 'adapter'; adapter: AdapterDetails } | Kinds[Kind]['event'];

export type AnswerOf<Kind extends RequestKind = RequestKind> =
  | { status: 'done'; value: ValueOf<Kind> }
  /** `stop` ended it, and its events are all that there is. A stopped `tune` is `done`, with its best so far. */
  | { status: 'stopped' }
  /** The process that served it died, and its events are all that there is. */
  | { status: 'crashed'; message: string }
  /** The selection names something that the project does not have. */
  | { status: 'bad-selection'; message: string }
  /** There is no adapter, and the simulator may not stand in for one, or the request is to measure time. */
  | { status: 'no-adapter' }
  /** It asks too much of the machine for a project that is not trusted. */
  | { status: 'untrusted'; reason: string };

export interface Controls<Kind extends RequestKind = RequestKind> {
  /** Aborting abandons the request, which rejects with the signal's reason once it has stopped using the engine. */
  signal?: AbortSignal;
  /** Aborting ends the request soon, with what it has. */
  stop?: AbortSignal;
  onEvent?: (event: EventOf<Kind>) => void;
}

const TIMED: RequestKind[] = ['tune', 'export', 'peaks', 'bench'];

interface Job {
  engine: Engine;
  project: Project;
  planned: Problem[] | undefined;
  stop: AbortSignal | undefined;
  /** Aborts when the request is abandoned, or cut. */
  signal: AbortSignal;
  /** Ends the request at once, as `stopped`. */
  cut(): void;
  emit(event: EventOf): void;
}

function work({ engine, project, planned, signal, stop, cut, emit }: Job, request: RequestOf): Promise<ValueOf> {
  const onProgress = (progress: Progress): void => emit({ kind: 'progress', progress });
  const onResult = (result: Result): void => emit({ kind: 'result', result });
  switch (request.kind) {
    case 'run': {
      const onArray = request.arrays ? (array: NpyArray): void => emit({ kind: 'array', array }) : undefined;
      return engine.run(project, { ...request, planned, signal, onProgress, onResult, onArray });
    }
    case 'check': {
      const onSummary = (summary: CheckSummary): void => emit({ kind: 'summary', summary });
      const objection = request.trusted ? undefined : untrustedCaseReason;
      return engine.check(project, { ...request, objection, signal, onProgress, onResult, onSummary });
    }
    case 'tune':
      return engine.tune(project, { ...request, signal, stop, onEvent: emit });
    case 'export': {
      // The best so far is in the cache by then, and another request can make its files.
      const onEvent = (event: TuneEvent): void => (event.kind === 'decision' && stop?.aborted ? cut() : emit(event));
      const objection = request.trusted ? undefined : untrustedCaseReason;
      return engine.export(project, { ...request, objection, signal, stop, onEvent });
    }
    case 'peaks':
      return engine.peaks(signal);
    case 'bench':
      return engine.bench(request, signal, emit);
    case 'threads':
      return engine.threads(project, request, signal);
    case 'debug':
      return engine.debug(project, request, signal);
    case 'scratch':
      return engine.scratch(project, request, signal);
    case 'grade': {
      const objection = request.trusted ? undefined : untrustedCaseReason;
      return engine.grade(project, { ...request, objection, signal, onProgress });
    }
  }
}

function untrustedProblems(project: Project, request: RequestOf): Problem[] | undefined {
  if (request.kind === 'grade' && !request.trusted) return problemsOf(project, {});
  if (!('selection' in request) || request.trusted) return undefined;
  const { kind, selection } = request;
  // An export of one variant may verify the winner among all of them too.
  return problemsOf(project, kind === 'export' ? { ...selection, variant: undefined } : selection);
}

/** Serves one request on the project. Requests may overlap: the engine gives each the device in its turn. */
export async function serve<Kind extends RequestKind>(
  engine: Engine,
  project: Project,
  asked: { kind: Kind } & RequestOf<Kind>,
  { signal, stop, onEvent }: Controls<NoInfer<Kind>> = {},
): Promise<AnswerOf<Kind>> {
  const request = asked as RequestOf;
  const emit = (event: EventOf): void => onEvent?.(event as EventOf<Kind>);
  await loadWesl(project);
  const message = 'selection' in request ? selectionMistake(project, request.selection) : undefined;
  if (message !== undefined) return { status: 'bad-selection', message };
  const adapter = await engine.adapter();
  signal?.throwIfAborted();
  if (!adapter || (adapter.simulator && TIMED.includes(request.kind))) return { status: 'no-adapter' };
  emit({ kind: 'adapter', adapter });
  const planned = untrustedProblems(project, request);
  const reason = planned && reasonToWait(planned);
  if (reason !== undefined) return { status: 'untrusted', reason };
  // Only a run takes these plans over, and a search would hold them to its end.
  if (request.kind !== 'run') planned?.forEach((problem) => problem.release());

  const cutting = new AbortController();
  // A search ends by itself when it is stopped, so that it can keep its best so far.
  const searches = request.kind === 'tune' || request.kind === 'export';
  const ending = AbortSignal.any([cutting.signal, signal ?? [], (!searches && stop) || []].flat());
  try {
    const value = await work(
      { engine, project, planned, signal: ending, stop, cut: () => cutting.abort(), emit },
      request,
    );
    return { status: 'done', value: value as ValueOf<Kind> };
  } catch (thrown) {
    if (signal?.aborted || !ending.aborted) throw thrown;
    return { status: 'stopped' };
  }
}

/** `serve` on one engine, which may be in another worker or process. */
export type Server = <Kind extends RequestKind>(
  project: Project,
  request: { kind: Kind } & RequestOf<Kind>,
  controls?: Controls<NoInfer<Kind>>,
) => Promise<AnswerOf<Kind>>;

export function serverOn(engine: Engine): Server {
  return (project, request, controls) => serve(engine, project, request, controls);
}
