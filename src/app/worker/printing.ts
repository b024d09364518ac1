import { startOf } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { treeOf } from '../../plan/lowering.ts';
import { freeUses } from '../../wgsl/sema/scope.ts';
import { DEBUG_PRINT } from '../../wgsl/syntax/words.ts';
import type { KernelOutline } from './outline.ts';

function prints(project: Project, path: string): boolean {
  const text = project.get(path);
  // Most files never have the word, and need no parsing.
  if (typeof text !== 'string' || !text.includes(DEBUG_PRINT)) return false;
  const tree = capture(() => treeOf(project, { path, span: startOf(path) }));
  return (
    tree.ok && freeUses(tree.value).some(({ name, position }) => name.name === DEBUG_PRINT && position === 'callee')
  );
}

/** The files of these kernels' variants that call `debug_print`. */
export function printingFiles(project: Project, kernels: KernelOutline[]): string[] {
  const paths = kernels.flatMap(({ variants }) => variants.flatMap(({ files }) => files));
  return [...new Set(paths)].filter((path) => prints(project, path));
}
