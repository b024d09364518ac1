import { nameSupply, scopeOf } from '../sema/scope.ts';
import type { Module, Named, Node } from '../syntax/ast.ts';
import { rewrite, walk } from '../syntax/tree.ts';

function renameEach(module: Module, names: ReadonlyMap<Node | undefined, string>): Module {
  if (names.size === 0) return module;
  const { targetOf } = scopeOf(module);
  return rewrite(module, (node, original) => {
    const name = names.get(original.kind === 'name' ? targetOf.get(original) : original);
    return name !== undefined && 'name' in node ? { ...node, name } : node;
  });
}

/** Renames module-scope declarations and their uses. The new names must come from `nameSupply`. */
export function rename(module: Module, names: ReadonlyMap<string, string>): Module {
  const chosen = module.declarations.filter((one) => 'name' in one && names.has(one.name));
  return renameEach(module, new Map(chosen.map((one) => [one, names.get((one as Named).name)!])));
}

/** New names for the module-scope declarations that hide a built-in which a pass relies on. */
export function namesAside(module: Module, isReliedOn: (name: string) => boolean): Map<string, string> {
  const fresh = nameSupply(module);
  const hiding = module.declarations.flatMap((one) => ('name' in one && isReliedOn(one.name) ? one.name : []));
  return new Map(hiding.map((name) => [name, fresh(`${name}_own`)]));
}

/** Renames the locals and parameters that would hide one of `names`, so that a pass can use those anywhere. */
export function unshadow(module: Module, names: ReadonlySet<string>): Module {
  const fresh = nameSupply(module);
  const hiding = new Map<Node, string>();
  for (const fn of module.declarations) {
    if (fn.kind !== 'fn') continue;
    walk(fn, (node) => {
      const local = node.kind === 'variable' || node.kind === 'field' || node.kind === 'parameter';
      if (local && names.has(node.name)) hiding.set(node, fresh(node.name));
    });
  }
  return renameEach(module, hiding);
}
