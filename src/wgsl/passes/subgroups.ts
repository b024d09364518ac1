import { SUBGROUPS } from '../analysis/collectives.ts';
import { freeUses } from '../sema/scope.ts';
import type { Directive, Module } from '../syntax/ast.ts';
import { nodesIn } from '../syntax/tree.ts';

const BUILT_IN_VALUE = /^(subgroup_(size|id|invocation_id)|num_subgroups)$/;

/** Adds `enable subgroups;` where the code calls a subgroup or quad function, or takes one of their built-in values. */
export function enableSubgroups(module: Module): Module {
  if (module.directives.some(({ keyword, words }) => keyword === 'enable' && words.includes('subgroups')))
    return module;
  const call = freeUses(module).find(({ name, position }) => position === 'callee' && SUBGROUPS.calls.test(name.name));
  const value = nodesIn(module, 'attribute').find(
    ({ name, args: [first] }) => name === 'builtin' && first?.kind === 'name' && BUILT_IN_VALUE.test(first.name),
  );
  const span = value?.span ?? call?.name.span;
  if (!span) return module;
  const directive: Directive = { kind: 'directive', keyword: 'enable', words: ['subgroups'], span };
  return { ...module, directives: [directive, ...module.directives] };
}
