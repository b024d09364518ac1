import type { Project } from '../../base/project.ts';
import { freeUses } from '../../wgsl/meaning/scope.ts';
import { parse } from '../../wgsl/syntax/parser.ts';
import { DEBUG_PRINT } from '../../wgsl/syntax/words.ts';
import type { KernelOutline } from './outline.ts';

function prints(project: Project, path: string): boolean {
  const text = project.get(path);
  // Most files never have the word, and need no parsing.
  if (typeof text !== 'string' || !text.includes(DEBUG_PRINT)) return false;
  const tree = parse(text, path);
  return (
    tree.ok && freeUses(tree.value).some(({ name, position }) => name.name === DEBUG_PRINT && position === 'callee')
  );
}

/** The files of these kernels' variants that call `debug_print`. */
export function printingFiles(project: Project, kernels: KernelOutline[]): string[] {
  const paths = kernels.flatMap(({ variants }) => variants.flatMap(({ files }) => files));
  return [...new Set(paths)].filter((path) => prints(project, path));
}
