import type { JSX, ReactNode } from 'react';
import type { Diagnostic } from '../../base/diagnostic.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { trust } from '../session/runs.ts';
import type { JobEnding } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { Message } from '../ui/text.tsx';

interface Props {
  job: { progress: unknown; stale: boolean; ending: JobEnding | undefined; start(): void; stop(): void };
  /** Whether there is a recording on show. */
  shown: boolean;
  /** Why the latest answer waits for a click, and what kept it from being made. */
  untrusted?: string | null;
  diagnostics: Diagnostic[];
  /** What to say of an answer that has nothing to show. */
  empty?: string;
  /** The toolbar's pickers. */
  children: ReactNode;
}

/** The toolbar of either view, and why its recording is not there. */
export function Recording({ job, shown, untrusted, diagnostics, empty = '', children }: Props): JSX.Element {
  const runHeldReason = useSession(({ heldReason }) => heldReason);
  const other = useSession(({ job }) =>
    job && job.name !== 'recording' && (job.name === 'run' || !job.live) ? job.name : null,
  );
  const { stale, ending } = job;
  const busy = job.progress !== null;
  const refused = ending?.status === 'untrusted' ? ending.reason : null;
  const heldReason = busy ? null : (runHeldReason ?? refused ?? (stale ? null : untrusted));
  const failed = diagnostics.length > 0;

  function status(): string {
    if (busy) return 'Recording…';
    if (stale && other && !heldReason) return `After the ${other}…`;
    if (shown) return stale || failed ? 'Out of date' : '';
    if (heldReason || failed) return '';
    return stale ? 'Not recorded yet' : empty;
  }

  function record(): void {
    trust();
    job.start();
  }

  return (
    <>
      <div className="toolbar tight">
        {children}
        <span className="picker debug-status">
          <span className="clipped">{status()}</span>
          <button className="button debug-record" onClick={busy ? job.stop : record}>
            {busy ? 'Stop' : 'Record'}
          </button>
        </span>
      </div>
      {heldReason && (
        <p className="empty">
          <b>This project waits for you.</b> <Message text={heldReason} /> If someone else wrote it, read it before you
          press Record.
        </p>
      )}
      {stale && other && other !== 'run' && !heldReason && !shown && (
        <p className="empty">The recording starts when the {other} ends. Press Record to end that now.</p>
      )}
      {failed && (
        <div className="debug-problems">
          <ProblemList diagnostics={diagnostics} />
        </div>
      )}
    </>
  );
}
