// The built-in functions that rearrange bits: `bitcast`, and those that pack or unpack a word.
import { scalarOf, type Scalar, type Type } from '../../wgsl/sema/types.ts';
import type { Formula } from './arithmetic.ts';
import type { Operand } from './values.ts';

/** How one component of the result is made from the scalars of all the arguments. */
type Packing = (component: number, scalars: Operand[]) => { formula: Formula; operands: Operand[] };

/** One field of a word. */
interface Field {
  bits: number;
  signed: boolean;
  pack(value: string): string;
  unpack(field: string): string;
}

const same = (js: string): string => js;

function integers(bits: number, signed: boolean, pack = same): Field {
  return { bits, signed, pack, unpack: same };
}

function fractions(bits: number, signed: boolean): Field {
  const one = 2 ** (signed ? bits - 1 : bits) - 1;
  return {
    bits,
    signed,
    pack: (value) => `floor(0.5 + ${one} * clamp(${value}, ${signed ? -1 : 0}, 1))`,
    unpack: (field) => `max(${field} / ${one}, -1)`,
  };
}

const HALVES: Field = {
  bits: 16,
  signed: false,
  pack: (x) => `toHalf(f16round(${x}))`,
  unpack: (x) => `fromHalf(${x})`,
};
const FLOATS: Field = { bits: 32, signed: false, pack: (x) => `toBits(${x})`, unpack: (x) => `fromBits(${x})` };

const FIELDS = new Map<string, Field>([
  ['4x8snorm', fractions(8, true)],
  ['4x8unorm', fractions(8, false)],
  ['2x16snorm', fractions(16, true)],
  ['2x16unorm', fractions(16, false)],
  ['2x16float', HALVES],
  ['4xI8', integers(8, true)],
  ['4xU8', integers(8, false)],
  ['4xI8Clamp', integers(8, true, (x) => `clamp(${x}, -128, 127)`)],
  ['4xU8Clamp', integers(8, false, (x) => `min(${x}, 255)`)],
]);

const WORDS = integers(32, false);
const fieldOf = (scalar: Scalar | undefined): Field => (scalar === 'f16' ? HALVES : scalar === 'f32' ? FLOATS : WORDS);

function packed({ bits, pack }: Field, values: string[]): string {
  return values.map((value, i) => `(${pack(value)} & ${2 ** bits - 1}) << ${i * bits}`).join(' | ');
}

function unpacked({ bits, signed, unpack }: Field, word: string, at: number): string {
  return unpack(`((${word}) << ${32 - bits * (at + 1)} ${signed ? '>>' : '>>>'} ${32 - bits})`);
}

/** Each word of the result is a word of the argument, cut into other fields. */
function repacking(from: Field, to: Field): Packing {
  return (component, scalars) => {
    const word = Math.floor((component * to.bits) / 32);
    const count = 32 / from.bits;
    return {
      formula: (...values) => unpacked(to, packed(from, values), component % (32 / to.bits)),
      operands: scalars.slice(word * count, (word + 1) * count),
    };
  };
}

/** Undefined for any other function. `from` is the type of the first argument, and `to` of the result. */
export function packingOf(name: string, from: Type, to: Type): Packing | undefined {
  if (name === 'bitcast') {
    if (scalarOf(from) === scalarOf(to))
      return (component, scalars) => ({ formula: same, operands: [scalars[component]!] });
    return repacking(fieldOf(scalarOf(from)), fieldOf(scalarOf(to)));
  }
  if (name === 'dot4I8Packed' || name === 'dot4U8Packed') {
    const bytes = integers(8, name === 'dot4I8Packed');
    const formula: Formula = (a, b) =>
      [0, 1, 2, 3].map((i) => `${unpacked(bytes, a, i)} * ${unpacked(bytes, b, i)}`).join(' + ');
    return (_, operands) => ({ formula, operands });
  }
  const [, un, format = ''] = /^(un)?pack(\w+)$/.exec(name) ?? [];
  const field = FIELDS.get(format);
  return field && (un ? repacking(WORDS, field) : repacking(field, WORDS));
}
