import type { JSX } from 'react';
import { chosenKernel, selectionOf } from '../core/outline.ts';
import { choose } from '../runs/runner.ts';
import { useRun } from '../runs/store.ts';
import { Picker } from '../ui/Picker.tsx';
import { RunStatus } from './RunStatus.tsx';

/** A key as people say it: `F32` for F32, F32, F32. */
export function keyName(dtypes: string[], keys: string[][]): string {
  const short = (key: string[]): string => (new Set(key).size === 1 ? key[0]! : key.join(', '));
  // Keys with and without an optional input differ only in length.
  const ambiguous = keys.filter((key) => short(key) === short(dtypes)).length > 1;
  return ambiguous ? dtypes.join(', ') : short(dtypes);
}

/** Offers "all" after the values, where there are several. */
function withAll<T>(options: { text: string; value: T }[], text: string): { text: string; value: T | null }[] {
  return options.length > 1 ? [...options, { text, value: null }] : options;
}

export function Choices(): JSX.Element {
  const kernels = useRun(({ outline }) => outline?.kernels) ?? [];
  const choice = useRun(({ choice }) => choice);
  const kernel = chosenKernel(kernels, choice);
  const selection = selectionOf(kernels, choice);
  const { cases = [], keys = [] } = kernel ?? {};
  return (
    <div className="toolbar">
      {kernel && kernels.length > 1 && (
        <Picker
          label="Kernel"
          options={kernels.map(({ name }) => ({ text: name, value: name }))}
          picked={kernels.indexOf(kernel)}
          onPick={(name) => choose({ kernel: name })}
        />
      )}
      <Picker
        label="Case"
        options={withAll(
          cases.map((name) => ({ text: name, value: name })),
          'All cases',
        )}
        picked={selection.case === undefined ? cases.length : cases.indexOf(selection.case)}
        onPick={(name) => choose({ case: name })}
      />
      <Picker
        label="Dtypes"
        options={withAll(
          keys.map((key) => ({ text: keyName(key, keys), value: key })),
          'All dtypes',
        )}
        picked={selection.dtypes === undefined ? keys.length : keys.indexOf(selection.dtypes)}
        onPick={(dtypes) => choose({ dtypes })}
      />
      <RunStatus />
    </div>
  );
}
