// Starts and stops tunings, and keeps the sheets true to the text and the policy.
import { counted } from '../../base/count.ts';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { TuneEvent } from '../../tune/types.ts';
import { stopJob, type End, type Job } from '../runs/jobs.ts';
import { core, refresh, startIdleJob, startLongJob, trust } from '../runs/runner.ts';
import { causeOf, usePage } from '../session/page.ts';
import { EMPTY_SESSION, update, useSession, watchSession } from '../session/store.ts';
import type { TuneRequest, TuningEvent } from '../worker/tuning.ts';
import { useActivity } from './activity.ts';
import { afterEvents, outdate, type Book } from './sheets.ts';

export interface Tuning extends Book {
  /** The sheet that the visitor chose to see. */
  picked: string | null;
  /** The request that the sheets answer, so that the cache is asked once. */
  answered: string | null;
  diagnostics: Diagnostic[];
  /** What came of the last thing that was done here. Names in backticks are code. */
  note: string | null;
}

const NOTES = {
  cancelled: 'A check or an edit cancelled the tuning. Cases that were decided before it are in the cache.',
  broken: 'The tuning broke off.',
};

function request(): TuneRequest {
  const { choice, trusted } = useSession.getState();
  const { wholeSweep, policy } = usePage.getState();
  return { choice, wholeSweep, policy, trusted };
}

function onEvent(events: TuningEvent[]): void {
  const told: TuneEvent[] = [];
  for (const event of events) {
    if (event.kind === 'peaks') usePage.setState({ peaks: event.peaks });
    else if (event.kind === 'report') {
      update('tuning', { diagnostics: event.diagnostics });
      if (event.left > 0) update('tuning', { note: `Stopped, with ${counted(event.left, 'case')} undecided.` });
    } else if (event.kind !== 'progress') told.push(event);
  }
  if (told.length > 0) update('tuning', (book) => afterEvents(book, told));
  const latest = events.findLast((event) => event.kind === 'progress');
  if (latest && useActivity.getState().progress) useActivity.setState({ progress: latest.progress });
}

/** The edit that cancels a tuning redraws most of the panel. That waits until the key itself is on the screen. */
function afterKey(change: () => void): void {
  requestAnimationFrame(() => setTimeout(change));
}

function occupy(start: Job<TuningEvent[]>['start'], onDone?: () => void): void {
  const { closed } = useSession.getState();
  function close(how: End): void {
    useActivity.setState({ progress: null, stopping: false });
    if (closed.aborted) return;
    update('tuning', { open: null });
    if (how === 'done') onDone?.();
    else update('tuning', { note: NOTES[how] });
  }
  useActivity.setState({ progress: { label: 'Starting', fraction: 0, secondsLeft: NaN }, stopping: false });
  startLongJob<TuningEvent[]>({
    name: 'tuning',
    start,
    onEvent,
    end: (how) => (how === 'cancelled' ? afterKey(() => close(how)) : close(how)),
  });
}

/** With `fresh` it searches even where the cache has a decision. */
export function startTuning(fresh = false): void {
  if (useActivity.getState().progress || useSession.getState().id === 0) return;
  if (usePage.getState().adapter === null) return;
  trust();
  const asked = request();
  update('tuning', { picked: null, diagnostics: [], note: null });
  occupy(
    (core, id) => core.tune(id, asked, fresh),
    () => update('tuning', { answered: JSON.stringify(asked) }),
  );
}

export function stopTuning(): void {
  if (useActivity.getState().stopping) return;
  useActivity.setState({ stopping: true });
  stopJob();
}

export function measurePeaks(): void {
  if (!useActivity.getState().progress) occupy((core, id) => core.measurePeaks(id));
}

/** Asks the cache about what is chosen, unless that is known. */
export function lookUp(): void {
  const asked = request();
  const answered = JSON.stringify(asked);
  if (useSession.getState().tuning.answered === answered) return;
  startIdleJob<TuningEvent[]>({
    name: 'look into the tuning cache',
    start: (core, id) => core.lookUp(id, asked),
    onEvent,
    end: (how) => how === 'done' && update('tuning', { answered }),
  });
}

export async function clearCache(): Promise<void> {
  try {
    await core().clearTuning();
    update('tuning', { ...EMPTY_SESSION.tuning, note: 'The cache is empty, for every project.' });
  } catch (thrown) {
    update('tuning', { ...EMPTY_SESSION.tuning, note: `The stored cache could not be cleared (${causeOf(thrown)}).` });
  }
  refresh();
}

function outdateAll(): void {
  const { sheets, answered, note } = useSession.getState().tuning;
  // Whoever cancels a tuning by typing goes on typing, and reads why afterwards.
  const kept = note === NOTES.cancelled ? note : null;
  // Only the first keystroke after an answer changes anything, and so draws.
  if (answered === null && note === kept && sheets.every(({ outdated, answer }) => outdated && !answer)) return;
  update('tuning', { sheets: outdate(sheets), answered: null, diagnostics: [], note: kept });
}

watchSession({
  onChange(now, before) {
    if (now.choice !== before.choice) update('tuning', { picked: null });
    if (now.project === before.project) return;
    if (useActivity.getState().progress) afterKey(outdateAll);
    else outdateAll();
  },
});

usePage.subscribe((now, before) => {
  if (now.policy === before.policy) return;
  outdateAll();
  refresh();
});
