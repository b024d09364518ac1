// Which lowering is on show. The Lowered and Specializations panels share it.
import { useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { LoweredVariant } from '../../engine/queries/inspect.ts';
import type { VariantOutline } from '../../engine/queries/overview.ts';
import { keyOf } from '../../verify/result.ts';
import { useSession, type Session } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { chosenVariant, filesOnShow, variantsOf } from '../session/variant.ts';
import { singleSelectionOf } from '../worker/outline.ts';

/** What is left out, or is no longer there, takes the default, which for a variant is the chosen one. */
export interface Side {
  variant?: string;
  set?: Record<string, number>;
  step?: number;
}

/** The tune values that a variant's result ran with, where a tuning chose them. */
function tunedValues({ outline, choice, rows }: Session, variant = ''): Record<string, number> | undefined {
  const { kernel = '', case: name = '', dtypes = [] } = singleSelectionOf(outline?.kernels ?? [], choice);
  const key = keyOf({ kernel, variant, case: name, dtypes });
  return rows.find((row) => row.key === key && row.result.tuned)?.result.config;
}

export interface Shown {
  variant: VariantOutline | undefined;
  /** The tune values that were picked or else tuned, and that the contract still lists. */
  set: Record<string, number>;
  lowering: { value: LoweredVariant; stale: boolean } | null;
}

export function useShown(side: Side | null): Shown {
  const kernels = useSession(({ outline }) => outline?.kernels);
  const choice = useSession(({ choice }) => choice);
  const variant = useSession((session) =>
    side ? (variantsOf(session).find(({ name }) => name === side.variant) ?? chosenVariant(session)) : undefined,
  );
  const picked = useSession(useShallow((state) => ({ ...tunedValues(state, variant?.name), ...side?.set })));
  const set = useMemo(() => {
    const listed = variant?.tune.filter(({ name, values }) => values.includes(picked[name] ?? NaN)) ?? [];
    return Object.fromEntries(listed.map(({ name }) => [name, picked[name]!]));
  }, [variant, picked]);
  const selection = kernels && variant && { ...singleSelectionOf(kernels, choice), variant: variant.name, set };
  const { data, stale } = useJob(selection ? { query: 'lowering', args: [selection] } : null);
  const value = variant && data;
  useEffect(() => {
    if (!value) return;
    const files = value.steps.flatMap(({ origins }) => origins.sources.map(({ file }) => file));
    filesOnShow.add(files);
    return () => void filesOnShow.delete(files);
  }, [value]);
  return { variant, set, lowering: value ? { value, stale } : null };
}
