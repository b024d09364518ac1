import '../ui/job.css';
import './bench.css';
import { Gauge, Square, X } from 'lucide-react';
import { useEffect, type JSX } from 'react';
import type { Reports } from '../../bench/link.ts';
import { BUDGET } from '../../bench/report.ts';
import { sheetOf } from '../../bench/sheet.ts';
import { usePage } from '../session/page.ts';
import { runningJob, stopJob } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { Picker } from '../ui/Picker.tsx';
import { Message } from '../ui/text.tsx';
import { show, startBench, useBench, watchDialog } from './control.ts';
import { CompareField, CopyButtons } from './ReportActions.tsx';
import { ReportSheet } from './ReportSheet.tsx';

const BUDGETS = [60, BUDGET.usual, 300, 900];
const minutes = (seconds: number): string => `${seconds / 60} min`;

function Controls(): JSX.Element {
  const { progress, budget } = useBench();
  const job = useSession((session) => runningJob(session, 'benchmark'));
  const simulated = usePage(({ adapter }) => adapter?.simulator);
  if (simulated)
    return <p className="muted">This browser has no WebGPU, so it can show reports and cannot make one.</p>;
  return (
    <div className="bench-controls">
      <button
        className={progress ? 'button' : 'button primary'}
        onClick={() => (progress ? job && stopJob() : void startBench())}
      >
        {progress ? <Square /> : <Gauge />}
        {progress ? 'Stop' : 'Benchmark this device'}
      </button>
      {progress ? (
        <p className="job-progress">
          <progress aria-label="Progress of the benchmark" value={progress.fraction} />
          <span>{Math.ceil(progress.secondsLeft)} s left</span>
          <span className="clipped muted">{job?.stopping ? 'Stopping…' : progress.label}</span>
        </p>
      ) : (
        <Picker
          label="Budget"
          options={BUDGETS}
          picked={budget}
          text={minutes}
          onPick={(budget) => useBench.setState({ budget })}
        />
      )}
    </div>
  );
}

function Heading({ side, name }: { side: number; name: string | undefined }): JSX.Element {
  const { shown, own, progress } = useBench();
  const isOwn = shown[side] === own;
  return (
    <div className="bench-heading">
      <h3>
        {name && <span className="bench-side">{name}</span>} {isOwn ? 'This device' : 'From a link'}
      </h3>
      {!isOwn && <small>The sender’s figures, which Assay cannot verify.</small>}
      {name && !progress && (
        <button
          className="button quiet icon"
          aria-label={`Remove ${name}`}
          onClick={() => show(shown.toSpliced(side, 1))}
        >
          <X />
        </button>
      )}
    </div>
  );
}

function Shown({ reports }: { reports: Reports }): JSX.Element {
  const { own, progress } = useBench();
  // Until its end, a report says that it was stopped, and notes on what it lacks would be early.
  const sheet = sheetOf(reports.map((one) => (progress && one === own ? { ...one, ended: 'done' } : one)) as Reports);
  return (
    <ReportSheet
      sheet={progress ? { ...sheet, notes: [] } : sheet}
      heading={(side) => <Heading side={side} name={sheet.sides[side]} />}
    />
  );
}

export default function BenchView(): JSX.Element {
  const { shown, own, progress, problem } = useBench();
  useEffect(watchDialog, []);
  const reports = shown.length > 0 ? (shown as Reports) : null;
  return (
    <>
      <div className="bench-tools">
        <Controls />
        {!progress && (
          <>
            {own && !shown.includes(own) && (
              <button className="button" onClick={() => show([...shown.slice(0, 1), own])}>
                {reports ? 'Compare with mine' : 'Show mine'}
              </button>
            )}
            <CompareField alone={!reports} />
            {reports && <CopyButtons reports={reports} />}
          </>
        )}
      </div>
      <p className="bad bench-problem" role="alert">
        {problem && <Message text={problem} />}
      </p>
      <div className="bench-body">
        {reports ? (
          <Shown reports={reports} />
        ) : (
          <p className="bench-about">
            The benchmark verifies and tunes the gallery’s kernels on this device, at sizes that suit it. It tests its
            own timer on kernels of known ratio, and gives each kernel’s share of the roofline. Close other programs
            first, and keep this tab in front. Nothing is sent anywhere.
          </p>
        )}
      </div>
    </>
  );
}
