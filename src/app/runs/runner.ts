// Decides when the core runs, and how runs give way to long jobs such as a check or a tuning.
import { DEBOUNCE_MS } from '../debounce.ts';
import { usePage } from '../session/page.ts';
import { useSession, watchSession } from '../session/store.ts';
import type { Choice } from '../worker/outline.ts';
import type { RunEvent } from '../worker/run.ts';
import { cancelJob, startJob, stopJob, type Job } from './jobs.ts';
import { afterEvent } from './store.ts';

export { core } from './jobs.ts';

const SLOW_MS = 400;

/** The debounce while a run is awaited, and the wait to call it slow while it goes on. */
let timer: ReturnType<typeof setTimeout> | undefined;

/** Set while a long job has the device: the run that is to follow it. */
let after: { live: boolean } | undefined;

function stop(): void {
  clearTimeout(timer);
  cancelJob();
}

function start(live: boolean): void {
  if (after) {
    after.live &&= live;
    return useSession.setState({ phase: 'held' });
  }
  stop();
  const { run, choice } = useSession.getState();
  const request = { choice, live, trusted: useSession.getState().trusted, policy: usePage.getState().policy };
  startJob<RunEvent>({
    name: 'run',
    start: (core, id) => core.run(id, request),
    onEvent(event) {
      if (event.kind === 'done' || event.kind === 'held') clearTimeout(timer);
      useSession.setState((state) => afterEvent(state, event));
    },
    end(how) {
      clearTimeout(timer);
      if (how === 'broken') useSession.setState({ phase: 'broken', slow: false });
    },
  });
  timer = setTimeout(() => useSession.setState({ slow: true }), SLOW_MS);
  useSession.setState({ run: run + 1, phase: 'running', live, slow: false, progress: null });
}

/** Whoever presses a button that runs the project trusts it. */
export function trust(): void {
  useSession.setState({ trusted: true, heldReason: null });
}

/** Run, as pressed by the visitor. A long job first ends with what it has. */
export function runNow(): void {
  if (useSession.getState().id === 0) return;
  trust();
  if (after) stopJob();
  start(false);
}

/** Runs again, since something other than the text has changed what a run would do. */
export function refresh(): void {
  start(true);
}

/** Gives the device to a job that the visitor asked for. No run starts until it ends, and an edit cancels it. */
export function startLongJob<Event>(job: Job<Event>): void {
  stop();
  const next = (after = { live: true });
  if (['waiting', 'running'].includes(useSession.getState().phase)) useSession.setState({ phase: 'held', slow: false });
  startJob<Event>({
    ...job,
    end(how) {
      after = undefined;
      job.end(how);
      if (how !== 'cancelled') start(next.live);
    },
  });
}

/** Starts a job that nobody asked for, if the device is free after a run. Anything else cancels it. */
export function startIdleJob<Event>(job: Job<Event>): void {
  if (!after && useSession.getState().phase === 'done') startJob(job);
}

export function cancel(): void {
  stop();
  useSession.setState({ phase: 'cancelled', slow: false });
}

export function choose(change: Choice): void {
  useSession.setState(({ choice }) => ({ choice: { ...choice, ...change }, rows: [] }));
  start(true);
}

export function startLiveRuns(): void {
  watchSession({
    onOpen({ closed }) {
      closed.addEventListener('abort', stop);
      // Not at once: a link may yet choose another case than the first.
      timer = setTimeout(() => start(true));
    },
    onChange(now, before) {
      if (now.project === before.project) return;
      stop();
      timer = setTimeout(() => start(true), DEBOUNCE_MS);
      useSession.setState(({ run }) => ({ run: run + 1, phase: 'waiting', slow: false }));
    },
  });
}
