import type { JSX, ReactNode } from 'react';
import { choose } from '../session/runs.ts';
import { useSession } from '../session/store.ts';
import { chooseVariant, chosenVariant, variantsOf } from '../session/variant.ts';
import { Picker } from '../ui/Picker.tsx';
import { useKept } from '../ui/useKept.ts';
import { chosenKernel, selectionOf } from '../worker/outline.ts';
import { keyName } from './words.ts';

/** Offers null, which is all, after the values where there are several. */
function withAll<T>(values: T[]): (T | null)[] {
  return values.length > 1 ? [...values, null] : values;
}

export function VariantPicker(): JSX.Element | null {
  const variants = useSession(variantsOf);
  const chosen = useSession(chosenVariant);
  if (!chosen) return null;
  return (
    <Picker
      label="Variant"
      options={variants}
      picked={chosen}
      text={({ name }) => name}
      onPick={({ name }) => chooseVariant(name)}
    />
  );
}

/** The bar at the top of a tab: the kernel, the case and the dtypes, and then the tab's own controls. */
export function Choices({ children }: { children?: ReactNode }): JSX.Element {
  const kernels = useKept(useSession(({ outline }) => (outline?.kernels.length ? outline.kernels : undefined))) ?? [];
  const choice = useSession(({ choice }) => choice);
  const kernel = chosenKernel(kernels, choice);
  const selection = selectionOf(kernels, choice);
  const { cases = [], keys = [] } = kernel ?? {};
  return (
    <div className="toolbar choices">
      {kernel && kernels.length > 1 && (
        <Picker
          label="Kernel"
          options={kernels.map(({ name }) => name)}
          picked={kernel.name}
          onPick={(name) => choose({ kernel: name })}
        />
      )}
      <Picker
        label="Case"
        options={withAll(cases)}
        picked={selection.case ?? null}
        text={(name) => name ?? 'All cases'}
        onPick={(name) => choose({ case: name })}
      />
      <Picker
        label="Dtypes"
        options={kernel?.hasStructs && keys.length === 1 ? [] : withAll(keys)}
        picked={selection.dtypes ?? null}
        text={(key) => (key ? keyName(key, keys) : 'All dtypes')}
        onPick={(dtypes) => choose({ dtypes })}
      />
      {children}
    </div>
  );
}
