import './import.css';
import { useId, useRef, useState, type JSX } from 'react';
import { isArchive } from '../../base/project.ts';
import { causeOf, usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { FormDialog } from '../ui/Modal.tsx';
import { ArchiveDialog } from './ArchiveDialog.tsx';
import { openDrafted } from './incoming.ts';
import { InputDialog } from './InputDialog.tsx';

const PLACEHOLDER = `@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  data[id.x] *= 2;
}`;

const close = (): void => usePage.setState({ pasting: false });

export function PasteDialog(): JSX.Element {
  const text = usePage(({ pasted }) => pasted);
  const [problem, setMistake] = useState('');
  const [busy, setBusy] = useState(false);
  const area = useRef<HTMLTextAreaElement>(null);
  const hint = useId();

  async function submit(): Promise<void> {
    const found = await openDrafted(text);
    if (!found) {
      // It is in the new project now.
      usePage.setState({ pasted: '' });
      return close();
    }
    setMistake(found.endColumn > 1 ? `Line ${found.line}: ${found.message}` : found.message);
    const start = text.split('\n', found.line - 1).reduce((sum, line) => sum + line.length + 1, found.column - 1);
    area.current?.setSelectionRange(start, start);
    area.current?.focus();
  }

  function onSubmit(): void {
    if (busy) return;
    setBusy(true);
    submit()
      .catch((thrown: unknown) => setMistake(`A fault in Assay itself (${causeOf(thrown)}).`))
      .finally(() => setBusy(false));
  }

  const actions = <button className="button primary">Draft and run</button>;
  return (
    <FormDialog title="Paste a shader" problem={problem} actions={actions} onSubmit={onSubmit} onCancel={close}>
      <p id={hint} className="muted">
        Assay drafts a contract that runs a WGSL compute shader, in a new project. The open one stays as it is.
      </p>
      <textarea
        ref={area}
        className="field mono"
        aria-label="WGSL"
        aria-describedby={hint}
        aria-invalid={problem !== ''}
        placeholder={PLACEHOLDER}
        rows={16}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        value={text}
        onChange={({ target }) => {
          usePage.setState({ pasted: target.value });
          setMistake('');
        }}
      />
    </FormDialog>
  );
}

export default function Dialogs(): JSX.Element {
  const offered = useSession(({ offered }) => offered);
  const next = (): void =>
    useSession.setState(({ offered: now }) => ({ offered: now.filter((one) => one !== offered[0]) }));
  const [file] = offered;
  if (!file) return <PasteDialog />;
  const Dialog = isArchive(file.name) ? ArchiveDialog : InputDialog;
  return <Dialog key={file.name} file={file} onDone={next} />;
}
