import type { JSX } from 'react';
import { check } from '../check/activity.ts';
import { useRun } from '../runs/store.ts';
import type { VariantOutline } from '../worker/outline.ts';
import { useWorkspace } from '../workspace/store.ts';

/** Tells whoever typed `debug_print` where its values are. */
export function PrintHint({ variants }: { variants: VariantOutline[] }): JSX.Element | null {
  const paths = useRun(({ outline }) => outline?.printing);
  const file = useWorkspace(({ file }) => file);
  const printing = variants.filter(({ files }) => files.some((path) => paths?.includes(path)));
  const variant = (printing.find(({ files }) => files.includes(file ?? '')) ?? printing[0])?.name;
  if (variant === undefined) return null;
  return (
    <p>
      A run leaves <code>debug_print</code> out.{' '}
      <button className="link" onClick={() => check(variant)}>
        Check {variant} to see its values
      </button>
    </p>
  );
}
