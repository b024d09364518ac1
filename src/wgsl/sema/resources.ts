// Module-scope variables, and where the pipeline binds them.
import type { Declaration, Module, Variable } from '../syntax/ast.ts';
import { attributeOf } from '../syntax/tree.ts';
import type { Semantics } from './semantics.ts';

export interface Slot {
  group: number;
  binding: number;
}

function templateWord(variable: Variable, at: number): string | undefined {
  const word = variable.template[at];
  return word?.kind === 'name' ? word.name : undefined;
}

/** A texture or a sampler has no address space written: it is a `handle`. */
export const spaceOf = (variable: Variable): string => templateWord(variable, 0) ?? 'handle';
export const isWritable = (variable: Variable): boolean => templateWord(variable, 1) === 'read_write';

export function variablesIn(declarations: Iterable<Declaration>, ...spaces: string[]): Variable[] {
  return [...declarations].filter(
    (one): one is Variable => one.kind === 'variable' && one.keyword === 'var' && spaces.includes(spaceOf(one)),
  );
}

export function slotOf(variable: Variable, semantics: Semantics): Slot | undefined {
  const [group, binding] = ['group', 'binding'].map((name) => semantics.integer(attributeOf(variable, name)?.args[0]));
  return group === undefined || binding === undefined ? undefined : { group, binding };
}

/** Hands out the binding numbers of group 0 that the module leaves free. */
export function slotSupply(module: Module, semantics: Semantics): () => Slot {
  const slots = module.declarations.map((one) => (one.kind === 'variable' ? slotOf(one, semantics) : undefined));
  const taken = new Set(slots.filter((slot) => slot?.group === 0).map((slot) => slot!.binding));
  let next = 0;
  return () => {
    while (taken.has(next)) next++;
    return { group: 0, binding: next++ };
  };
}
