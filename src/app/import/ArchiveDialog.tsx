import { useEffect, useState, type JSX } from 'react';
import type { ArchiveOffer } from '../../inputs/archive.ts';
import { formatShape } from '../../tensor/shape.ts';
import { addFromDisk } from '../files/add.ts';
import { causeOf, showPanel } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { FormDialog } from '../ui/Modal.tsx';
import { Picker } from '../ui/Picker.tsx';
import { giveTensors, readGiven } from './given.ts';

type Offer = ArchiveOffer & { bytes: Uint8Array };

interface Props {
  file: File;
  onDone: () => void;
}

/** Resolves to why there is none, if so. */
async function offerFor(file: File): Promise<Offer | string> {
  const read = await readGiven(file);
  if (typeof read === 'string') return `It cannot be used: ${read}.`;
  const bytes = read.given;
  const offer = await core().archiveOffer(useSession.getState().choice, bytes, file.name);
  return offer.ok ? { bytes, ...offer.value } : offer.diagnostics[0]!.message;
}

const fault = (thrown: unknown): string => `It could not be read (${causeOf(thrown)}).`;

function Choosing({ file, offer, onDone }: Props & { offer: Offer | string }): JSX.Element {
  const { tensors = [], operands = [] } = typeof offer === 'string' ? {} : offer;
  const [picked, setPicked] = useState(operands.map(({ likeliest }) => tensors.find(({ name }) => name === likeliest)));
  const [problem, setProblem] = useState(typeof offer === 'string' ? offer : '');
  const [busy, setBusy] = useState(false);

  async function submit(): Promise<void> {
    if (busy || typeof offer === 'string') return;
    const picks = operands.flatMap(({ name }, i) => (picked[i] ? [[name, picked[i].name] as const] : []));
    if (picks.length === 0) return setProblem('Choose a tensor for at least one operand.');
    setBusy(true);
    const found = await giveTensors(file, offer.bytes, Object.fromEntries(picks)).catch(fault);
    setBusy(false);
    if (found) return setProblem(found);
    showPanel('Inputs');
    onDone();
  }

  function addOnly(): void {
    void addFromDisk([{ path: file.name, file }], 'keep both');
    onDone();
  }

  const actions = (
    <>
      {operands.length > 0 && <button className="button primary">Add a case</button>}
      <button type="button" className="button" onClick={addOnly}>
        Only add the file
      </button>
    </>
  );
  return (
    <FormDialog
      title={`Use the tensors of ${file.name}`}
      problem={problem}
      actions={actions}
      onSubmit={() => void submit()}
      onCancel={onDone}
    >
      {operands.length > 0 && (
        <fieldset>
          <legend className="muted">
            Which tensor goes with each operand? Their shapes set the dims of a new case.
          </legend>
          {operands.map(({ name, role }, index) => (
            <Picker
              key={name}
              label={role === 'input' ? name : `${name}, as expected`}
              options={[undefined, ...tensors]}
              picked={picked[index]}
              text={(tensor) => (tensor ? `${tensor.name} [${formatShape(tensor.shape)}]` : 'none')}
              onPick={(tensor) => setPicked(picked.with(index, tensor))}
            />
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}

export function ArchiveDialog({ file, onDone }: Props): JSX.Element | null {
  const [made, setMade] = useState<{ file: File; offer: Offer | string }>();
  useEffect(() => {
    void offerFor(file)
      .catch(fault)
      .then((offer) => setMade({ file, offer }));
  }, [file]);
  return made?.file === file ? <Choosing {...made} onDone={onDone} /> : null;
}
