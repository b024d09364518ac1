// Who has the device. There is one job at a time, since two would spoil each other's times: a new one cancels the last.
import type { Remote } from 'comlink';
import type { Progress } from '../../index.ts';
import { CoreClient } from '../worker/client.ts';
import type { JobAnswer, JobEvent, JobKind, JobRequest } from '../worker/jobs.ts';
import type { Queries } from '../worker/worker.ts';
import { causeOf, dismiss, notify, usePage } from './page.ts';
import { update, useSession, watchSession, type Session } from './store.ts';

/** How long a stopped job may take to end. A dispatch cannot be interrupted, and on a software adapter takes seconds. */
const STOP_LIMIT_MS = 10_000;

const NAMES = {
  run: 'run',
  check: 'check',
  tune: 'tuning',
  peaks: 'tuning',
  bench: 'benchmark',
  export: 'export',
  threads: 'recording',
  debug: 'recording',
  grade: 'grading',
} as const;

export type JobName = (typeof NAMES)[JobKind];

/** What a panel says of a job that outlasts it, and did not end by itself. */
const NOTES: { [Name in JobName]?: Partial<Record<JobEnding['status'], string>> } = {
  check: {
    stopped: 'Run cancelled the check.',
    cancelled: 'An edit or a tuning cancelled the check.',
    broken: 'The check broke off.',
  },
  tuning: {
    cancelled: 'A check or an edit cancelled the tuning. Cases that were decided before it are in the cache.',
    broken: 'The tuning broke off.',
  },
};

/** A job's progress until the worker reports some. */
export const STARTING: Progress = { label: '', fraction: 0 };

export interface RunningJob {
  id: number;
  name: JobName;
  /** Nobody asked for it. */
  live: boolean;
  progress: Progress & { secondsLeft?: number };
  stopping: boolean;
}

/** `cancelled` is abandoned, with nothing kept. `broken` is a fault in Assay or its worker, which a notice reports. */
export type JobEnding<Kind extends JobKind = JobKind> = JobAnswer<Kind> | { status: 'cancelled' | 'broken' };

export interface JobListener<Kind extends JobKind = JobKind> {
  onEvents?(events: JobEvent<Kind>[]): void;
  /** It is called once, and no event follows it. */
  onEnd(ending: JobEnding<Kind>): void;
}

export type JobOf<Kind extends JobKind> = JobRequest & { kind: Kind };

interface Active {
  id: number;
  request: JobRequest;
  listener: JobListener;
  client: CoreClient;
  ended: Promise<void>;
}

let client: CoreClient | undefined;
let active: Active | undefined;
let lastId = 0;

function connected(): CoreClient {
  return (client ??= new CoreClient({ onEvents, onAnswer }, (cause) => {
    replaceWorker(`stopped (${cause})`);
    finish({ status: 'broken' });
  }));
}

/** The worker's queries, about the project as it is now. */
export function core(): Remote<Queries> {
  return connected().core;
}

/** The job of this name, if the visitor asked for it and it has the device. */
export function runningJob({ job }: Session, name: JobName): RunningJob | null {
  return job?.name === name && !job.live ? job : null;
}

export function showJob(id: number, change: Partial<RunningJob> | null): void {
  const { job } = useSession.getState();
  if (job?.id === id) useSession.setState({ job: change && { ...job, ...change } });
}

function onEvents(id: number, events: JobEvent[]): void {
  if (id !== active?.id) return;
  const { listener } = active;
  for (const event of events) {
    // An edit would have cancelled the job, so this is the text that it has.
    if (event.kind === 'overview')
      useSession.setState(({ project }) => ({ known: { project, revisions: event.revisions } }));
  }
  listener.onEvents?.(events);
  const latest = events.findLast((event) => event.kind === 'progress');
  if (latest) showJob(id, { progress: latest.progress });
}

function onAnswer(id: number, answer: JobAnswer): void {
  if (id !== active?.id) return;
  dismiss(NAMES[active.request.kind]);
  finish(answer);
}

function finish(ending: JobEnding): void {
  if (!active) return;
  const { id, request, listener } = active;
  const name = NAMES[request.kind];
  const note = NOTES[name]?.[ending.status];
  active = undefined;
  if (note && !request.live) update('notes', { [name]: note });
  listener.onEnd(ending);
  // The edit that cancels a job may redraw most of a panel. That waits until the key itself is on the screen.
  if (ending.status === 'cancelled') requestAnimationFrame(() => setTimeout(() => showJob(id, null)));
  else showJob(id, null);
}

function replaceWorker(what: string): void {
  client?.end();
  client = undefined;
  const text = `The worker that runs kernels ${what}, and was replaced. Your text is kept.`;
  notify({ key: 'worker', tone: 'error', text });
}

function send({ id, request, listener }: Pick<Active, 'id' | 'request' | 'listener'>): void {
  const { trusted } = useSession.getState();
  const { policy } = usePage.getState();
  const ended = connected()
    .core.start(id, { ...request, trusted, policy })
    .catch((thrown: unknown) => {
      if (id !== active?.id) return;
      const name = NAMES[request.kind];
      notify({
        key: name,
        tone: 'error',
        text: `The ${name} ended on a fault in Assay itself (${causeOf(thrown)}).`,
      });
      finish({ status: 'broken' });
    });
  active = { id, request, listener, client: connected(), ended };
}

function expectEnd(stopped: Active): void {
  const watchdog = setTimeout(() => {
    if (stopped.client !== client) return;
    replaceWorker('stopped answering');
    // A job that was queued behind the stuck one has not had its turn.
    if (active && active !== stopped) send(active);
    else finish({ status: 'broken' });
  }, STOP_LIMIT_MS);
  void stopped.ended.then(() => clearTimeout(watchdog));
}

/** Abandons the job that has the device, or with `id` only that one. Returns whether there was one. */
export function cancelJob(id = active?.id): boolean {
  if (!active || id !== active.id) return false;
  active.client.abort();
  expectEnd(active);
  finish({ status: 'cancelled' });
  return true;
}

/** Asks the job to end early, with what it has. */
export function stopJob(): void {
  if (!active || useSession.getState().job?.stopping) return;
  active.client.stop();
  expectEnd(active);
  showJob(active.id, { stopping: true });
}

/** Returns the job's id. */
export function startJob<Kind extends JobKind>(request: JobOf<Kind>, listener: JobListener<Kind>): number {
  cancelJob();
  const id = ++lastId;
  send({ id, request, listener: listener as JobListener });
  const { kind, live = false } = request;
  if (!live) update('notes', { [NAMES[kind]]: null });
  useSession.setState({ job: { id, name: NAMES[kind], live, progress: STARTING, stopping: false } });
  return id;
}

watchSession({
  onEdit({ notes }) {
    // Whoever cancels a job by typing goes on typing, and reads why afterwards.
    for (const name of ['check', 'tuning'] as const)
      if (notes[name] && notes[name] !== NOTES[name]!.cancelled) update('notes', { [name]: null });
  },
});
