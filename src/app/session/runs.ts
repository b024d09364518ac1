// Decides when the project runs, and how runs give way to long jobs such as a check or a tuning.
import { distinct, isError, type Diagnostic } from '../../base/diagnostic.ts';
import type { Result } from '../../index.ts';
import { keyOf } from '../../verify/result.ts';
import type { JobEvent, JobKind } from '../worker/jobs.ts';
import type { Choice } from '../worker/outline.ts';
import { usePage } from './page.ts';
import {
  cancelJob,
  runningJob,
  startJob,
  stopJob,
  type JobEnding,
  type JobListener,
  type JobName,
  type JobOf,
} from './scheduler.ts';
import { isStale } from './stale.ts';
import { DEBOUNCE_MS, useSession, watchSession, type Row, type Session } from './store.ts';

const SLOW_MS = 400;

/** The debounce while a run is awaited, and the wait to call it slow while it goes on. */
let timer: ReturnType<typeof setTimeout> | undefined;

/** Set while a long job has the device: the run that is to follow it. */
let after: { live: boolean } | undefined;

/** Keeps the old value where the new one equals it, so that nothing is drawn again for it. */
function unlessEqual<T>(old: T, next: T): T {
  return JSON.stringify(old) === JSON.stringify(next) ? old : next;
}

/** The contracts' own diagnostics, those `reported`, and the findings of the current rows. */
function diagnosticsOf(state: Session, reported: Diagnostic[], rows: Row[]): Partial<Session> {
  const results = rows.filter((row) => !isStale(row, state)).map(({ result }) => result);
  const findings = results.flatMap(({ verdict, findings }) => (verdict === 'skipped' ? [] : findings));
  const all = distinct([...(state.outline?.diagnostics ?? []), ...reported, ...findings]).sort(
    (a, b) => Number(isError(b)) - Number(isError(a)),
  );
  // Equal problems are still new ones: edits have moved their markers, which must be set again.
  const diagnostics = all.length === 0 && state.diagnostics.length === 0 ? state.diagnostics : all;
  return { diagnostics, diagnosticsRun: state.run };
}

const rowOf = (result: Result, run: number): Row => ({ key: keyOf(result), result, run });

function onRunEvent(event: JobEvent<'run'>): void {
  const state = useSession.getState();
  if (event.kind === 'overview') {
    const outline = unlessEqual(state.outline, event.outline);
    if (outline !== state.outline) useSession.setState({ outline, ...diagnosticsOf({ ...state, outline }, [], []) });
  } else if (event.kind === 'adapter') {
    usePage.setState(({ adapter }) => ({ adapter: unlessEqual(adapter, event.adapter) }));
  } else if (event.kind === 'result') {
    const row = rowOf(event.result, state.run);
    const index = state.rows.findIndex(({ key }) => key === row.key);
    const rows = index < 0 ? [...state.rows, row] : state.rows.with(index, row);
    useSession.setState({ rows, heldReason: null, ...diagnosticsOf(state, [], rows) });
  }
}

function afterRun(state: Session, ending: JobEnding<'run'>): Partial<Session> {
  switch (ending.status) {
    case 'done': {
      const rows = ending.value.results.map((result) => rowOf(result, state.run));
      return { phase: 'done', heldReason: null, rows, ...diagnosticsOf(state, ending.value.diagnostics, rows) };
    }
    // The selection is made of what the project has, so this is a kernel with nothing to run.
    case 'bad-selection':
      return { phase: 'done', heldReason: null, rows: [], ...diagnosticsOf(state, [], []) };
    case 'untrusted':
      return { phase: 'held', heldReason: ending.reason, rows: [], ...diagnosticsOf(state, [], []) };
    default:
      return { phase: 'broken' };
  }
}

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
  startJob(
    { kind: 'run', choice, live },
    {
      onEvents: (events) => events.forEach(onRunEvent),
      onEnd(ending) {
        clearTimeout(timer);
        if (ending.status !== 'cancelled')
          useSession.setState((state) => ({ ...afterRun(state, ending), slow: false }));
      },
    },
  );
  timer = setTimeout(() => useSession.setState({ slow: true }), SLOW_MS);
  useSession.setState({ run: run + 1, phase: 'running', live, slow: false });
}

/** Whoever presses a button that runs the project trusts it. */
export function trust(): void {
  useSession.setState({ trusted: true, heldReason: null });
}

/** Whether the button of a long job may start it. If so, the project is trusted. */
export function mayStart(name: JobName): boolean {
  const session = useSession.getState();
  if (runningJob(session, name) || session.id === 0) return false;
  trust();
  return true;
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

/**
 * A job that the visitor asked for takes the device: no run starts until it ends, and an edit cancels it. A `live` one
 * starts only if the device is free after a run, and anything else cancels it. Returns its id if it started.
 */
export function requestJob<Kind extends JobKind>(
  request: JobOf<Kind>,
  listener: JobListener<Kind>,
): number | undefined {
  const { phase } = useSession.getState();
  if (request.live) return !after && phase === 'done' ? startJob<Kind>(request, listener) : undefined;
  stop();
  const next = (after = { live: true });
  if (phase === 'waiting' || phase === 'running') useSession.setState({ phase: 'held', slow: false });
  return startJob<Kind>(request, {
    ...listener,
    onEnd(ending) {
      after = undefined as typeof after;
      listener.onEnd(ending);
      // It may have started another, which inherits the run that is owed. Whatever cancels one starts its own run.
      if (after) after.live &&= next.live;
      else if (ending.status !== 'cancelled') start(next.live);
    },
  });
}

/** Cancels a job that still has the device. After a long one, the runs get the device back. */
export function abandonJob(id: number): void {
  const wasLong = after !== undefined;
  if (cancelJob(id) && wasLong) refresh();
}

export function cancelRun(): void {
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
    onEdit() {
      stop();
      timer = setTimeout(() => start(true), DEBOUNCE_MS);
      useSession.setState(({ run }) => ({ run: run + 1, phase: 'waiting', slow: false }));
    },
  });
}
