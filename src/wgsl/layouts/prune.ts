// A layout is a pure value: one that nothing uses leaves no code.
import { reachable, scopeOf } from '../sema/scope.ts';
import type { Declaration, Module, Named, Node, Variable } from '../syntax/ast.ts';
import { holds, rewrite, walk } from '../syntax/tree.ts';

/** `holders` are the variables that hold layouts, in the order of their making. */
export function pruneLayouts(module: Module, holders: Variable[], helpers: ReadonlySet<Node>): Module {
  const { targetOf, usesIn } = scopeOf(module);
  const uses = new Map<Named | undefined, number>();
  const count = (target: Named | undefined, by: number): void => void uses.set(target, (uses.get(target) ?? 0) + by);
  for (const { target } of [...usesIn.values()].flat()) count(target, 1);
  const acts = (node: Node): boolean => {
    if (node.kind !== 'call') return false;
    const callee = targetOf.get(node.callee);
    return callee
      ? callee.kind === 'fn' && !helpers.has(callee)
      : /^(atomic|workgroupUniformLoad)/.test(node.callee.name);
  };
  const dead = new Set<Node>();
  for (const holder of holders.toReversed()) {
    if (uses.get(holder) || holds(holder, acts)) continue;
    dead.add(holder);
    walk(holder, (node) => void (node.kind === 'name' && count(targetOf.get(node), -1)));
  }
  const swept =
    dead.size === 0
      ? module
      : rewrite(module, (node) =>
          node.kind === 'block' && node.body.some((one) => dead.has(one))
            ? { ...node, body: node.body.filter((one) => !dead.has(one)) }
            : node,
        );
  const kept = reachable(
    swept,
    swept.declarations.filter((one) => !helpers.has(one)),
  );
  const declarations: Declaration[] = swept.declarations.filter((one) => kept.has(one));
  return declarations.length === swept.declarations.length ? swept : { ...swept, declarations };
}
