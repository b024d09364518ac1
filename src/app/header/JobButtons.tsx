// The header's buttons that start a job. While a check or a tuning runs, its button shows how far that is.
import { Play, ShieldCheck, SlidersHorizontal } from 'lucide-react';
import type { JSX } from 'react';
import { startCheck } from '../check/control.ts';
import { showPanel } from '../session/page.ts';
import { runNow } from '../session/runs.ts';
import { runningJob, type JobName } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';

function Label({ job: name, idle, busy }: { job: JobName; idle: string; busy: string }): JSX.Element {
  const text = useSession((session) => {
    const job = runningJob(session, name);
    return job ? `${busy} ${Math.floor(100 * job.progress.fraction)}%` : idle;
  });
  return <span className="wide-only">{text}</span>;
}

/** Opens the panel, and checks one variant or all. */
export function openCheck(variant?: string): void {
  showPanel('Check');
  startCheck(variant);
}

/** The panel needs the same script as its job, and says so if that does not load. */
const leaveToPanel = (): void => {};

function tune(): void {
  showPanel('Tuning');
  import('../tuning/control.ts').then(({ startTuning }) => startTuning(), leaveToPanel);
}

const RUN_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘↵' : 'Ctrl+↵';

export function RunButton(): JSX.Element {
  return (
    <button
      className="button primary run"
      title={`Verify afresh, and time at length (${RUN_KEYS})`}
      aria-keyshortcuts="Control+Enter Meta+Enter"
      onClick={runNow}
    >
      <Play />
      Run
      <kbd aria-hidden>{RUN_KEYS}</kbd>
    </button>
  );
}

export function CheckAndTuneButtons(): JSX.Element {
  return (
    <>
      <button
        className="button"
        title="Look for races, bad indices and inputs that break it"
        onClick={() => openCheck()}
      >
        <ShieldCheck />
        <Label job="check" idle="Check" busy="Checking" />
      </button>
      <button className="button" title="Search for the fastest right variant and tune values" onClick={tune}>
        <SlidersHorizontal />
        <Label job="tuning" idle="Tune" busy="Tuning" />
      </button>
    </>
  );
}
