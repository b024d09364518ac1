// Starts and stops tunings, and keeps the sheets true to the text and the policy.
import { counted } from '../../base/count.ts';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { Decision } from '../../tune/types.ts';
import { rewrite } from '../files/actions.ts';
import { causeOf, usePage } from '../session/page.ts';
import { refresh, startIdleJob, startLongJob, trust } from '../session/runs.ts';
import { afterKey, core, showJob, type Ending } from '../session/scheduler.ts';
import { EMPTY_SESSION, update, useSession, watchSession } from '../session/store.ts';
import { runningJob } from '../session/useJob.ts';
import type { JobEvent } from '../worker/jobs.ts';
import { countProblems, single, type Choice } from '../worker/outline.ts';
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

const NOTES: Partial<Record<Ending['status'], string>> = {
  cancelled: 'A check or an edit cancelled the tuning. Cases that were decided before it are in the cache.',
  broken: 'The tuning broke off.',
};

/** The most cases and keys that the cache is asked about unbidden. Past that, it is asked about the chosen one. */
const MOST_LOOKED_UP = 64;

function chosen(): { choice: Choice; problems: number; key: string } {
  const { outline, trusted, choice: picked } = useSession.getState();
  const { wholeSweep, policy } = usePage.getState();
  const choice = { ...picked, wholeSweep };
  return {
    choice,
    problems: countProblems(outline?.kernels ?? [], choice),
    key: JSON.stringify([choice, policy, trusted]),
  };
}

function onEvents(events: JobEvent<'tune'>[]): void {
  if (events.some(({ kind }) => kind !== 'progress')) update('tuning', (book) => afterEvents(book, events));
}

function close({ status }: Ending): void {
  const { closed } = useSession.getState();
  const note = NOTES[status];
  const show = (): void => void (closed.aborted || update('tuning', { open: null, ...(note && { note }) }));
  if (status === 'cancelled') afterKey(show);
  else show();
}

/** With `fresh` it searches even where the cache has a decision. */
export function startTuning(fresh = false): void {
  const session = useSession.getState();
  if (runningJob(session, 'tuning') || session.id === 0 || usePage.getState().adapter === null) return;
  trust();
  const { choice, key } = chosen();
  update('tuning', { picked: null, diagnostics: [], note: null });
  function onEnd(ending: Ending<'tune'>): void {
    close(ending);
    if (ending.status !== 'done') return;
    const { decisions, diagnostics } = ending.value;
    const { job, outline } = useSession.getState();
    const left = job?.stopping ? countProblems(outline?.kernels ?? [], choice) - decisions.length : 0;
    update('tuning', {
      diagnostics,
      answered: key,
      note: left > 0 ? `Stopped, with ${counted(left, 'case')} undecided.` : null,
    });
    // The peaks come last: they take seconds on a software adapter, and the search is what was asked for.
    const costed = decisions.some(({ candidates }) => candidates.some(({ flops, bytes }) => flops && bytes));
    if (costed && !job?.stopping) measurePeaks(1);
  }
  startLongJob({ kind: 'tune', choice, fresh }, { onEvents, onEnd });
}

export function measurePeaks(fraction: number): void {
  const id = startLongJob(
    { kind: 'peaks' },
    {
      onEnd(ending) {
        close(ending);
        if (ending.status === 'done') usePage.setState({ peaks: ending.value });
      },
    },
  );
  showJob(id, { progress: { label: 'Measuring the adapter’s peaks', fraction } });
}

/** Asks the cache about what is chosen, unless that is known. It never searches. */
export function lookUp(): void {
  const { choice, problems, key } = chosen();
  if (useSession.getState().tuning.answered === key) return;
  const asked = problems > MOST_LOOKED_UP ? { ...single(choice), wholeSweep: false } : choice;
  function onEnd(ending: Ending<'tune'>): void {
    if (ending.status === 'cancelled' || ending.status === 'broken') return;
    if (ending.status === 'done') onEvents(ending.value.decisions.map((decision) => ({ kind: 'decision', decision })));
    update('tuning', { answered: key, ...(ending.status === 'done' && { diagnostics: ending.value.diagnostics }) });
  }
  startIdleJob({ kind: 'tune', choice: asked, search: false }, { onEnd });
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
  },
  onEdit(now) {
    if (runningJob(now, 'tuning')) afterKey(outdateAll);
    else outdateAll();
  },
});

usePage.subscribe((now, before) => {
  if (now.policy === before.policy) return;
  outdateAll();
  refresh();
});

/** Writes a decision's winner into the contract, with what was chosen for the kernels that it calls. */
export async function adopt({ kernel, case: name, dtypes, winner, calls }: Decision): Promise<void> {
  const { project } = useSession.getState();
  const outcome = await core().adoption({ kernel, case: name, dtypes, ...winner!, calls });
  const say = (note: string): void => update('tuning', { note });
  if (useSession.getState().project !== project) return say('The text changed meanwhile, so nothing was written.');
  if (!outcome.ok) return say(`Nothing was written. ${outcome.diagnostics[0]!.message}`);
  const { file, text, at } = outcome.value;
  rewrite([[file, text]], at);
  say(
    `The winner is now under \`chosen\` in \`${file}\`, so runs and exports of this case use it. The editor can undo it.`,
  );
}
