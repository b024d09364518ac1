import './export.css';
import { useEffect, type JSX } from 'react';
import { stopJob } from '../runs/jobs.ts';
import { useRun } from '../runs/store.ts';
import { useChecking } from '../check/activity.ts';
import { useActivity as useTuning } from '../tuning/activity.ts';
import { Message } from '../ui/Message.tsx';
import { dropExport, prepareExport, useExport } from './control.ts';
import { Outcome } from './Outcome.tsx';

function Working({ label, fraction }: { label: string; fraction?: number }): JSX.Element {
  return (
    <div className="export-row">
      <progress aria-label="Progress" value={fraction} />
      <span className="clipped">{label}</span>
      {fraction !== undefined && (
        <button className="button" onClick={stopJob}>
          Stop with the best so far
        </button>
      )}
    </div>
  );
}

function Body(): JSX.Element {
  const { stage, tuning } = useExport();
  const adapter = useRun(({ adapter }) => adapter);
  const searching = useTuning(({ progress }) => progress !== null);
  const checking = useChecking(({ progress }) => progress !== null);
  // Starting now would cancel a job that the visitor asked for.
  const ready = Boolean(adapter) && !searching && !checking;
  useEffect(() => {
    if (ready && useExport.getState().stage.kind === 'idle') prepareExport();
  }, [ready]);
  useEffect(() => dropExport, []);

  switch (stage.kind) {
    case 'idle':
      if (adapter === null) return <p>A kernel is verified before it is exported, and this browser has no WebGPU.</p>;
      return (
        <Working
          label={searching || checking ? `Waiting for the ${searching ? 'tuning' : 'check'} to end…` : 'Starting…'}
        />
      );
    case 'stopped':
    case 'verifying':
      return <Working label={tuning ? 'Tuning…' : 'Verifying…'} />;
    case 'progress':
      return <Working label={stage.progress.label} fraction={tuning ? stage.progress.fraction : undefined} />;
    case 'done':
      return <Outcome offer={stage.offer} problems={stage.problems} />;
    case 'held':
      return (
        <div className="export-row">
          <p>
            <b>This project waits for you.</b> <Message text={stage.reason} /> An export runs it, so if someone else
            wrote it, read it first.
          </p>
          <button className="button" onClick={() => prepareExport({ vouched: true })}>
            Run and export
          </button>
        </div>
      );
    case 'ended':
      return (
        <div className="export-row">
          <p>The export was interrupted.</p>
          <button className="button" onClick={() => prepareExport()}>
            Try again
          </button>
        </div>
      );
  }
}

export function ExportView(): JSX.Element {
  return (
    <div className="export">
      <p className="muted">The chosen kernel and case, as files that need nothing of Assay.</p>
      <Body />
    </div>
  );
}
