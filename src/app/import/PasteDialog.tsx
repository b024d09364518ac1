import { X } from 'lucide-react';
import { useEffect, useId, useRef, useState, type ClipboardEvent, type JSX } from 'react';
import { faultText, usePage, type PastedFile } from '../session/page.ts';
import { FormDialog } from '../ui/Modal.tsx';
import { addPasted, draftPasted } from './pasted.ts';

const PLACEHOLDER = `@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  data[id.x] *= 2;
}`;

const close = (): void => usePage.setState({ pasting: false });
const setFiles = (pasted: PastedFile[]): void => usePage.setState({ pasted, pasteMistake: null });

interface FieldProps {
  file: PastedFile;
  /** It is the shader, and not a file that the shader includes. */
  first: boolean;
  rows: number;
  hint: string;
  onChange: (change: Partial<PastedFile>) => void;
  onRemove: () => void;
}

function FileField({ file, first, rows, hint, onChange, onRemove }: FieldProps): JSX.Element {
  const mistake = usePage(({ pasteMistake }) => (pasteMistake?.file === file ? pasteMistake : null));
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!mistake) return;
    area.current?.setSelectionRange(mistake.offset, mistake.offset);
    area.current?.focus();
  }, [mistake]);

  return (
    <div className="pasted-file">
      {(!first || file.name) && (
        <div className="pasted-name">
          <input
            className="field mono"
            aria-label="File name"
            placeholder="common.wgsl"
            spellCheck={false}
            value={file.name}
            onChange={({ target }) => onChange({ name: target.value })}
          />
          <button
            type="button"
            className="button quiet icon"
            title={`Remove ${file.name || 'this file'}`}
            onClick={onRemove}
          >
            <X />
          </button>
        </div>
      )}
      <textarea
        ref={area}
        className="field mono"
        aria-label={first ? 'WGSL' : `Text of ${file.name || 'the new file'}`}
        aria-describedby={hint}
        aria-invalid={mistake !== null}
        placeholder={first ? PLACEHOLDER : 'Paste its text here, or drop the file.'}
        rows={rows}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        value={file.text}
        onChange={({ target }) => onChange({ text: target.value })}
      />
    </div>
  );
}

function onPaste(event: ClipboardEvent): void {
  const { files } = event.clipboardData;
  if (files.length === 0) return;
  event.preventDefault();
  void addPasted([...files].map((file) => ({ path: file.name, file })));
}

export function PasteDialog(): JSX.Element {
  const files = usePage(({ pasted }) => pasted);
  const problem = usePage(({ pasteMistake }) => pasteMistake?.text ?? '');
  const [busy, setBusy] = useState(false);
  const hint = useId();

  function onSubmit(): void {
    if (busy) return;
    setBusy(true);
    draftPasted()
      .catch((thrown: unknown) => usePage.setState({ pasteMistake: { text: faultText(thrown), offset: 0 } }))
      .finally(() => setBusy(false));
  }

  const actions = (
    <>
      <button type="button" className="button add-file" onClick={() => setFiles([...files, { name: '', text: '' }])}>
        Add a file
      </button>
      <button className="button primary">{busy ? 'Drafting…' : 'Draft and run'}</button>
    </>
  );
  return (
    <FormDialog title="Paste a shader" problem={problem} actions={actions} onSubmit={onSubmit} onCancel={close}>
      <p id={hint} className="muted">
        Assay drafts a contract that runs a WGSL compute shader, in a new project. The open one stays as it is. You can
        also drop the shader here, with the files that it includes.
      </p>
      <div className="pasted-files" onPaste={onPaste}>
        {files.map((file, i) => (
          <FileField
            key={i}
            file={file}
            first={i === 0}
            rows={files.length === 1 ? 16 : i === 0 ? 8 : 4}
            hint={hint}
            onChange={(change) => setFiles(files.with(i, { ...file, ...change }))}
            onRemove={() => setFiles(files.length > 1 ? files.toSpliced(i, 1) : [{ name: '', text: '' }])}
          />
        ))}
      </div>
    </FormDialog>
  );
}
