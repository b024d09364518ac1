import { Play, Square } from 'lucide-react';
import type { JSX } from 'react';
import { runningJob } from '../session/scheduler.ts';
import { useIsStale } from '../session/stale.ts';
import { kernelOf, update, useSession } from '../session/store.ts';
import { useBusy } from '../session/useJob.ts';
import { Checkbox } from '../ui/form.tsx';
import '../ui/job.css';
import { JobNote } from '../ui/JobNote.tsx';
import { Message } from '../ui/text.tsx';
import './check.css';
import { cancelCheck, startCheck } from './control.ts';
import { StatusBadge } from './parts.tsx';
import { ReportView } from './Report.tsx';
import { verdictOf } from './verdict.ts';

const INTRO =
  'A kernel that passes its cases may still be wrong. Start tries to break each variant with other shapes, layouts and ' +
  'values, and watches every thread for races and for indices out of bounds. After a run passes, a check of the ' +
  'chosen case and dtypes follows by itself.';

function Controls({ again }: { again: boolean }): JSX.Element {
  const job = useSession((session) => runningJob(session, 'check'));
  const progress = job?.progress;
  const narrow = useSession(({ check }) => check.narrow);
  return (
    <div className="toolbar tight job-controls" data-checking={progress ? 'running' : 'idle'}>
      {/* One button, so that the keyboard stays on it. The second click of a double click would cancel the first. */}
      <button className="button" onClick={({ detail }) => detail < 2 && (job ? cancelCheck(job.id) : startCheck())}>
        {progress ? <Square /> : <Play />}
        {progress ? 'Cancel' : again ? 'Check again' : 'Start'}
      </button>
      {progress ? (
        <span className="job-progress">
          <progress aria-label="Progress of the check" value={progress.fraction} />
          <span className="clipped muted">{progress.label || 'Starting'}</span>
        </span>
      ) : (
        <label className="picker">
          <Checkbox checked={narrow} onTick={(narrow) => update('check', { narrow })} />
          Only from the chosen case and dtypes
        </label>
      )}
    </div>
  );
}

export default function CheckPanel(): JSX.Element {
  const outlined = useSession(({ outline }) => outline !== null);
  const kernel = useSession(kernelOf);
  const isStale = useIsStale();
  const busy = useBusy('check');
  const { reports, picked } = useSession(({ check }) => check);
  const note = useSession(({ notes }) => notes.check);
  // A half-typed contract has no kernel, and what was found stays in view meanwhile.
  const rows = reports
    .filter((report) => report.kernel === (kernel?.name ?? reports.at(-1)!.kernel))
    .map((report) => ({ report, stale: isStale(report), ...verdictOf(report) }));
  const asked = rows.some(({ report }) => !report.live);
  const unchecked = kernel?.variants.filter(({ name }) => rows.every(({ report }) => report.variant !== name)) ?? [];
  const shown =
    rows.find(({ report }) => report.variant === picked) ??
    rows.find(({ status }) => status === 'broken') ??
    rows.find(({ report }) => report.summary?.prints.length) ??
    rows[0];
  return (
    <>
      <Controls again={asked} />
      <div className="scroll check" tabIndex={0}>
        {shown && (
          <ul className="verdict-list" aria-label="Verdicts">
            {rows.map(({ report: { variant }, stale, status, text }) => (
              <li key={variant} data-checked={variant} data-status={status} data-stale={stale || undefined}>
                <button
                  aria-pressed={variant === shown.report.variant}
                  onClick={() => update('check', { picked: variant })}
                >
                  <b className="mono">{variant}</b> <StatusBadge status={status} stale={stale} />{' '}
                  <Message text={text} />
                </button>
              </li>
            ))}
            {unchecked.map(({ name }) => (
              <li key={name} className="muted">
                <p>
                  <b className="mono">{name}</b> <span>not checked</span>
                </p>
              </li>
            ))}
          </ul>
        )}
        <div className="padded stack">
          <JobNote note={note} job="A check" />
          {outlined && !kernel && <p>There is no kernel to check. Problems, below, lists any error in the contract.</p>}
          {shown && <ReportView key={shown.report.variant} report={shown.report} stale={shown.stale} />}
          {!asked && !busy && <p className="muted">{INTRO}</p>}
        </div>
      </div>
    </>
  );
}
