// What an expression is while it is being compiled: scalars in JavaScript variables, or a place in memory.
import { openMemberOf, type Type } from '../../wgsl/sema/types.ts';
import type { Variable } from '../sites.ts';

/** One scalar: a JavaScript name or number for it, and one for its tag. A u32 is unsigned, and a bool is 0 or 1. */
export interface Operand {
  js: string;
  tag: string;
}

/** Of a type that holds no array, taken apart. A matrix goes column by column. */
export interface Scalars {
  kind: 'scalars';
  type: Type;
  parts: Operand[];
}

/** Where a variable lies. */
export interface Region {
  id: number;
  variable: Variable;
  /** An index into the Machine's memories. */
  memory: number;
  /** What holds the start of the running workgroup's or thread's share of that memory. */
  base: 'W' | 'P' | null;
  /** It holds a value and no variable, so nothing changes it while it is in use. */
  frozen: boolean;
}

/** A reference or a pointer, or a value that holds an array. */
export interface Place {
  kind: 'place';
  type: Type;
  region: Region;
  /** Bytes into the variable are `address` plus `offset`. Out of bounds, `address` is negative, and names a Stray. */
  address: Operand | null;
  offset: number;
  /** In a buffer view of no fixed size, the bytes into the variable at which that ends. */
  end?: Operand;
  /** The vector that it is one component of. */
  vector?: Type;
  /** For a swizzle, the components that it picks. `vector` is then the whole, which starts at this place. */
  lanes?: number[];
}

export type Value = Scalars | Place;

export function numberOperand(value: number): Operand {
  const text = Object.is(value, -0) ? '-0' : String(value);
  return { js: text.startsWith('-') ? `(${text})` : text, tag: '0' };
}

export const ZERO = numberOperand(0);

export const scalarsOf = (type: Type, parts: Operand[]): Scalars => ({ kind: 'scalars', type, parts });

export function startOfRegion(region: Region): Place {
  return { kind: 'place', type: region.variable.type, region, address: null, offset: 0 };
}

export function holdsArray(type: Type): boolean {
  return type.kind === 'struct' ? type.members.some((member) => holdsArray(member.type)) : type.kind === 'array';
}

/** The array that holds a storage variable's operand, where it has one, and where that starts. */
export function operandArrayOf(type: Type): { type: Type; offset: number } | undefined {
  return type.kind === 'array' ? { type, offset: 0 } : openMemberOf(type);
}
