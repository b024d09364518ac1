// Who has the device. There is one job at a time, since two would spoil each other's times: a new one cancels the last.
import type { Remote } from 'comlink';
import { causeOf, dismiss, notify } from '../session/page.ts';
import { CoreClient } from '../worker/client.ts';
import type { Core } from '../worker/worker.ts';

/** How long a stopped job may take to end. A dispatch cannot be interrupted, and on a software adapter takes seconds. */
const STOP_LIMIT_MS = 10_000;

export type End = 'done' | 'cancelled' | 'broken';

export interface Job<Event> {
  /** For a notice: "run". */
  name: string;
  start(core: Remote<Core>, id: number): Promise<void>;
  onEvent(event: Event): void;
  /** Called once, and nothing is heard after it. */
  end(how: End): void;
}

interface Active {
  id: number;
  job: Job<unknown>;
  client: CoreClient;
  ended: Promise<void>;
}

let client: CoreClient | undefined;
let active: Active | undefined;
let lastId = 0;

function connected(): CoreClient {
  return (client ??= new CoreClient(onEvent, (cause) => {
    replaceWorker(`stopped (${cause})`);
    finish('broken');
  }));
}

export function core(): Remote<Core> {
  return connected().core;
}

function onEvent(id: number, event: unknown): void {
  if (id !== active?.id) return;
  if (event !== null) return active.job.onEvent(event);
  dismiss(active.job.name);
  finish('done');
}

function finish(how: End): void {
  const job = active?.job;
  active = undefined;
  job?.end(how);
}

function replaceWorker(what: string): void {
  client?.end();
  client = undefined;
  const text = `The worker that runs kernels ${what}, and was replaced. Your text is kept.`;
  notify({ topic: 'worker', tone: 'error', text });
}

function send(job: Job<unknown>): void {
  const id = ++lastId;
  const ended = job.start(core(), id).catch((thrown: unknown) => {
    if (id !== active?.id) return;
    const text = `The ${job.name} ended on a fault in Assay itself (${causeOf(thrown)}).`;
    notify({ topic: job.name, tone: 'error', text });
    finish('broken');
  });
  active = { id, job, client: connected(), ended };
}

function expectEnd(stopped: Active): void {
  const watchdog = setTimeout(() => {
    if (stopped.client !== client) return;
    replaceWorker('stopped answering');
    // A job that was queued behind the stuck one has not had its turn.
    if (active && active !== stopped) send(active.job);
    else finish('broken');
  }, STOP_LIMIT_MS);
  void stopped.ended.then(() => clearTimeout(watchdog));
}

export function cancelJob(): void {
  if (!active) return;
  active.client.abort();
  expectEnd(active);
  finish('cancelled');
}

/** Asks the job to end early, with what it has. */
export function stopJob(): void {
  if (!active) return;
  active.client.stop();
  expectEnd(active);
}

export function startJob<Event>(job: Job<Event>): void {
  cancelJob();
  send(job);
}
