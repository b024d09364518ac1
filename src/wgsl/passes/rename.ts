import { scopeOf } from '../meaning/scope.ts';
import type { Module, Node } from '../syntax/ast.ts';
import { rewrite } from '../syntax/tree.ts';

/** Renames module-scope declarations and their uses. The new names must come from `nameSupply`. */
export function rename(module: Module, names: ReadonlyMap<string, string>): Module {
  if (names.size === 0) return module;
  const { targetOf } = scopeOf(module);
  const globals = new Set<Node | undefined>(module.declarations);
  return rewrite(module, (node, original) => {
    const meant = original.kind === 'name' ? targetOf.get(original) : original;
    if (!globals.has(meant) || !('name' in node) || !names.has(node.name)) return node;
    return { ...node, name: names.get(node.name)! };
  });
}
