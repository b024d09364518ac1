// Which lowering is on show. The Lowered and Specializations panels share it.
import { useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { LoweredVariant } from '../../engine/queries/inspect.ts';
import type { VariantOutline } from '../../engine/queries/overview.ts';
import { keyOf } from '../../verify/result.ts';
import { kernelOf, update, useSession, watchSession, type Session } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { singleSelectionOf } from '../worker/outline.ts';

/** What is left out, or is no longer there, takes the default. */
export interface Side {
  variant?: string;
  set?: Record<string, number>;
  step?: number;
}

const NO_VARIANTS: VariantOutline[] = [];

export function variantsOf(session: Session): VariantOutline[] {
  return kernelOf(session)?.variants ?? NO_VARIANTS;
}

export function variantOf(variants: VariantOutline[], side: Side, file: string | null): VariantOutline | undefined {
  return (
    variants.find(({ name }) => name === side.variant) ??
    variants.find(({ files }) => files.includes(file ?? '')) ??
    variants[0]
  );
}

/** The lowerings on the screen. They hold the files of the kernels that a variant calls, which its outline does not. */
const onShow = new Set<LoweredVariant>();

/** The main side follows the editor, but only to a file that is another variant's and not its own. */
function followEditor(now: Session, before: Session): void {
  if (now.file === before.file) return;
  const variants = variantsOf(now);
  const { main, other } = now.sides;
  const shown = variantOf(variants, main, before.file);
  const sources = [...onShow].flatMap(({ steps }) => steps.flatMap(({ origins }) => origins.sources));
  const owners =
    other || sources.some(({ file }) => file === now.file)
      ? []
      : variants.filter(({ files }) => files.includes(now.file ?? ''));
  const stays = owners.length === 0 || owners.includes(shown!);
  update('sides', { main: stays ? { ...main, variant: shown?.name } : { variant: owners[0]!.name } });
}

watchSession({ onChange: followEditor });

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
  const file = useSession(({ file }) => file);
  const kernels = useSession(({ outline }) => outline?.kernels);
  const choice = useSession(({ choice }) => choice);
  const variants = useSession(variantsOf);
  const variant = side ? variantOf(variants, side, file) : undefined;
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
    onShow.add(value);
    return () => void onShow.delete(value);
  }, [value]);
  return { variant, set, lowering: value ? { value, stale } : null };
}
