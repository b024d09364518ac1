import './export.css';
import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, type JSX, type RefObject } from 'react';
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

interface Props {
  opener: RefObject<HTMLElement | null>;
  onClose: () => void;
}

export function ExportDialog({ opener, onClose }: Props): JSX.Element {
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="export-overlay" />
        <Dialog.Content className="popup export" onCloseAutoFocus={() => opener.current?.focus()}>
          <div className="export-row">
            <Dialog.Title>Export</Dialog.Title>
            <Dialog.Description className="muted">
              The chosen kernel and case, as files that need nothing of Assay.
            </Dialog.Description>
            <Dialog.Close className="button quiet icon" aria-label="Close">
              <X />
            </Dialog.Close>
          </div>
          <Body />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
