import type { JSX } from 'react';
import type { Project } from '../../base/project.ts';
import { check } from '../check/activity.ts';
import type { VariantOutline } from '../core/outline.ts';
import { useWorkspace } from '../workspace/store.ts';

/** Whether a line of these files calls `debug_print` before any `//`. */
export function printsIn(project: Project, files: string[]): boolean {
  return files.some((path) => {
    const text = project.get(path);
    return (
      typeof text === 'string' && text.includes('debug_print') && /debug_print\s*\(/.test(text.replace(/\/\/.*/g, ''))
    );
  });
}

/** Tells whoever typed `debug_print` where its values are. */
export function PrintHint({ variants }: { variants: VariantOutline[] }): JSX.Element | null {
  const variant = useWorkspace(({ project, file }) => {
    const printing = variants.filter(({ files }) => printsIn(project, files));
    return (printing.find(({ files }) => files.includes(file ?? '')) ?? printing[0])?.name;
  });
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
