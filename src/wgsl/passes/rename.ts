import { unwrap } from '../../base/outcome.ts';
import type { Shader } from '../lower.ts';
import { nameSupply, scopeOf } from '../sema/scope.ts';
import type { Module, Named, Node } from '../syntax/ast.ts';
import { parse } from '../syntax/parser.ts';
import { nodesIn, rewrite } from '../syntax/tree.ts';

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

/** The tree of a lowered shader, which must be valid, with nothing in it that hides a built-in which is relied on. */
export function reparse(shader: Shader, isReliedOn: (name: string) => boolean): { module: Module; entryPoint: string } {
  const parsed = unwrap(parse(shader.wgsl, shader.span.file));
  const names = namesAside(parsed, isReliedOn);
  return { module: rename(parsed, names), entryPoint: names.get(shader.entryPoint) ?? shader.entryPoint };
}

/** Renames the locals and parameters that would hide one of `names`, so that a pass can use those anywhere. */
export function unshadow(module: Module, names: ReadonlySet<string>): Module {
  const fresh = nameSupply(module);
  const functions = module.declarations.filter(({ kind }) => kind === 'fn');
  const locals = functions.flatMap((fn) => nodesIn(fn, 'variable', 'field', 'parameter'));
  return renameEach(module, new Map(locals.filter(({ name }) => names.has(name)).map((one) => [one, fresh(one.name)])));
}
