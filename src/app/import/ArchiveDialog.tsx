import { useEffect, useState, type JSX } from 'react';
import type { ArchiveOffer } from '../../inputs/archive.ts';
import { formatShape } from '../../tensor/shape.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { Picker } from '../ui/Picker.tsx';
import { DataDialog, describeFault } from './DataDialog.tsx';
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

function Choosing({ file, offer, onDone }: Props & { offer: Offer | string }): JSX.Element {
  const { tensors = [], operands = [] } = typeof offer === 'string' ? {} : offer;
  const [picked, setPicked] = useState(operands.map(({ likeliest }) => tensors.find(({ name }) => name === likeliest)));

  async function run(): Promise<string | undefined> {
    const picks = operands.flatMap(({ name }, i) => (picked[i] ? [[name, picked[i].name] as const] : []));
    if (picks.length === 0) return 'Choose a tensor for at least one operand.';
    return giveTensors(file, (offer as Offer).bytes, Object.fromEntries(picks));
  }

  return (
    <DataDialog
      file={file}
      title={`Use the tensors of ${file.name}`}
      refusal={typeof offer === 'string' ? offer : undefined}
      action={operands.length > 0 ? { label: 'Add a case', run } : undefined}
      onDone={onDone}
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
    </DataDialog>
  );
}

export function ArchiveDialog({ file, onDone }: Props): JSX.Element | null {
  const [made, setMade] = useState<{ file: File; offer: Offer | string }>();
  useEffect(() => {
    void offerFor(file)
      .catch(describeFault)
      .then((offer) => setMade({ file, offer }));
  }, [file]);
  return made?.file === file ? <Choosing {...made} onDone={onDone} /> : null;
}
