// Starts and stops tunings, and keeps the sheets true to the text and the policy.
import { counted } from '../../base/count.ts';
import type { TuneEvent } from '../../tune/types.ts';
import { causeOf } from '../notices/store.ts';
import { stopJob, type End, type Job } from '../runs/jobs.ts';
import { core, refresh, startIdleJob, startLongJob, vouch } from '../runs/runner.ts';
import { useRun } from '../runs/store.ts';
import { usePolicyChanges } from '../storage/policy.ts';
import type { TuneRequest, TuningEvent } from '../worker/tuning.ts';
import { useWorkspace } from '../workspace/store.ts';
import { useActivity } from './activity.ts';
import { afterEvents, outdate } from './sheets.ts';
import { UNTUNED, useTuning } from './store.ts';

const NOTES = {
  cancelled: 'A check or an edit cancelled the tuning. Cases that were decided before it are in the cache.',
  broken: 'The tuning broke off.',
};

function request(): TuneRequest {
  const { choice } = useRun.getState();
  const { wholeSweep } = useTuning.getState();
  return { choice, wholeSweep, policy: usePolicyChanges.getState(), trusted: useWorkspace.getState().trusted };
}

function onEvent(events: TuningEvent[]): void {
  const told: TuneEvent[] = [];
  for (const event of events) {
    if (event.kind === 'peaks') useTuning.setState({ peaks: event.peaks });
    else if (event.kind === 'report') {
      useTuning.setState({ diagnostics: event.diagnostics });
      if (event.left > 0) useTuning.setState({ note: `Stopped, with ${counted(event.left, 'case')} undecided.` });
    } else if (event.kind !== 'progress') told.push(event);
  }
  if (told.length > 0) useTuning.setState((book) => afterEvents(book, told));
  const latest = events.findLast((event) => event.kind === 'progress');
  if (latest && useActivity.getState().progress) useActivity.setState({ progress: latest.progress });
}

/** The edit that cancels a tuning redraws most of the panel. That waits until the key itself is on the screen. */
function afterKey(change: () => void): void {
  requestAnimationFrame(() => setTimeout(change));
}

function occupy(start: Job<TuningEvent[]>['start'], onDone?: () => void): void {
  const { opening } = useWorkspace.getState();
  function close(how: End): void {
    useActivity.setState({ progress: null, stopping: false });
    if (useWorkspace.getState().opening !== opening) return;
    useTuning.setState({ open: null });
    if (how === 'done') onDone?.();
    else useTuning.setState({ note: NOTES[how] });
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
  if (useActivity.getState().progress || useWorkspace.getState().opening === 0) return;
  if (useRun.getState().adapter === null) return;
  vouch();
  const asked = request();
  useTuning.setState({ picked: null, diagnostics: [], note: null });
  occupy(
    (core, id) => core.tune(id, asked, fresh),
    () => useTuning.setState({ answered: JSON.stringify(asked) }),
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
  if (useTuning.getState().answered === answered) return;
  startIdleJob<TuningEvent[]>({
    name: 'look into the tuning cache',
    start: (core, id) => core.lookUp(id, asked),
    onEvent,
    end: (how) => how === 'done' && useTuning.setState({ answered }),
  });
}

export async function clearCache(): Promise<void> {
  try {
    await core().clearTuning();
    useTuning.setState({ ...UNTUNED, note: 'The cache is empty, for every project.' });
  } catch (thrown) {
    useTuning.setState({ ...UNTUNED, note: `The stored cache could not be cleared (${causeOf(thrown)}).` });
  }
  refresh();
}

function outdateAll(): void {
  const { sheets, answered, note } = useTuning.getState();
  // Whoever cancels a tuning by typing goes on typing, and reads why afterwards.
  const kept = note === NOTES.cancelled ? note : null;
  // Only the first keystroke after an answer changes anything, and so draws.
  if (answered === null && note === kept && sheets.every(({ outdated, answer }) => outdated && !answer)) return;
  useTuning.setState({ sheets: outdate(sheets), answered: null, diagnostics: [], note: kept });
}

useWorkspace.subscribe((now, before) => {
  if (now.opening !== before.opening) useTuning.setState(UNTUNED);
  else if (now.project === before.project) return;
  else if (useActivity.getState().progress) afterKey(outdateAll);
  else outdateAll();
});

usePolicyChanges.subscribe(() => {
  outdateAll();
  refresh();
});

useRun.subscribe((now, before) => {
  if (now.choice !== before.choice) useTuning.setState({ picked: null });
});
