// Generics, `@unroll`, `@static if`, families and layouts, to plain WGSL. They are one pass because each can feed the
// others: a counter can be a generic argument, that a layout's extent, and that the bound of the next loop.
import type { Environment } from '../environment.ts';
import { ACCESS_BUILTINS } from '../layouts/access.ts';
import { LAYOUT_OF } from '../layouts/accessors.ts';
import { LAYOUT_TYPE } from '../layouts/layouts.ts';
import { MAKERS, USERS } from '../layouts/operations.ts';
import { pruneLayouts } from '../layouts/prune.ts';
import { rename, unshadow } from '../passes/rename.ts';
import { spaceOf } from '../sema/resources.ts';
import { freeUses, nameSupply } from '../sema/scope.ts';
import type { Declaration, Module, Node } from '../syntax/ast.ts';
import { attributeOf, holds, isFamilyIndex, isGeneric } from '../syntax/tree.ts';
import type { FunctionRequest, TypeRequest } from './request.ts';
import { rootsOf } from './roots.ts';
import { GenericModule } from './source.ts';
import { Worklist } from './worklist.ts';

const SCALARS = ['bool', 'i32', 'u32', 'f32', 'f16'];

function usesLayouts(module: Module): boolean {
  return freeUses(module).some(
    ({ name: { name } }) => name === LAYOUT_TYPE || name.startsWith(LAYOUT_OF) || MAKERS.has(name) || USERS.has(name),
  );
}

function isExtension(node: Node): boolean {
  return isGeneric(node) || isFamilyIndex(node) || (node.kind === 'attribute' && /^(static|unroll)$/.test(node.name));
}

/** A type argument is written into code that knows nothing of it, and a layout's code calls built-in functions. */
function withRoom(module: Module, layouts: boolean): Module {
  const fresh = nameSupply(module);
  const named = module.declarations.filter((one) => 'name' in one);
  // The contract knows entry points, buffers and overrides by their names.
  const isPrivate = (one: Declaration): boolean =>
    one.kind === 'fn'
      ? !attributeOf(one, 'compute')
      : one.kind !== 'variable' || one.keyword === 'const' || /^(private|workgroup)$/.test(spaceOf(one));
  const hiding = layouts ? named.filter((one) => ACCESS_BUILTINS.includes(one.name) && isPrivate(one)) : [];
  const renamed = rename(module, new Map(hiding.map(({ name }) => [name, fresh(`${name}_own`)])));
  return unshadow(renamed, new Set([...SCALARS, ...named.flatMap((one) => (one.kind === 'struct' ? one.name : []))]));
}

interface Specialized {
  module: Module;
  requests: TypeRequest[];
  functionRequests: FunctionRequest[];
  /** The names of the functions that stand for nothing in the user's text. */
  helpers: Set<string>;
}

export function specialize(written: Module, environment: Environment): Specialized {
  const layouts = usesLayouts(written);
  if (!layouts && !holds(written, isExtension))
    return { module: written, requests: [], functionRequests: [], helpers: new Set() };
  const source = new GenericModule(withRoom(written, layouts), environment);
  const work = new Worklist(source);
  for (const one of rootsOf(source)) work.plain(one);
  const declarations = work.finish();
  const { helpers } = work.output;
  const module = { ...written, declarations: [...declarations, ...helpers] };
  return {
    module: layouts ? pruneLayouts(module, work.holders, new Set(helpers)) : module,
    requests: work.requests.all,
    functionRequests: work.requests.functions,
    helpers: new Set(helpers.flatMap((one) => (one.kind === 'fn' ? one.name : []))),
  };
}
