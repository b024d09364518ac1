import { Play, Square } from 'lucide-react';
import type { JSX } from 'react';
import { runningJob } from '../session/scheduler.ts';
import { useIsStale } from '../session/stale.ts';
import { kernelOf, update, useSession } from '../session/store.ts';
import { useBusy } from '../session/useJob.ts';
import { Checkbox } from '../ui/form.tsx';
import '../ui/job.css';
import { JobNote } from '../ui/JobNote.tsx';
import './check.css';
import { cancelCheck, startCheck } from './control.ts';
import { ReportView } from './Report.tsx';
import { useReports } from './Verdicts.tsx';

const INTRO =
  'A kernel that passes its cases may still be wrong. Check tries to break each variant with other shapes, layouts and ' +
  'values, and watches every thread for races and for indices out of bounds. After a run passes, a check of the ' +
  'chosen case and dtypes follows by itself.';

function Controls({ again }: { again: boolean }): JSX.Element {
  const job = useSession((session) => runningJob(session, 'check'));
  const progress = job?.progress;
  const narrow = useSession(({ check }) => check.narrow);
  return (
    <div className="view-bar job-controls" data-checking={progress ? 'running' : 'idle'}>
      {/* One button, so that the keyboard stays on it. */}
      <button className="button" onClick={() => (job ? cancelCheck(job.id) : startCheck())}>
        {progress ? <Square /> : <Play />}
        {progress ? 'Cancel' : again ? 'Check again' : 'Check'}
      </button>
      {progress ? (
        <span className="job-progress">
          <progress aria-label="Progress of the check" value={progress.fraction} />
          <span className="clipped muted">{progress.label || 'Starting'}</span>
        </span>
      ) : (
        <label className="picker">
          <Checkbox checked={narrow} onTick={(narrow) => update('check', { narrow })} />
          Only this case and dtypes
        </label>
      )}
    </div>
  );
}

/** The chosen variant's report. */
export default function CheckPanel(): JSX.Element {
  const outlined = useSession(({ outline }) => outline !== null);
  const kernel = useSession(kernelOf);
  const isStale = useIsStale();
  const busy = useBusy('check');
  const note = useSession(({ notes }) => notes.check);
  const { reports, chosen } = useReports();
  const asked = reports.some(({ live }) => !live);
  const shown = reports.find(({ variant }) => variant === chosen);
  return (
    <>
      <Controls again={asked} />
      <div className="view-body check stack" tabIndex={0}>
        <JobNote note={note} job="A check" />
        {outlined && !kernel && <p>There is no kernel to check. Problems, below, lists any error in the contract.</p>}
        {shown && <ReportView key={shown.variant} report={shown} stale={isStale(shown)} />}
        {!asked && !busy && <p className="muted">{INTRO}</p>}
      </div>
    </>
  );
}
