import { Play, Square } from 'lucide-react';
import type { JSX } from 'react';
import { isCutShort } from '../../tune/types.ts';
import { usePage } from '../session/page.ts';
import { stopJob, type RunningJob } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { runningJob } from '../session/useJob.ts';
import { startTuning } from './control.ts';
import { ExportMenu } from './ExportMenu.tsx';
import { PolicyButton } from './PolicyButton.tsx';
import type { Sheet } from './sheets.ts';

function timeLeft(seconds: number): string {
  if (!Number.isFinite(seconds)) return '';
  return seconds < 100
    ? `about ${Math.max(1, Math.round(seconds))} s left`
    : `about ${Math.round(seconds / 60)} min left`;
}

function Progress({ label, fraction, secondsLeft = NaN }: RunningJob['progress']): JSX.Element {
  return (
    <span className="job-progress">
      <progress aria-label="Progress of the tuning" value={fraction} />
      <span>{timeLeft(secondsLeft)}</span>
      <span className="clipped muted">{label || 'Starting'}</span>
    </span>
  );
}

interface Props {
  /** Those of what is chosen. */
  sheets: Sheet[];
  /** How many cases the chosen one's sweep has; 0 if it is in none. */
  swept: number;
}

export function Controls({ sheets, swept }: Props): JSX.Element {
  const { progress, stopping } = useSession((session) => runningJob(session, 'tuning')) ?? {};
  const wholeSweep = usePage(({ wholeSweep }) => wholeSweep);
  const unfinished = sheets.some(({ answer }) => answer?.search && isCutShort(answer.search));
  const again = !unfinished && sheets.length > 0 && sheets.every(({ answer }) => answer?.search);
  const start = again ? 'Search again' : unfinished ? 'Go on searching' : 'Start';
  return (
    <div className="toolbar job-controls" data-tuning={progress ? (stopping ? 'stopping' : 'running') : 'idle'}>
      {/* One button, so that the keyboard stays on it. */}
      <button
        className="button"
        title={progress ? 'End now, and keep the best so far' : undefined}
        // The second click of a double click would stop what the first began.
        onClick={({ detail }) => detail < 2 && (progress ? stopJob() : startTuning(again))}
      >
        {progress ? <Square /> : <Play />}
        {progress ? (stopping ? 'Stopping…' : 'Stop') : start}
      </button>
      {progress && <Progress {...progress} />}
      {!progress && swept > 1 && (
        <label className="picker">
          <input
            type="checkbox"
            checked={wholeSweep}
            onChange={({ target }) => usePage.setState({ wholeSweep: target.checked })}
          />
          All {swept} cases of the sweep
        </label>
      )}
      <span className="end">
        {!progress && <ExportMenu sheets={sheets} />}
        <PolicyButton />
      </span>
    </div>
  );
}
