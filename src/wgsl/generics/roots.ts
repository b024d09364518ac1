// Where specialization starts.
import { fail } from '../../base/outcome.ts';
import { LAYOUT_TYPE } from '../layouts/layouts.ts';
import { reachable, scopeOf } from '../sema/scope.ts';
import type { Declaration, Module, Node } from '../syntax/ast.ts';
import { attributeOf, isGeneric } from '../syntax/tree.ts';
import type { GenericModule } from './source.ts';

/** The compiler never sees a generic under its own name, and so cannot say this. */
function checkNames({ declarations }: Module): void {
  const seen = new Map<string, Declaration>();
  for (const one of declarations) {
    if (!('name' in one)) continue;
    const first = seen.get(one.name)?.span;
    if (first) fail('compile', `\`${one.name}\` is declared already, at ${first.file}:${first.line}.`, one.span);
    seen.set(one.name, one);
  }
}

/** The generic declarations, and all that need one. */
function needingGenerics(module: Module): Set<Node> {
  const users = new Map<Node | undefined, Declaration[]>();
  for (const [user, uses] of scopeOf(module).usesIn) {
    for (const { target } of uses) (users.get(target) ?? users.set(target, []).get(target)!).push(user);
  }
  const found = new Set<Node>(module.declarations.filter(isGeneric));
  for (const one of found) for (const user of users.get(one) ?? []) found.add(user);
  return found;
}

/**
 * What the entry point names is copied once a branch that is taken asks for it. Plain code that it never names stays, so
 * that its mistakes show, unless it would ask for a specialization that nothing needs.
 */
export function rootsOf(source: GenericModule): Declaration[] {
  const { module } = source;
  checkNames(module);
  const waits = (one: Declaration): boolean =>
    isGeneric(one) || (one.kind === 'fn' && one.params.some(({ type }) => source.isWord(type, LAYOUT_TYPE)));
  const starts = module.declarations.filter(
    (one) => one.kind === 'const_assert' || (one.kind === 'fn' && attributeOf(one, 'compute')),
  );
  const odd = starts.find(waits);
  if (odd)
    fail(
      'compile',
      'An entry point takes no generic parameter or layout. Use `tune` or `bind` for its constants.',
      odd.span,
    );
  const [named, needing] = [reachable(module, starts), needingGenerics(module)];
  return [...starts, ...module.declarations.filter((one) => !waits(one) && !named.has(one) && !needing.has(one))];
}
