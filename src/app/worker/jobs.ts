// Serves the page's jobs through the engine's protocol. It adds only what a page needs: a choice that outlasts edits,
// the visitor's policy, and events that come seldom enough to draw.
import type { Outline, Revisions } from '../../engine/queries/overview.ts';
import type { Export } from '../../export/export.ts';
import type { ExportedFile } from '../../export/types.ts';
import {
  overviewOf,
  policyOf,
  serve,
  type AnswerOf,
  type Diagnostic,
  type Engine,
  type EventOf,
  type Policy,
  type Project,
  type RequestOf,
  type Selection,
  type ValueOf,
} from '../../index.ts';
import type { PolicyChanges } from '../session/page.ts';
import { selectionOf, type Choice } from './outline.ts';

/**
 * How often the page hears of a search. Each time it draws, which costs typing and the search some of the machine,
 * and costs more with more candidates.
 */
const BATCH_MS = { least: 400, most: 2000, perCandidate: 4 };

/** A `choice` is made a selection here, against the text that the job has. */
export type JobRequest = {
  /** Nobody asked for it. */
  live?: boolean;
  /** True searches and false only asks the cache, whatever the policy's mode. */
  search?: boolean;
} & (
  | { kind: 'run' | 'check' | 'tune' | 'export'; choice: Choice; fresh?: boolean; dynamic?: string[] }
  | Omit<RequestOf<'threads'>, 'trusted'>
  | Omit<RequestOf<'debug'>, 'trusted'>
  | Omit<RequestOf<'grade'>, 'trusted'>
  | RequestOf<'peaks' | 'bench'>
);

export type JobKind = JobRequest['kind'];
export type SentRequest = JobRequest & { trusted: boolean; policy: PolicyChanges };

export type OverviewEvent = { kind: 'overview'; outline: Outline; revisions: Revisions; selection: Selection };

export type JobEvent<Kind extends JobKind = JobKind> = EventOf<Kind> | OverviewEvent;

/** A file may be tens of megabytes, and a Blob reaches the page without a copy. */
export type Download = Omit<ExportedFile, 'text'> & { blob: Blob };
export type Offer = Omit<Export, 'files'> & { files: Download[] };

export type JobValue<Kind extends JobKind> = Kind extends 'export'
  ? { offer: Offer | null; diagnostics: Diagnostic[] }
  : ValueOf<Kind>;
export type JobAnswer<Kind extends JobKind = JobKind> =
  Exclude<AnswerOf, { status: 'done' }> | { status: 'done'; value: JobValue<Kind> };

interface Controls {
  signal: AbortSignal;
  stop: AbortSignal;
  emit(events: JobEvent[]): void;
}

function policyFor({ policy: changes, search }: SentRequest): Policy {
  const policy = policyOf(changes);
  if (search) return { ...policy, mode: 'explore' };
  return search === false && policy.mode === 'explore' ? { ...policy, mode: 'cache-only' } : policy;
}

function batched(emit: Controls['emit']): { onEvent(event: EventOf): void; flush(): void } {
  const batch: EventOf[] = [];
  const tried = new Set<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function flush(): void {
    clearTimeout(timer);
    if (batch.length > 0) emit(batch.splice(0));
  }
  function onEvent(event: EventOf): void {
    if (event.kind === 'problem') tried.clear();
    if (event.kind === 'candidate') tried.add(event.candidate.id);
    const wait = Math.min(BATCH_MS.most, BATCH_MS.least + BATCH_MS.perCandidate * tried.size);
    if (batch.push(event) === 1) timer = setTimeout(flush, wait);
  }
  return { onEvent, flush };
}

function withBlobs({ made, diagnostics }: ValueOf<'export'>): JobValue<'export'> {
  const downloadOf = ({ text, ...file }: ExportedFile): Download => ({
    ...file,
    blob: new Blob([text], { type: 'application/octet-stream' }),
  });
  return { offer: made && { ...made, files: made.files.map(downloadOf) }, diagnostics };
}

export async function serveJob(
  engine: Engine,
  project: Project,
  request: SentRequest,
  { signal, stop, emit }: Controls,
): Promise<JobAnswer> {
  let selection: Selection = {};
  if ('choice' in request) {
    const overview = overviewOf(project);
    selection = selectionOf(overview.outline.kernels, request.choice);
    emit([{ kind: 'overview', ...overview, selection }]);
  }
  const policy = policyFor(request);
  const asked = { ...request, ...('choice' in request && { selection }), policy, tuned: policy } as RequestOf;
  const batch = request.kind === 'tune' || request.kind === 'export' ? batched(emit) : undefined;
  const onEvent = batch?.onEvent ?? ((event: EventOf) => emit([event]));
  const answer = await serve(engine, project, asked, { signal, stop, onEvent }).finally(batch?.flush);
  if (answer.status !== 'done' || request.kind !== 'export') return answer as JobAnswer;
  return { status: 'done', value: withBlobs(answer.value as ValueOf<'export'>) };
}
