// Decides when the core runs, and how runs give way to long jobs such as a check or a tuning.
import { DEBOUNCE_MS } from '../debounce.ts';
import { usePolicyChanges } from '../storage/policy.ts';
import type { Choice } from '../worker/outline.ts';
import type { RunEvent } from '../worker/run.ts';
import { useWorkspace } from '../workspace/store.ts';
import { cancelJob, startJob, stopJob, type Job } from './jobs.ts';
import { afterEvent, UNRUN, useRun } from './store.ts';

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
    return useRun.setState({ phase: 'held' });
  }
  stop();
  const { run, choice } = useRun.getState();
  const request = { choice, live, trusted: useWorkspace.getState().trusted, policy: usePolicyChanges.getState() };
  startJob<RunEvent>({
    name: 'run',
    start: (core, id) => core.run(id, request),
    onEvent(event) {
      if (event.kind === 'done' || event.kind === 'held') clearTimeout(timer);
      useRun.setState((state) => afterEvent(state, event));
    },
    end(how) {
      clearTimeout(timer);
      if (how === 'broken') useRun.setState({ phase: 'broken', slow: false });
    },
  });
  timer = setTimeout(() => useRun.setState({ slow: true }), SLOW_MS);
  useRun.setState({ run: run + 1, phase: 'running', live, slow: false, progress: null });
}

/** Whoever presses a button that runs the project vouches for it. */
export function vouch(): void {
  useWorkspace.setState({ trusted: true });
  useRun.setState({ consent: null });
}

/** Run, as pressed by the visitor. A long job first ends with what it has. */
export function runNow(): void {
  if (useWorkspace.getState().opening === 0) return;
  vouch();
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
  if (['waiting', 'running'].includes(useRun.getState().phase)) useRun.setState({ phase: 'held', slow: false });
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
  if (!after && useRun.getState().phase === 'done') startJob(job);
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
      stop();
      // Not at once: a link may yet choose another case than the first.
      timer = setTimeout(() => start(true));
      useRun.setState({ ...UNRUN, phase: 'waiting', slow: false });
    } else if (now.project !== before.project) {
      stop();
      timer = setTimeout(() => start(true), DEBOUNCE_MS);
      useRun.setState(({ run }) => ({ run: run + 1, phase: 'waiting', slow: false }));
    }
  });
}
