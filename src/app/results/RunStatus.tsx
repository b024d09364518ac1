import type { JSX } from 'react';
import type { Verdict } from '../../verify/result.ts';
import { outcomeFor } from '../check/outcome.ts';
import { usePage } from '../session/page.ts';
import { cancelRun } from '../session/runs.ts';
import { isStale } from '../session/stale.ts';
import { useSession, type Session } from '../session/store.ts';
import { LongJob } from './LongJob.tsx';

const VERDICTS: Verdict[] = ['fail', 'error', 'pass', 'unverified', 'skipped'];

/** Above a check's verdicts, a bare "2 pass" would read as one of them, so there the run is `named`. */
function statusOf(session: Session, named: boolean): string {
  const { phase, rows } = session;
  switch (phase) {
    // One word for both, so that starting a run paints nothing: painting would compete with it for the GPU.
    case 'waiting':
    case 'running':
      return rows.length > 0 ? 'Updating…' : 'Starting…';
    case 'held':
      return 'Not run';
    case 'cancelled':
    case 'broken': {
      const word = phase === 'cancelled' ? 'Cancelled' : 'Stopped';
      return rows.some((row) => isStale(row, session)) ? `${word}: grey results are out of date` : word;
    }
    case 'done': {
      const counts = VERDICTS.flatMap((verdict) => {
        const count = rows.filter(({ result }) => result.verdict === verdict).length;
        return count > 0 ? `${count} ${verdict}` : [];
      }).join(', ');
      const broken = rows.filter(({ result }) => outcomeFor(result, session)?.status === 'broken').length;
      if (named) return counts && `Plain run: ${counts}`;
      // The worse news is first, since a narrow bar cuts off the end.
      return broken > 0 ? `Check broke ${broken}; ${counts}` : counts;
    }
  }
}

function Progress(): JSX.Element {
  const progress = useSession(({ job }) => job?.progress);
  return (
    <>
      <span className="clipped muted">{progress?.label}</span>
      <progress aria-label="Progress of the run" value={progress?.fraction ?? 0} />
      <button className="button" onClick={cancelRun}>
        Cancel
      </button>
    </>
  );
}

export function RunStatus(): JSX.Element {
  const named = usePage(({ panel }) => panel === 'Check');
  const status = useSession((session) => statusOf(session, named));
  const phase = useSession(({ phase }) => phase);
  const slow = useSession(({ slow }) => slow);
  // Only an outcome is read aloud: the states before it come with every keystroke.
  const passing = phase === 'waiting' || phase === 'running';
  return (
    <div className="run-status" data-phase={phase}>
      <LongJob name="check" />
      <LongJob name="tuning" />
      {slow ? <Progress /> : passing && <span className="muted clipped">{status}</span>}
      <span className="muted clipped" title={status} aria-live="polite">
        {!passing && status}
      </span>
    </div>
  );
}
