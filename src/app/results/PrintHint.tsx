import type { JSX } from 'react';
import { check } from '../header/JobButtons.tsx';
import { useSession } from '../session/store.ts';
import type { VariantOutline } from '../worker/outline.ts';

/** Tells whoever typed `debug_print` where its values are. */
export function PrintHint({ variants }: { variants: VariantOutline[] }): JSX.Element | null {
  const paths = useSession(({ outline }) => outline?.printing);
  const file = useSession(({ file }) => file);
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
