import { Fragment, useId, type JSX } from 'react';
import type { ExportedValue } from '../../export/types.ts';
import { Checkbox } from '../ui/form.tsx';
import { Message } from '../ui/text.tsx';

interface Props {
  /** As the latest export that was made has them. */
  values: ExportedValue[];
  /** Those that the visitor has ticked. */
  dynamic: string[];
  onChange(dynamic: string[]): void;
}

function noteOn({ value, free, listed, freeable, reason }: ExportedValue, ticked: boolean): string {
  if (ticked) return 'Free, provided that the kernel is right at other values.';
  if (free) return listed ? 'Free: the contract lists it under `dynamic`.' : 'Free: it is no constant in the WGSL.';
  return freeable ? `Fixed at ${value}. Tick it to serve other values.` : `Fixed at ${value}: ${reason}.`;
}

export function FreeValues({ values, dynamic, onChange }: Props): JSX.Element {
  const id = useId();
  return (
    <fieldset className="export-values">
      <legend>Free in the module</legend>
      {values.map((one, index) => {
        const { name, free, freeable } = one;
        const ticked = dynamic.includes(name);
        const others = dynamic.filter((other) => other !== name);
        return (
          <Fragment key={name}>
            <label className="mono">
              <Checkbox
                checked={ticked || free}
                disabled={!ticked && !freeable}
                aria-describedby={`${id}-${index}`}
                onTick={(on) => onChange(on ? [...others, name] : others)}
              />
              {name}
            </label>
            <small id={`${id}-${index}`}>
              <Message text={noteOn(one, ticked)} />
            </small>
          </Fragment>
        );
      })}
    </fieldset>
  );
}
