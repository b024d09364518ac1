// Starts tunings, asks the tuner's cache, and keeps the sheets true to the text and the policy.
import { useMemo } from 'react';
import { counted } from '../../base/count.ts';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { Decision } from '../../tune/types.ts';
import { writeResult } from '../files/actions.ts';
import { causeOf, usePage } from '../session/page.ts';
import { mayStart, refresh, requestJob } from '../session/runs.ts';
import { core, showJob, type JobEnding } from '../session/scheduler.ts';
import { isStale, type Basis } from '../session/stale.ts';
import { EMPTY_SESSION, update, useSession, watchSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import type { JobEvent } from '../worker/jobs.ts';
import { countProblems, single, type Choice } from '../worker/outline.ts';
import { afterEvents, markStale, type Book } from './sheets.ts';

export interface Tuning extends Book {
  /** The text and the policy that all this is of. */
  basis: Basis | null;
  /** The choice that the sheets answer, so that the cache is asked once. */
  answered: Basis | null;
  /** The sheet that the visitor chose to see. */
  picked: string | null;
  diagnostics: Diagnostic[];
}

/** The most cases and keys that the cache is asked about unbidden. Past that, it is asked about the chosen one. */
const MOST_LOOKED_UP = 64;

const say = (note: string | null): void => update('notes', { tuning: note });

function whenStale(tuning: Tuning): Tuning {
  return { ...tuning, sheets: markStale(tuning.sheets), answered: null, diagnostics: [] };
}

/** Adds what the tuner says of the text and the policy as they are now. */
function record(events: JobEvent<'tune'>[], change?: Partial<Tuning>): void {
  const basis = { project: useSession.getState().project, policy: usePage.getState().policy };
  update('tuning', (before) => {
    const tuning = isStale(before.basis, basis) ? whenStale(before) : before;
    return { ...tuning, ...afterEvents(tuning, events), ...change, basis };
  });
}

/** The tuning as it stands now. While the Tune tab shows it, the cache is asked about what is chosen. */
export function useTuning(choice: Choice): Tuning {
  const policy = usePage(({ policy }) => policy);
  const trusted = useSession(({ trusted }) => trusted);
  const kept = useSession(({ tuning }) => tuning);
  // Only the first keystroke after an answer changes either of these, and so draws.
  const stale = useSession(({ project }) => isStale(kept.basis, { project, policy }));
  const settledRun = useSession(({ phase, run }) => (phase === 'done' ? run : null));
  const tuning = useMemo(() => (stale ? whenStale(kept) : kept), [stale, kept]);

  const answered = { request: choice, trusted };
  const many = useSession(({ outline }) => countProblems(outline?.kernels ?? [], choice) > MOST_LOOKED_UP);
  const asked = many ? { ...single(choice), wholeSweep: false } : choice;
  useJob(isStale(tuning.answered, answered) ? { kind: 'tune', choice: asked, search: false } : null, {
    live: true,
    about: settledRun,
    onEnd(ending) {
      if (ending.status !== 'done') return;
      const { decisions, diagnostics } = ending.value;
      const events = decisions.map((decision) => ({ kind: 'decision' as const, decision }));
      record(events, { answered, diagnostics });
    },
  });
  return tuning;
}

/** With `fresh` it searches even where the cache has a decision. */
export function startTuning(fresh = false): void {
  if (usePage.getState().adapter?.simulator || !mayStart('tuning')) return;
  const choice = { ...useSession.getState().choice, wholeSweep: usePage.getState().wholeSweep };
  update('tuning', { picked: null, diagnostics: [] });
  function onEvents(events: JobEvent<'tune'>[]): void {
    if (events.some(({ kind }) => kind !== 'progress')) record(events);
  }
  function onEnd(ending: JobEnding<'tune'>): void {
    update('tuning', { open: null });
    if (ending.status !== 'done') return;
    const { decisions, diagnostics } = ending.value;
    const { job, outline, trusted } = useSession.getState();
    record([], { diagnostics, answered: { request: choice, trusted } });
    const left = job?.stopping ? countProblems(outline?.kernels ?? [], choice) - decisions.length : 0;
    if (left > 0) say(`Stopped, with ${counted(left, 'case')} undecided.`);
    // The peaks come last: they take seconds on a software adapter, and the search is what was asked for.
    const costed = decisions.some(({ candidates }) => candidates.some(({ flops, bytes }) => flops && bytes));
    if (costed && !job?.stopping) startPeaks(1);
  }
  requestJob({ kind: 'tune', choice, fresh }, { onEvents, onEnd });
}

export function startPeaks(fraction: number): void {
  function onEnd(ending: JobEnding<'peaks'>): void {
    if (ending.status === 'done') usePage.setState({ peaks: ending.value });
  }
  const id = requestJob({ kind: 'peaks' }, { onEnd });
  showJob(id!, { progress: { label: 'Measuring the adapter’s peaks', fraction } });
}

export async function clearCache(): Promise<void> {
  try {
    await core().clearTuning();
    say('The cache is empty, for every project.');
  } catch (thrown) {
    say(`The stored cache could not be cleared (${causeOf(thrown)}).`);
  }
  update('tuning', EMPTY_SESSION.tuning);
  refresh();
}

watchSession({
  onChange(now, before) {
    if (now.choice !== before.choice) update('tuning', { picked: null });
  },
});

usePage.subscribe((now, before) => {
  if (now.policy === before.policy) return;
  say(null);
  refresh();
});

/** Writes a decision's winner into the contract, with what was chosen for the kernels that it calls. */
export async function adopt({ kernel, case: name, dtypes, winner, calls }: Decision): Promise<void> {
  const written = await writeResult(core().adoption({ kernel, case: name, dtypes, ...winner!, calls }), say);
  if (!written) return;
  const where = `The winner is now under \`chosen\` in \`${written.file}\``;
  say(`${where}, so runs and exports of this case use it. The editor can undo it.`);
}
