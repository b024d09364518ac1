// What the page is told of a project before each job on it.
import { startOf } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { treeOf } from '../../plan/lowering.ts';
import { freeUses } from '../../wgsl/sema/scope.ts';
import { DEBUG_PRINT } from '../../wgsl/syntax/words.ts';
import { outlineOf, type KernelOutline, type Outline } from './outline.ts';

/** By kernel, then by variant. */
export type Revisions = Map<string, Map<string, string>>;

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

/** The revisions are apart, since they change with every edit and the outline seldom does. */
export function overviewOf(project: Project): { outline: Outline; revisions: Revisions } {
  const { kernels: resolved, diagnostics } = resolveProject(project);
  const kernels = resolved.map(outlineOf);
  return {
    outline: { kernels, diagnostics, printing: printingFiles(project, kernels) },
    revisions: new Map(
      resolved.map(({ name, variants }) => [name, new Map(variants.map((one) => [one.name, one.revision]))]),
    ),
  };
}
