// `x_load(i, j)` is short for `layout_load(x, x_layout, i, j)`. It is written out before anything else, so that the
// other passes see which buffers the code uses.
import { freeUses } from '../meaning/scope.ts';
import { namesOnOffer, type Offer } from '../offer.ts';
import { unshadow } from '../passes/rename.ts';
import type { Module, Name, Node } from '../syntax/ast.ts';
import { nameNode } from '../syntax/build.ts';
import { rewrite } from '../syntax/tree.ts';

/** Before a buffer's name, this means its layout. No name of the user's can hide it. */
export const LAYOUT_OF = '@';

const ACCESSOR = /^(.+)_(layout|load|store)$/;

function accessorsIn(module: Module, offer: Offer): Map<Node, { buffer: string; verb: string }> {
  const offered = namesOnOffer(offer);
  return new Map(
    freeUses(module).flatMap(({ name, position }) => {
      const [, buffer = '', verb = ''] = ACCESSOR.exec(name.name) ?? [];
      const fits = verb === 'layout' ? position !== 'callee' && !offered.has(name.name) : position === 'callee';
      return fits && offer.layouts.has(buffer) ? [[name, { buffer, verb }] as const] : [];
    }),
  );
}

export function expandAccessors(written: Module, offer: Offer): Module {
  const found = [...accessorsIn(written, offer).values()];
  if (found.length === 0) return written;
  // `let x = id.x;` must not come between `x_load` and its buffer.
  const module = unshadow(written, new Set(found.map(({ buffer }) => buffer)));
  const accessors = accessorsIn(module, offer);
  return rewrite(module, (node, original) => {
    const { buffer, verb } = accessors.get(original.kind === 'call' ? original.callee : original) ?? {};
    if (buffer === undefined) return node;
    const named = (name: string): Name => nameNode(name, node.kind === 'call' ? node.callee.span : node.span);
    if (node.kind !== 'call') return verb === 'layout' ? named(LAYOUT_OF + buffer) : node;
    return { ...node, callee: named(`layout_${verb}`), args: [named(buffer), named(LAYOUT_OF + buffer), ...node.args] };
  });
}
