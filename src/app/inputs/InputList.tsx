import { Download, Upload } from 'lucide-react';
import { useRef, type JSX } from 'react';
import { isArchive } from '../../base/project.ts';
import type { InputRow } from '../../engine/queries/inputs.ts';
import { formatShape } from '../../tensor/shape.ts';
import { pathOf, rangeOf } from '../heatmap/line.ts';
import { shortValue } from '../heatmap/Numbers.tsx';
import { Pixels } from '../heatmap/PictureView.tsx';
import { giveToInput, readGiven } from '../import/given.ts';
import { causeOf, dismiss, notify } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { FileInput } from '../ui/form.tsx';
import { saveNpy } from '../ui/save.ts';

/** `work` resolves to why it was not done, if it was not. */
async function report(lead: string, work: Promise<string | undefined>): Promise<void> {
  const problem = await work.catch((thrown: unknown) => `${causeOf(thrown)}.`);
  if (problem) notify({ key: 'inputs', tone: 'error', text: `${lead} ${problem}` });
  else dismiss('inputs');
}

async function load(file: File, index: number, name: string): Promise<string | undefined> {
  if (isArchive(file.name)) return void useSession.setState(({ offered }) => ({ offered: [...offered, file] }));
  const read = await readGiven(file);
  return typeof read === 'string' ? `It cannot be read: ${read}.` : giveToInput(file, read.given, index, name);
}

async function save(index: number, name: string): Promise<string | undefined> {
  const made = await core().inputFile(useSession.getState().choice, index);
  if (!made.ok || !made.value) return made.ok ? 'It is absent.' : made.diagnostics[0]!.message;
  saveNpy(name, made.value);
}

function Preview({ name, preview }: InputRow): JSX.Element {
  if (typeof preview === 'string') return <small className="mono">{preview}</small>;
  if ('data' in preview) return <Pixels label={name} image={preview} />;
  return (
    <svg
      role="img"
      aria-label={`Line of ${name}`}
      viewBox={`0 -0.1 ${preview.lows.length} 1.2`}
      preserveAspectRatio="none"
    >
      <path className="trace" d={pathOf(preview, rangeOf(preview))} />
    </svg>
  );
}

function Row({ row, index }: { row: InputRow; index: number }): JSX.Element {
  const { name, dtype, texture, shape, source, numbers } = row;
  const picker = useRef<HTMLInputElement>(null);
  return (
    <li className="input-row">
      <span className="input-preview">
        <Preview {...row} />
      </span>
      <span className="input-facts">
        <span className="mono">
          <b>{name}</b>{' '}
          <span className="muted">
            {texture ?? dtype} [{formatShape(shape)}]
          </span>
        </span>
        <small>{source}</small>
      </span>
      <button className="button" aria-label={`File or image for ${name}`} onClick={() => picker.current!.click()}>
        <Upload />
        File or image
      </button>
      <FileInput
        ref={picker}
        accept=".npy,.npz,.safetensors,image/*"
        onFiles={([file]) => file && void report(`\`${file.name}\` was not used.`, load(file, index, name))}
      />
      <button
        className="button quiet icon"
        title={`Download ${name} as .npy`}
        onClick={() => void report(`\`${name}\` was not saved.`, save(index, name))}
      >
        <Download />
      </button>
      {numbers && (
        <table className="input-numbers mono" aria-label={`Numbers of ${name}`}>
          <tbody>
            {numbers.map((values, at) => (
              <tr key={at}>
                {values.map((value, column) => (
                  <td key={column}>{shortValue(row, value)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </li>
  );
}

export function InputList({ rows }: { rows: InputRow[] }): JSX.Element {
  return (
    <ul className="input-list stack">
      {rows.map((row, index) => (
        <Row key={row.name} row={row} index={index} />
      ))}
    </ul>
  );
}
