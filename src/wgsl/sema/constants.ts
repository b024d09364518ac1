// WGSL's arithmetic on constants. Wherever the compiler would reject a constant expression, the result is FAULT.
import { f16round } from '@petamoriken/float16';
import { elementOf, isAbstract, isInteger, lengthOf, scalarOf, type Scalar, type Type } from './types.ts';

/** Integers are bigints. A vector, array or struct is a list, and a matrix is a list of columns. */
export type Atom = bigint | number | boolean;
export type Value = Atom | Value[];

export const FAULT = Symbol('fault');
/** Undefined where the value is not worked out. */
export type Folded<V extends Value = Value> = V | typeof FAULT | undefined;

export function wrap(value: bigint, scalar: Scalar): bigint {
  return scalar === 'u32' ? BigInt.asUintN(32, value) : BigInt.asIntN(scalar === 'i32' ? 32 : 64, value);
}

const exact = (value: bigint, scalar: Scalar): Folded<bigint> => (wrap(value, scalar) === value ? value : FAULT);

export function rounded(value: number, scalar: Scalar): Folded<number> {
  const near = scalar === 'f32' ? Math.fround(value) : scalar === 'f16' ? f16round(value) : value;
  return Number.isFinite(near) ? near : FAULT;
}

const LARGEST = { f16: 65504, f32: (2 - 2 ** -23) * 2 ** 127 };

/** The result of an operation on constants. WGSL lets it round either way, and Dawn rounds an f16 towards zero. */
export function resultIn(value: number, scalar: Scalar): number | typeof FAULT {
  if (scalar !== 'f16') return rounded(value, scalar)!;
  const single = Math.fround(value);
  if (!(Math.abs(single) <= LARGEST.f16)) return FAULT;
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(single))), -14) - 10);
  return Math.trunc(single / step) * step;
}

/** A number that is past the type's largest is not rounded down to it, as the result of an operation may be. */
const narrowed = (value: number, scalar: Scalar): Folded<number> =>
  scalar === 'f32' && Math.abs(value) > LARGEST.f32 ? FAULT : resultIn(value, scalar);

export function listOf(parts: Folded[]): Folded {
  if (parts.includes(FAULT)) return FAULT;
  return parts.includes(undefined) ? undefined : (parts as Value[]);
}

/** Applies `fold` to each component, spreading scalars over vectors. */
export function componentwise(values: Value[], fold: (...atoms: Atom[]) => Folded): Folded {
  const list = values.find((value) => Array.isArray(value));
  if (!list) return fold(...(values as Atom[]));
  if (values.some((value) => Array.isArray(value) && value.length !== list.length)) return undefined;
  const at = (i: number): Value[] => values.map((value) => (Array.isArray(value) ? value[i]! : value));
  return listOf(list.map((_, i) => componentwise(at(i), fold)));
}

export function convert(value: Value, from: Scalar, to: Scalar): Folded {
  return componentwise([value], (atom) => {
    if (to === 'bool') return Boolean(atom);
    if (!isInteger(to)) return narrowed(Number(atom), to);
    if (typeof atom !== 'number') return from === 'int' ? exact(BigInt(atom), to) : wrap(BigInt(atom), to);
    const end = to === 'u32' ? 2 ** 32 : 2 ** 31;
    // A float is clamped to the largest integer that both types can hold.
    const most = from === 'f32' ? end - end / 2 ** 24 : end - 1;
    return BigInt(Math.trunc(Math.min(Math.max(atom, to === 'u32' ? 0 : -end), most)));
  });
}

/** From an abstract type to one of the same shape. */
export function convertTo(value: Value, from: Type, to: Type): Folded {
  if (from.kind === 'struct' && to.kind === 'struct')
    return listOf((value as Value[]).map((part, i) => convertTo(part, from.members[i]!.type, to.members[i]!.type)));
  if (from.kind !== 'array' || !Array.isArray(value)) return convert(value, scalarOf(from)!, scalarOf(to)!);
  return listOf(value.map((part) => convertTo(part, from.element, elementOf(to))));
}

export function zeroOf(type: Type): Folded {
  if (type.kind === 'scalar') return convert(0n, 'int', type.scalar);
  if (type.kind === 'struct') return listOf(type.members.map((member) => zeroOf(member.type)));
  const length = lengthOf(type);
  return length && length > 0 ? listOf(Array<Folded>(length).fill(zeroOf(elementOf(type)))) : undefined;
}

export function literalValue(text: string): { scalar: Scalar; value: Folded<Atom> } {
  if (text === 'true' || text === 'false') return { scalar: 'bool', value: text === 'true' };
  const integer = /^(0x[\da-f]+|\d+)([iu]?)$/i.exec(text);
  if (integer) {
    const scalar = integer[2] ? (`${integer[2]}32` as Scalar) : 'int';
    return { scalar, value: integer[1]!.length > 40 ? FAULT : exact(BigInt(integer[1]!), scalar) };
  }
  const hex = /^0x([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+)([fh]?))?$/i.exec(text);
  const suffix = hex ? hex[4] : text.at(-1);
  const scalar = suffix === 'f' ? 'f32' : suffix === 'h' ? 'f16' : 'float';
  const value = hex
    ? parseInt(hex[1]! + hex[2]!, 16) * 2 ** (Number(hex[3] ?? 0) - 4 * hex[2]!.length)
    : parseFloat(text);
  const held = narrowed(value, scalar);
  // In hexadecimal, a float with a suffix must be exact.
  return { scalar, value: hex && suffix && held !== value ? FAULT : held };
}

export function foldUnary(op: string, atom: Atom, scalar: Scalar): Folded {
  if (typeof atom === 'boolean') return op === '!' ? !atom : undefined;
  if (typeof atom === 'number') return op === '-' ? -atom : undefined;
  return wrap(op === '-' ? -atom : ~atom, scalar);
}

/** Whether this right operand is an error whatever the left one is. */
export function rejectsRight(op: string, right: Atom, scalar: Scalar): boolean {
  if (op === '/' || op === '%') return right === 0n;
  return (op === '<<' || op === '>>') && !isAbstract(scalar) && Number(right) >= 32;
}

const COMPARE: Record<string, (a: Atom, b: Atom) => boolean> = {
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};

// JavaScript's operators agree with WGSL's on numbers and bigints alike.
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

export function foldBinary(op: string, a: Atom, b: Atom, scalar: Scalar): Folded {
  if (typeof a !== typeof b) return undefined;
  if (COMPARE[op]) return COMPARE[op](a, b);
  if (typeof a === 'boolean') return op[0] === '&' ? a && b : a || b;
  if (rejectsRight(op, b, scalar)) return FAULT;
  if (typeof a === 'bigint' && typeof b === 'bigint' && (op === '<<' || op === '>>')) {
    if (b < 0n) return undefined;
    const by = b < 64n ? b : 64n;
    return op === '>>' ? a >> by : exact(a << by, scalar);
  }
  if (op === '%' && typeof a === 'number' && typeof b === 'number') {
    // WGSL defines it by this formula, whose steps are rounded.
    const step = (x: number): number => (scalar === 'float' ? x : Math.fround(x));
    return resultIn(a - step(b * Math.trunc(step(a / b))), scalar);
  }
  const result = ARITHMETIC[op]?.(a as number, b as number) as number | bigint | undefined;
  if (typeof result !== 'bigint') return result === undefined ? undefined : resultIn(result, scalar);
  // The least integer has no remainder by -1, since it has no quotient.
  if (op === '%' && b === -1n && exact(-(a as bigint), scalar) === FAULT) return FAULT;
  return scalar === 'int' || op === '/' ? exact(result, scalar) : wrap(result, scalar);
}
