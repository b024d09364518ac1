import { useEffect, useState, type JSX } from 'react';
import type { Fitting } from '../../engine/queries/inputs.ts';
import type { Given } from '../../inputs/attach.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { Message } from '../ui/text.tsx';
import { DataDialog, describeFault } from './DataDialog.tsx';
import { giveToInput, readGiven, scaledSide } from './given.ts';

interface Offer {
  given: Given;
  isLarge: boolean;
  case: string;
  inputs: Fitting[];
}

/** Resolves to why there is none, if so. */
async function offerFor(file: File, scaled: boolean): Promise<Offer | string> {
  const read = await readGiven(file, scaled);
  if (typeof read === 'string') return `It cannot be used: ${read}.`;
  const fits = await core().fitsOf(useSession.getState().choice, read.given);
  return fits.ok ? { ...read, ...fits.value } : fits.diagnostics[0]!.message;
}

/** The input of the file's name, else the first that has no data of its own, else any that fits. */
function likeliest(inputs: Fitting[], file: File): number | undefined {
  const tests = [({ name }: Fitting) => file.name.startsWith(`${name}.`), ({ taken }: Fitting) => !taken, () => true];
  return tests.map((test) => inputs.findIndex((one) => one.form.ok && test(one))).find((index) => index >= 0);
}

interface ChoosingProps {
  file: File;
  offer: Offer | string;
  scaled: boolean;
  onScale: (scaled: boolean) => void;
  onDone: () => void;
}

function Choosing({ file, offer, scaled, onScale, onDone }: ChoosingProps): JSX.Element {
  const inputs = typeof offer === 'string' ? [] : offer.inputs;
  const [clicked, setPicked] = useState<number>();
  // Scaling changes which inputs the image fits.
  const picked = clicked !== undefined && inputs[clicked]?.form.ok ? clicked : likeliest(inputs, file);
  const run = (): Promise<string | undefined> =>
    giveToInput(file, (offer as Offer).given, picked!, inputs[picked!]!.name);

  return (
    <DataDialog
      file={file}
      title={`Use ${file.name} as an input`}
      refusal={typeof offer === 'string' ? offer : undefined}
      action={picked === undefined ? undefined : { label: 'Use as input', run }}
      onDone={onDone}
    >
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
      {typeof offer !== 'string' && offer.isLarge && (
        <label>
          <input type="checkbox" checked={scaled} onChange={({ target }) => onScale(target.checked)} />
          Scale it down to {scaledSide()} pixels a side, which runs sooner
        </label>
      )}
    </DataDialog>
  );
}

export function InputDialog({ file, onDone }: { file: File; onDone: () => void }): JSX.Element | null {
  const [made, setMade] = useState<{ file: File; offer: Offer | string; scaled: boolean }>();
  // At its full size, a camera's photo is too large for a run that starts by itself.
  const [fullSized, setFullSized] = useState<File>();
  const scaled = fullSized !== file;
  useEffect(() => {
    let current = true;
    void offerFor(file, scaled)
      .catch(describeFault)
      .then((offer) => current && setMade({ file, offer, scaled }));
    return () => void (current = false);
  }, [file, scaled]);
  const onScale = (on: boolean): void => setFullSized(on ? undefined : file);
  return made?.file === file ? <Choosing {...made} onScale={onScale} onDone={onDone} /> : null;
}
