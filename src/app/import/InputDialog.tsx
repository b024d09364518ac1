import { useEffect, useState, type JSX } from 'react';
import type { Fitting } from '../../engine/queries/inputs.ts';
import type { Given } from '../../inputs/attach.ts';
import { addFromDisk } from '../files/add.ts';
import { causeOf, showPanel } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { FormDialog } from '../ui/Modal.tsx';
import { Message } from '../ui/text.tsx';
import { giveToInput, isImage, MAX_SIDE, readGiven } from './given.ts';

interface Offer {
  given: Given;
  case: string;
  inputs: Fitting[];
}

/** Resolves to why there is none, if so. */
async function offerFor(file: File): Promise<Offer | string> {
  const given = await readGiven(file);
  if (typeof given === 'string') return `It cannot be used: ${given}.`;
  const fits = await core().fitsOf(useSession.getState().choice, given);
  return fits.ok ? { given, ...fits.value } : fits.diagnostics[0]!.message;
}

/** The input of the file's name, else the first that has no data of its own, else any that fits. */
function likeliest(inputs: Fitting[], file: File): number | undefined {
  const tests = [({ name }: Fitting) => file.name.startsWith(`${name}.`), ({ taken }: Fitting) => !taken, () => true];
  return tests.map((test) => inputs.findIndex((one) => one.form.ok && test(one))).find((index) => index >= 0);
}

const fault = (thrown: unknown): string => `It could not be read (${causeOf(thrown)}).`;

function Choosing({ file, offer, onDone }: { file: File; offer: Offer | string; onDone: () => void }): JSX.Element {
  const inputs = typeof offer === 'string' ? [] : offer.inputs;
  const [picked, setPicked] = useState(likeliest(inputs, file));
  const [problem, setMistake] = useState(typeof offer === 'string' ? offer : '');
  const [busy, setBusy] = useState(false);

  async function submit(): Promise<void> {
    if (busy || picked === undefined || typeof offer === 'string') return;
    setBusy(true);
    const found = await giveToInput(file, offer.given, picked, inputs[picked]!.name).catch(fault);
    setBusy(false);
    if (found) return setMistake(found);
    showPanel('Inputs');
    onDone();
  }

  function addOnly(): void {
    void addFromDisk([{ path: file.name, file }], 'keep both');
    onDone();
  }

  const title = `Use ${file.name} as an input`;
  const actions = (
    <>
      {picked !== undefined && <button className="button primary">Use as input</button>}
      {!isImage(file) && (
        <button type="button" className="button" onClick={addOnly}>
          Only add the file
        </button>
      )}
    </>
  );
  return (
    <FormDialog title={title} problem={problem} actions={actions} onSubmit={() => void submit()} onCancel={onDone}>
      {typeof offer !== 'string' && (
        <fieldset>
          <legend className="muted">
            <Message text={`Which input of the case \`${offer.case}\`? Its dims change to match.`} />
          </legend>
          {inputs.map(({ name, form }, index) => (
            <label key={name}>
              <input
                type="radio"
                name="input"
                disabled={!form.ok}
                checked={index === picked}
                onChange={() => setPicked(index)}
              />
              <b className="mono">{name}</b>
              <span className="muted">
                <Message text={form.ok ? form.value : form.diagnostics[0]!.message} />
              </span>
            </label>
          ))}
        </fieldset>
      )}
      {isImage(file) && (
        <small>An image is kept as a .npy file, scaled down to at most {MAX_SIDE} pixels a side.</small>
      )}
    </FormDialog>
  );
}

export function InputDialog({ file, onDone }: { file: File; onDone: () => void }): JSX.Element | null {
  const [made, setMade] = useState<{ file: File; offer: Offer | string }>();
  useEffect(() => {
    void offerFor(file)
      .catch(fault)
      .then((offer) => setMade({ file, offer }));
  }, [file]);
  return made?.file === file ? <Choosing {...made} onDone={onDone} /> : null;
}
