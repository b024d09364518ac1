import { Play, Square } from 'lucide-react';
import type { JSX } from 'react';
import type { Diagnostic } from '../../base/diagnostic.ts';
import { policyOf } from '../../tune/policy.ts';
import { isCutShort } from '../../tune/types.ts';
import { usePage } from '../session/page.ts';
import { runningJob, stopJob, type RunningJob } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { Checkbox } from '../ui/form.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { download } from '../ui/save.ts';
import { startTuning } from './control.ts';
import { csvOf, type DownloadedDecision } from './export.ts';
import { PolicyButton } from './PolicyButton.tsx';
import type { Sheet } from './sheets.ts';

function ExportMenu({ sheets, diagnostics }: Omit<Props, 'swept'>): JSX.Element | null {
  const adapter = usePage(({ adapter }) => adapter);
  const decisions = sheets.flatMap(({ found, stale }): DownloadedDecision[] =>
    found?.search ? [{ ...found, outdated: stale }] : [],
  );
  if (!adapter || decisions.length === 0) return null;
  const name = [decisions[0]!.kernel, 'tuning'];
  const json = (): string => {
    const { peaks = null } = usePage.getState();
    const policy = policyOf(usePage.getState().policy);
    return `${JSON.stringify({ adapter, policy, peaks, decisions, diagnostics }, null, 2)}\n`;
  };
  return (
    <Menu label="Download">
      <MenuItem onSelect={() => download(name, 'csv', csvOf(decisions, adapter))}>
        CSV <small>a row for each candidate</small>
      </MenuItem>
      <MenuItem onSelect={() => download(name, 'json', json())}>
        JSON <small>decisions, policy and adapter</small>
      </MenuItem>
    </Menu>
  );
}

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
  diagnostics: Diagnostic[];
  /** How many cases the chosen one's sweep has; 0 if it is in none. */
  swept: number;
}

export function TuningControls({ sheets, diagnostics, swept }: Props): JSX.Element {
  const { progress, stopping } = useSession((session) => runningJob(session, 'tuning')) ?? {};
  const wholeSweep = usePage(({ wholeSweep }) => wholeSweep);
  const unfinished = sheets.some(({ answer }) => answer?.search && isCutShort(answer.search));
  const again = !unfinished && sheets.length > 0 && sheets.every(({ answer }) => answer?.search);
  const start = again ? 'Search again' : unfinished ? 'Go on searching' : 'Tune';
  return (
    <div className="toolbar tight job-controls" data-tuning={progress ? (stopping ? 'stopping' : 'running') : 'idle'}>
      {/* One button, so that the keyboard stays on it. */}
      <button
        className="button"
        title={progress ? 'End now, and keep the best so far' : undefined}
        onClick={() => (progress ? stopJob() : startTuning(again))}
      >
        {progress ? <Square /> : <Play />}
        {progress ? (stopping ? 'Stopping…' : 'Stop') : start}
      </button>
      {progress && <Progress {...progress} />}
      {!progress && swept > 1 && (
        <label className="picker">
          <Checkbox checked={wholeSweep} onTick={(wholeSweep) => usePage.setState({ wholeSweep })} />
          All {swept} cases of the sweep
        </label>
      )}
      <span className="end">
        {!progress && <ExportMenu sheets={sheets} diagnostics={diagnostics} />}
        <PolicyButton />
      </span>
    </div>
  );
}
