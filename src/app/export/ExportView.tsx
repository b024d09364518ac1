import { useEffect, type JSX } from 'react';
import { useChecking } from '../check/activity.ts';
import { stopJob } from '../runs/jobs.ts';
import { usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { useActivity } from '../tuning/activity.ts';
import { Message } from '../ui/Message.tsx';
import { Picker } from '../ui/Picker.tsx';
import { chosenKernel } from '../worker/outline.ts';
import { dropExport, exportVariant, prepareExport, selectedVariant, useExport } from './control.ts';
import './export.css';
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
  const adapter = usePage(({ adapter }) => adapter);
  const searching = useActivity(({ progress }) => progress !== null);
  const checking = useChecking(({ progress }) => progress !== null);
  // Starting now would cancel a job that the visitor asked for.
  const ready = Boolean(adapter) && !searching && !checking;
  useEffect(() => {
    if (ready && useExport.getState().stage.kind === 'idle') exportVariant(selectedVariant());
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
      return <Outcome offer={stage.offer} diagnostics={stage.diagnostics} />;
    case 'held':
      return (
        <div className="export-row">
          <p>
            <b>This project waits for you.</b> <Message text={stage.reason} /> An export runs it, so if someone else
            wrote it, read it first.
          </p>
          <button className="button" onClick={() => prepareExport({ trusting: true })}>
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

function VariantPicker(): JSX.Element | null {
  const { stage, variant } = useExport();
  const kernel = useSession(({ outline, choice }) => chosenKernel(outline?.kernels ?? [], choice));
  const names = kernel?.variants.map(({ name }) => name) ?? [];
  if (names.length < 2 || stage.kind === 'idle') return null;
  const options = [{ text: 'Automatic', value: null }, ...names.map((name) => ({ text: name, value: name }))];
  return (
    <Picker<string | null>
      label="Variant"
      options={options}
      picked={options.findIndex(({ value }) => value === variant)}
      onPick={exportVariant}
    />
  );
}

export function ExportView(): JSX.Element {
  return (
    <div className="export">
      <div className="export-row">
        <p className="muted">This kernel and case, as files that work without Assay.</p>
        <VariantPicker />
      </div>
      <Body />
    </div>
  );
}
