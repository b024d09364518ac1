// Decides when the core runs. There is one run at a time: whatever starts one first stops the one before.
import type { Remote } from 'comlink';
import { CoreClient } from '../core/client.ts';
import type { Choice } from '../core/outline.ts';
import type { Core, RunEvent } from '../core/worker.ts';
import { DEBOUNCE_MS } from '../debounce.ts';
import { causeOf, dismiss, notify } from '../notices/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { afterEvent, UNRUN, useRun } from './store.ts';

const SLOW_MS = 400;

/** How long a stopped run may take to end. A dispatch cannot be interrupted, and on a software adapter takes seconds. */
const STOP_LIMIT_MS = 10_000;

let client: CoreClient | undefined;
let active: { id: number; client: CoreClient; ended: Promise<void> } | undefined;

/** The debounce while a run is awaited, and the wait to call it slow while it goes on. */
let timer: ReturnType<typeof setTimeout> | undefined;

function connected(): CoreClient {
  return (client ??= new CoreClient(hear, (cause) => replaceWorker(`stopped (${cause})`)));
}

export function core(): Remote<Core> {
  return connected().core;
}

function hear(id: number, event: RunEvent): void {
  if (id !== active?.id) return;
  if (event.kind === 'done' || event.kind === 'held') {
    finish();
    dismiss('run');
  }
  useRun.setState((state) => afterEvent(state, event));
}

function finish(): void {
  clearTimeout(timer);
  active = undefined;
}

function replaceWorker(what: string): void {
  client?.end();
  client = undefined;
  notify({
    topic: 'worker',
    tone: 'error',
    text: `The worker that runs kernels ${what}, and was replaced. Your text is kept.`,
  });
  if (!active) return;
  finish();
  useRun.setState({ phase: 'broken', slow: false });
}

function stop(): void {
  const stopped = active;
  finish();
  if (!stopped) return;
  stopped.client.abort();
  const watchdog = setTimeout(() => {
    if (stopped.client !== client) return;
    // A run that was queued behind the stuck one has not had its turn.
    const queued = active !== undefined;
    replaceWorker('stopped answering');
    if (queued) start(useRun.getState().live);
  }, STOP_LIMIT_MS);
  void stopped.ended.then(() => clearTimeout(watchdog));
}

function start(live: boolean): void {
  stop();
  const { run, choice } = useRun.getState();
  const id = run + 1;
  const ended = core()
    .run({ id, choice, live, trusted: useWorkspace.getState().trusted })
    .catch((thrown: unknown) => {
      if (id !== active?.id) return;
      finish();
      useRun.setState({ phase: 'broken', slow: false });
      notify({ topic: 'run', tone: 'error', text: `The run ended on a fault in Assay itself (${causeOf(thrown)}).` });
    });
  active = { id, client: connected(), ended };
  timer = setTimeout(() => useRun.setState({ slow: true }), SLOW_MS);
  useRun.setState({ run: id, phase: 'running', live, slow: false, progress: null });
}

/** Run, as pressed by the visitor, who thereby vouches for the project. */
export function runNow(): void {
  if (useWorkspace.getState().opening === 0) return;
  useWorkspace.setState({ trusted: true });
  useRun.setState({ consent: null });
  start(false);
}

export function cancel(): void {
  stop();
  useRun.setState({ phase: 'cancelled', slow: false });
}

export function choose(change: Choice): void {
  useRun.setState(({ choice }) => ({ choice: { ...choice, ...change }, rows: [] }));
  start(true);
}

export function startLiveRuns(): void {
  useWorkspace.subscribe((now, before) => {
    if (now.opening !== before.opening) {
      useRun.setState(UNRUN);
      start(true);
    } else if (now.project !== before.project) {
      stop();
      timer = setTimeout(() => start(true), DEBOUNCE_MS);
      useRun.setState(({ run }) => ({ run: run + 1, phase: 'waiting', slow: false }));
    }
  });
}
