import type { JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import type { LoweredVariant } from '../../engine/queries/inspect.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { Picker } from '../ui/Picker.tsx';
import type { Shown, Side } from './side.ts';

interface Props {
  shown: Shown;
  /** The step on show, where one is. */
  step?: number;
  onPick: (side: Side) => void;
}

/** A variant's tune values and its step. */
export function SidePickers({ shown: { variant, set, lowering }, step, onPick }: Props): JSX.Element | null {
  if (!variant) return null;
  const steps = lowering?.value.steps ?? [];
  const side = { set, step };
  return (
    <>
      {variant.tune.map(({ name, values }) => (
        <Picker
          key={name}
          label={name}
          options={values}
          picked={set[name] ?? steps[0]?.config[name] ?? NaN}
          onPick={(value) => onPick({ ...side, set: { ...set, [name]: value } })}
        />
      ))}
      {step !== undefined && steps.length > 1 && (
        <Picker
          label="Step"
          options={[...steps.keys()]}
          picked={step}
          text={(at) => `${at + 1}. ${steps[at]!.label}`}
          onPick={(step) => onPick({ ...side, step })}
        />
      )}
    </>
  );
}

/** Says why a variant has no steps. */
export function NotLowered({ variant, lowering }: { variant: string; lowering: LoweredVariant }): JSX.Element {
  const { diagnostics } = lowering;
  return (
    <div className="scroll padded">
      <p>
        <code>{variant}</code> {diagnostics.some(isError) ? 'cannot be lowered.' : 'has no WGSL to run on this case.'}
      </p>
      <ProblemList diagnostics={diagnostics} />
    </div>
  );
}
