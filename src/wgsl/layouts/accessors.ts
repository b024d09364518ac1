// `x_load(i, j)` is short for `layout_load(x, x_layout, i, j)`. It is written out before anything else, so that the
// other passes see which buffers the code uses.
import { bufferNamed, namesIn, type Environment } from '../environment.ts';
import { unshadow } from '../passes/rename.ts';
import { freeUses, nameSupply } from '../sema/scope.ts';
import type { Module, Name, Node } from '../syntax/ast.ts';
import { nameNode, rewrite } from '../syntax/tree.ts';
import { KEYWORDS, RESERVED } from '../syntax/words.ts';

/** Before a buffer's name, this means its layout. No name of the user's can hide it. */
export const LAYOUT_OF = '@';

const ACCESSOR = /^(.+)_(layout|load|store)$/;

function accessorsIn(module: Module, environment: Environment): Map<Node, { buffer: string; verb: string }> {
  const provided = namesIn(environment);
  return new Map(
    freeUses(module).flatMap(({ name, position }) => {
      const [, buffer = '', verb = ''] = ACCESSOR.exec(name.name) ?? [];
      const fits = verb === 'layout' ? position !== 'callee' && !provided.has(name.name) : position === 'callee';
      return fits && environment.layouts.has(buffer) ? [[name, { buffer, verb }] as const] : [];
    }),
  );
}

/** The new environment has a name for each buffer whose own WGSL does not allow, so `filter_load` needs no `bind`. */
export function expandAccessors(
  written: Module,
  environment: Environment,
): { module: Module; environment: Environment } {
  const found = new Set([...accessorsIn(written, environment).values()].map(({ buffer }) => buffer));
  if (found.size === 0) return { module: written, environment };
  // `let x = id.x;` must not come between `x_load` and its buffer.
  const module = unshadow(written, found);
  const accessors = accessorsIn(module, environment);
  const fresh = nameSupply(module);
  const banned = [...found].filter((name) => RESERVED.has(name) || KEYWORDS.has(name));
  const standIns = new Map(banned.map((name) => [name, fresh(`${name}_data`)]));
  const bound = new Map(environment.bound);
  const expanded = rewrite(module, (node, original) => {
    const { buffer, verb } = accessors.get(original.kind === 'call' ? original.callee : original) ?? {};
    if (buffer === undefined) return node;
    const named = (name: string): Name => nameNode(name, node.kind === 'call' ? node.callee.span : node.span);
    if (node.kind !== 'call') return verb === 'layout' ? named(LAYOUT_OF + buffer) : node;
    const array = standIns.get(buffer) ?? buffer;
    if (array !== buffer) bound.set(array, { buffer: bufferNamed(buffer, environment)!, span: node.span });
    return { ...node, callee: named(`layout_${verb}`), args: [named(array), named(LAYOUT_OF + buffer), ...node.args] };
  });
  return { module: expanded, environment: { ...environment, bound } };
}
