// Where the contract and the WGSL fit together, but most likely not as their author thinks.
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { didYouMean } from '../base/suggest.ts';
import { bufferNamed, describeMatches, valueNamed, type Environment } from './environment.ts';
import { LAYOUT_OF } from './layouts/accessors.ts';
import { isWritable, variablesIn } from './sema/resources.ts';
import type { Module } from './syntax/ast.ts';
import { nodesIn } from './syntax/tree.ts';

/** A slip in `bind` would otherwise pass unseen, with the variable taking an operand by order. */
function unusedBinds(module: Module, environment: Environment): Diagnostic[] {
  const names = new Set(nodesIn(module, 'name', 'variable', 'field').map(({ name }) => name.replace(LAYOUT_OF, '')));
  return [...environment.bound, ...(environment.samplers ?? [])]
    .filter(([name]) => !names.has(name))
    .map(([name, { span }]) =>
      warning('binding', `\`${module.span.file}\` has nothing called \`${name}\`.${didYouMean(name, names)}`, span),
    );
}

/** A time would be credited to tune values that never ran. */
function hiddenValues({ declarations }: Module, environment: Environment): Diagnostic[] {
  return declarations.flatMap((one) => {
    if (one.kind !== 'variable' || one.keyword !== 'const') return [];
    const source = environment.bound.has(one.name) ? 'bind' : environment.tuned.includes(one.name) ? 'tune' : null;
    const message = `This keeps its own value, whatever \`${source}\` gives \`${one.name}\`. Remove it to use the contract's.`;
    return source ? warning('binding', message, one.span) : [];
  });
}

/** With the dims `M`, `N` and `K`, the members `m` and `k` take theirs, but `n` is the output's element count. */
function countForDim({ declarations }: Module, environment: Environment): Diagnostic[] {
  if (!environment.values.has('N') || environment.bound.has('n')) return [];
  const types = variablesIn(declarations, 'uniform').map(({ type }) => type?.name);
  const members = declarations.flatMap((one) => (one.kind === 'struct' && types.includes(one.name) ? one.members : []));
  const recased = members.some(
    ({ name }) => !valueNamed(name, environment) && environment.values.has(name.toUpperCase()),
  );
  const taker = members.find(({ name }) => name === 'n');
  const message = "This takes `n`, the first output's element count. If you mean `N`, add `bind: { n: N }`.";
  return taker && recased ? [warning('binding', message, taker.span)] : [];
}

/** As when a pasted shader declares its result first. */
function misordered(module: Module, matched: ReadonlyMap<string, number>, environment: Environment): Diagnostic[] {
  const odd = variablesIn(module.declarations, 'storage', 'handle').find((variable) => {
    const buffer = environment.buffers[matched.get(variable.name) ?? -1];
    const writes = isWritable(variable) || variable.type?.name.startsWith('texture_storage');
    return buffer?.writable && !writes && bufferNamed(variable.name, environment) === undefined;
  });
  if (!odd) return [];
  const message = `\`${odd.name}\` is read-only, yet takes an output by its place: ${describeMatches(matched, environment)}.`;
  return [warning('binding', `${message} Say which is which with \`bind\`.`, odd.span)];
}

/** `matched` tells which buffer each declared storage variable takes. */
export function warningsFor(
  module: Module,
  matched: ReadonlyMap<string, number>,
  environment: Environment,
): Diagnostic[] {
  return [
    ...unusedBinds(module, environment),
    ...hiddenValues(module, environment),
    ...countForDim(module, environment),
    ...misordered(module, matched, environment),
  ];
}
