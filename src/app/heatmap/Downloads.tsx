import { Download } from 'lucide-react';
import type { JSX } from 'react';
import type { OutputView, Subject } from '../../engine/types.ts';
import { writeNpy } from '../../tensor/npy.ts';
import { saveNpy } from './save.ts';

export function Downloads({ subject, view }: { subject: Subject; view: OutputView }): JSX.Element[] {
  const { name, dtype, shape } = view;
  return (['got', 'want'] as const).flatMap((kind) => {
    const values = view[kind];
    if (!values) return [];
    const save = (): void =>
      saveNpy(`${name}-${kind === 'got' ? subject.variant : kind}`, writeNpy(dtype, shape, values));
    return (
      <button key={kind} className="button quiet" aria-label={`Download ${kind} as .npy`} onClick={save}>
        <Download />
        {kind}.npy
      </button>
    );
  });
}
