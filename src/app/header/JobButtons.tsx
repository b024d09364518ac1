// The header's buttons that start a job. While a check or a tuning runs, its button shows how far that is.
import { Download, Play, ShieldCheck, SlidersHorizontal } from 'lucide-react';
import type { JSX } from 'react';
import { showDialog, showPanel } from '../session/page.ts';
import { runNow } from '../session/runs.ts';
import type { JobName } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { runningJob } from '../session/useJob.ts';

function usePercent(name: JobName): number | null {
  return useSession((session) => {
    const job = runningJob(session, name);
    return job && Math.floor(100 * job.progress.fraction);
  });
}

/** The panel needs the same script as its job, and says so if that does not load. */
const leaveToPanel = (): void => {};

/** Opens the panel, and checks one variant or all. */
export function check(variant?: string): void {
  showPanel('Check');
  import('../check/control.ts').then(({ startCheck }) => startCheck(variant), leaveToPanel);
}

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

export function CheckButton(): JSX.Element {
  const percent = usePercent('check');
  return (
    <button className="button" title="Look for races, bad indices and inputs that break it" onClick={() => check()}>
      <ShieldCheck />
      <span className="wide-only">{percent === null ? 'Check' : `Checking ${percent}%`}</span>
    </button>
  );
}

export function TuneButton(): JSX.Element {
  const percent = usePercent('tuning');
  return (
    <button className="button" title="Search for the fastest right variant and tune values" onClick={tune}>
      <SlidersHorizontal />
      <span className="wide-only">{percent === null ? 'Tune' : `Tuning ${percent}%`}</span>
    </button>
  );
}

export function ExportButton(): JSX.Element {
  return (
    <button
      className="button"
      title="Export the kernel as WGSL, TypeScript and HTML"
      aria-haspopup="dialog"
      onClick={() => showDialog('export')}
    >
      <Download />
      <span className="wide-only">Export</span>
    </button>
  );
}
