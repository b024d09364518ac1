import { useState, type JSX, type ReactNode } from 'react';
import { addFromDisk } from '../files/add.ts';
import { causeOf, showPanel } from '../session/page.ts';
import { FormDialog } from '../ui/Modal.tsx';
import { isImage } from './given.ts';

export const describeFault = (thrown: unknown): string => `It could not be read (${causeOf(thrown)}).`;

interface Props {
  file: File;
  title: string;
  /** Why the file cannot be used at all, if it cannot. */
  refusal: string | undefined;
  /** `run` resolves to why it has failed, if it has. */
  action: { label: string; run(): Promise<string | undefined> } | undefined;
  onDone: () => void;
  children: ReactNode;
}

/** Puts a dropped file into a case, or only into the project. */
export function DataDialog({ file, title, refusal, action, onDone, children }: Props): JSX.Element {
  const [failure, setFailure] = useState('');
  const [busy, setBusy] = useState(false);

  async function submit(): Promise<void> {
    if (busy || !action) return;
    setBusy(true);
    const found = await action.run().catch(describeFault);
    setBusy(false);
    if (found) return setFailure(found);
    showPanel('Results');
    onDone();
  }

  function addOnly(): void {
    void addFromDisk([{ path: file.name, file }], 'keep both');
    onDone();
  }

  const actions = (
    <>
      {action && <button className="button primary">{action.label}</button>}
      {!isImage(file) && (
        <button type="button" className="button" onClick={addOnly}>
          Only add the file
        </button>
      )}
    </>
  );
  return (
    <FormDialog
      title={title}
      problem={refusal ?? failure}
      actions={actions}
      onSubmit={() => void submit()}
      onCancel={onDone}
    >
      {children}
    </FormDialog>
  );
}
