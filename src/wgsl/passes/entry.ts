import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { didYouMean, listed } from '../../base/suggest.ts';
import { reachable } from '../sema/scope.ts';
import type { Fn, Module } from '../syntax/ast.ts';
import { attributeOf, isGeneric } from '../syntax/tree.ts';

function entryPoints(module: Module, stages: string[]): Fn[] {
  return module.declarations.filter(
    (one): one is Fn => one.kind === 'fn' && stages.some((stage) => attributeOf(one, stage)),
  );
}

/** The `@compute` function called `name`, or the only one. `at` is where the contract asks for it. */
export function findEntry(module: Module, name: string | null, at: Span): Fn {
  const { file } = module.span;
  const entries = entryPoints(module, ['compute']);
  const names = entries.map((entry) => entry.name);
  if (entries.length === 0) fail('compile', 'This file has no `@compute` function.', module.span);
  if (name === null && entries.length > 1) {
    fail('binding', `\`${file}\` has the entry points ${listed(names)}. Name one: \`${file}::${names[0]}\`.`, at);
  }
  const missing = (): string =>
    `\`${file}\` has no \`@compute\` function \`${name}\`, only ${listed(names)}.${didYouMean(name!, names)}`;
  return entries.find((entry) => name === null || entry.name === name) ?? fail('binding', missing(), at);
}

/**
 * Drops the other entry points and what they alone need, since they may use another variant's names. What nothing
 * uses stays, so that a mistake in a function shows before its first call is written.
 */
export function isolate(module: Module, entry: Fn): Module {
  const others = entryPoints(module, ['compute', 'vertex', 'fragment']).filter((other) => other !== entry);
  if (others.length === 0) return module;
  const theirs = reachable(module, others);
  const kept = reachable(module, [entry, ...module.declarations.filter((one) => !theirs.has(one) && !isGeneric(one))]);
  return { ...module, declarations: module.declarations.filter((one) => kept.has(one)) };
}
