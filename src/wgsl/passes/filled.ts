// Which read-only storage variables take the contract's values, as a uniform does, and so no operand.
import { valueNamed, type Environment } from '../environment.ts';
import { isWritable } from '../sema/resources.ts';
import type { Type } from '../sema/types.ts';
import type { Variable } from '../syntax/ast.ts';
import { isPadding } from './values.ts';

export function hasFixedSize(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every((member) => hasFixedSize(member.type));
  return type.kind !== 'array' || type.count !== null;
}

/** The names that values would fill: its own, or a struct's members'. */
function takersOf(name: string, type: Type): string[] {
  if (type.kind !== 'struct') return [name];
  return type.members.flatMap((member) => (isPadding(member.name) ? [] : takersOf(member.name, member.type)));
}

/**
 * For a variable that no operand is named for. Members that merely share their names with values count only where the
 * operands are `scarce`, since a struct may well be an operand's type.
 */
export function takesValues(variable: Variable, type: Type, environment: Environment, scarce: boolean): boolean {
  if (isWritable(variable)) return false;
  const isBound = (name: string): boolean => environment.bound.has(name) && !!valueNamed(name, environment);
  if (isBound(variable.name)) return true;
  if (!hasFixedSize(type)) return false;
  const known = new Set([...environment.values.keys()].map((name) => name.toLowerCase()));
  const takers = takersOf(variable.name, type);
  const someBound = takers.some(isBound);
  const allKnown = takers.length > 0 && takers.every((name) => isBound(name) || known.has(name.toLowerCase()));
  return scarce ? someBound || allKnown : someBound && allKnown;
}
