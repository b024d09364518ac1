import type { JSX } from 'react';
import { choose } from '../session/runs.ts';
import { useSession } from '../session/store.ts';
import { Picker } from '../ui/Picker.tsx';
import { chosenKernel, selectionOf } from '../worker/outline.ts';
import { RunStatus } from './RunStatus.tsx';
import { keyName } from './words.ts';

/** Offers "all" after the values, where there are several. */
function withAll<T>(options: { text: string; value: T }[], text: string): { text: string; value: T | null }[] {
  return options.length > 1 ? [...options, { text, value: null }] : options;
}

export function Choices(): JSX.Element {
  const kernels = useSession(({ outline }) => outline?.kernels) ?? [];
  const choice = useSession(({ choice }) => choice);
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
