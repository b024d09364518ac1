// The values of WGSL's built-in functions on constants.
import { f16round, getFloat16, setFloat16 } from '@petamoriken/float16';
import type { Atom, Folded, Value } from './constants.ts';
import { componentwise, FAULT, foldBinary, listOf, resultIn, rounded, wrap } from './constants.ts';
import { foldFormula, transpose } from './formulas.ts';
import { findOverload, type Overload } from './overloads.ts';
import { textureOverload } from './textures.ts';
import {
  concrete,
  converts,
  isInteger,
  scalarOf,
  sizeOf,
  UNKNOWN,
  withScalar,
  type Scalar,
  type Type,
} from './types.ts';

const AS_IN_MATH =
  'acos acosh asin asinh atan atan2 atanh ceil cos cosh exp floor log log2 sin sinh sqrt tan tanh trunc';

const saturate = (x: number): number => Math.min(Math.max(x, 0), 1);

export const FLOAT_FOLDS: Record<string, (...args: number[]) => number> = {
  ...Object.fromEntries(AS_IN_MATH.split(' ').map((name) => [name, Math[name as 'sin']])),
  degrees: (x) => (x * 180) / Math.PI,
  exp2: (x) => 2 ** x,
  fma: (a, b, c) => a * b + c,
  fract: (x) => x - Math.floor(x),
  inverseSqrt: (x) => 1 / Math.sqrt(x),
  ldexp: (x, e) => x * 2 ** e,
  mix: (a, b, t) => a * (1 - t) + b * t,
  pow: (x, y) => (x < 0 || (x === 0 && y <= 0) ? NaN : x ** y),
  quantizeToF16: f16round,
  radians: (x) => (x * Math.PI) / 180,
  round: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  saturate,
  smoothstep(low, high, x) {
    const t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
  },
  step: (edge, x) => (edge <= x ? 1 : 0),
};

const trailingZeros = (x: number): number => (x === 0 ? 32 : 31 - Math.clz32(x & -x));
export const BIT_FOLDS: Record<string, (...args: number[]) => number> = {
  countLeadingZeros: Math.clz32,
  countTrailingZeros: trailingZeros,
  countOneBits(x) {
    let count = 0;
    for (let rest = x | 0; rest !== 0; rest &= rest - 1) count++;
    return count;
  },
  insertBits(x, bits, at, count) {
    const mask = at < 32 ? (2 ** Math.min(count, 32) - 1) << at : 0;
    return (x & ~mask) | ((bits << at) & mask);
  },
  firstLeadingBit: (x) => 31 - Math.clz32(x < 0 ? ~x : x),
  firstTrailingBit: (x) => (x === 0 ? -1 : trailingZeros(x)),
  reverseBits(x) {
    let reversed = 0;
    for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((x >>> bit) & 1);
    return reversed;
  },
};

const min = (a: Atom, b: Atom): Atom => (b < a ? b : a);
const max = (a: Atom, b: Atom): Atom => (b > a ? b : a);
const ANY_FOLDS: Record<string, (...args: Atom[]) => Atom> = {
  clamp: (x, low, high) => min(max(x, low), high),
  max,
  min,
  select: (no, yes, test) => (test ? yes : no),
  sign: (x) => (typeof x === 'bigint' ? BigInt(Math.sign(Number(x))) : Math.sign(Number(x))),
};

function foldComponent(name: string, args: Atom[], scalar: Scalar): Folded {
  const numbers = args.map(Number);
  const x = args[0] as bigint;
  if (name === 'abs') return isInteger(scalar) ? wrap(x < 0n ? -x : x, scalar) : Math.abs(numbers[0]!);
  if (name === 'quantizeToF16') return resultIn(numbers[0]!, 'f16');
  if (name === 'extractBits')
    return BigInt[scalar === 'i32' ? 'asIntN' : 'asUintN'](numbers[2]!, x >> (args[1] as bigint));
  if (Object.hasOwn(ANY_FOLDS, name)) return ANY_FOLDS[name]!(...args);
  if (Object.hasOwn(BIT_FOLDS, name)) return wrap(BigInt(BIT_FOLDS[name]!(...numbers)), scalar);
  return Object.hasOwn(FLOAT_FOLDS, name) ? resultIn(FLOAT_FOLDS[name]!(...numbers), scalar) : undefined;
}

/** The exponent that brings `x` to between a half and 1. */
export function exponentOf(x: number): number {
  const near = x === 0 ? 0 : Math.round(Math.log2(Math.abs(x)));
  return Math.abs(x) >= 2 ** near ? near + 1 : near;
}

/** In two steps, since the power alone may overflow. */
const scaled = (x: number, exponent: number): number => x * 2 ** (exponent >> 1) * 2 ** (exponent - (exponent >> 1));

type Format = 'Int8' | 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float16' | 'Float32';
const bytesIn = (format: Format): number => Number(/\d+/.exec(format)![0]) / 8;

/** The same bytes, read in another format. */
function reread(parts: number[], from: Format, to: Format): number[] {
  const view = new DataView(new ArrayBuffer(parts.length * bytesIn(from)));
  parts.forEach((x, i) =>
    from === 'Float16' ? setFloat16(view, 2 * i, x, true) : view[`set${from}`](i * bytesIn(from), x, true),
  );
  return Array.from({ length: view.byteLength / bytesIn(to) }, (_, i) =>
    to === 'Float16' ? getFloat16(view, 2 * i, true) : view[`get${to}`](i * bytesIn(to), true),
  );
}

/** How each part is packed, and the number that stands for 1 in a fraction. */
const PACKINGS: Record<string, [Format, number?]> = {
  '4x8snorm': ['Int8', 127],
  '4x8unorm': ['Uint8', 255],
  '2x16snorm': ['Int16', 32767],
  '2x16unorm': ['Uint16', 65535],
  '2x16float': ['Float16'],
  '4xI8': ['Int8'],
  '4xU8': ['Uint8'],
};

function foldPacking(name: string, parts: number[]): Folded {
  const [format, one] = PACKINGS[name.replace(/^(un)?pack|Clamp$/g, '')]!;
  const signed = format.startsWith('Int');
  const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, signed ? low : 0), high);
  if (name.startsWith('un')) {
    const read = reread(parts, 'Uint32', format);
    if (!one && format !== 'Float16') return read.map(BigInt);
    return listOf(read.map((x) => rounded(one ? Math.max(x / one, -1) : x, 'f32')));
  }
  const packed = parts.map((x) => {
    if (one) return Math.floor(Math.fround(0.5 + Math.fround(one * clamp(x, -1, 1))));
    if (format === 'Float16') return resultIn(x, 'f16') as number;
    return name.endsWith('Clamp') ? clamp(x, -128, signed ? 127 : 255) : x;
  });
  return BigInt(reread(packed, format, 'Uint32')[0]!);
}

/** The arguments must fit one of its overloads, whose first takes a `scalar`. */
export function foldBuiltin(name: string, args: Value[], scalar: Scalar): Folded {
  const [a = [], b = []] = args.map((arg) => [arg].flat() as number[]);
  const each = (fold: (x: number) => Atom): Folded => componentwise(args, (x) => fold(x as number));
  if (/^(un)?pack/.test(name)) return foldPacking(name, a.map(Number));
  switch (name) {
    case 'all':
      return a.every(Boolean);
    case 'any':
      return a.some(Boolean);
    case 'transpose':
      return transpose(args[0] as number[][]);
    case 'modf':
      return listOf([each((x) => x - Math.trunc(x)), each(Math.trunc)]);
    case 'frexp':
      return listOf([each((x) => scaled(x, -exponentOf(x))), each((x) => BigInt(exponentOf(x)))]);
    case 'dot4I8Packed':
    case 'dot4U8Packed': {
      const bytes = (word: number[]): number[] =>
        reread(word.map(Number), 'Uint32', name[4] === 'I' ? 'Int8' : 'Uint8');
      return BigInt(bytes(a).reduce((sum, x, i) => sum + x * bytes(b)[i]!, 0));
    }
    case 'dot': {
      const products = componentwise([a, b], (x, y) => foldBinary('*', x, y, scalar));
      const add = (sum: Folded, x: Folded): Folded =>
        sum === FAULT ? sum : foldBinary('+', sum as Atom, x as Atom, scalar);
      return Array.isArray(products) ? (products as Folded[]).reduce(add) : products;
    }
    default:
      return foldFormula(name, args, scalar) ?? componentwise(args, (...atoms) => foldComponent(name, atoms, scalar));
  }
}

const FORMATS: Partial<Record<Scalar, Format>> = { f16: 'Float16', f32: 'Float32', i32: 'Int32', u32: 'Uint32' };

/** The scalar that the argument of a `bitcast` is read as, if one fits. An abstract one has a choice. */
export function bitcastSource(from: Type, to: Type): Scalar | undefined {
  const isNumeric = (type: Type): boolean =>
    (type.kind === 'scalar' || type.kind === 'vector') && type.scalar !== 'bool';
  if (!isNumeric(from) || !isNumeric(to)) return undefined;
  const options: Scalar[] = [concrete(scalarOf(from)!), 'f16'];
  return options.find((one) => converts(scalarOf(from)!, one) && sizeOf(withScalar(from, one)) === sizeOf(to));
}

export function foldBitcast(value: Value, from: Scalar, to: Scalar): Folded {
  if (!FORMATS[from] || !FORMATS[to]) return undefined;
  const read = reread([value].flat().map(Number), FORMATS[from]!, FORMATS[to]!);
  const parts = read.map((x) => (isInteger(to) ? BigInt(x) : rounded(x, to)));
  return parts.length > 1 ? listOf(parts) : parts[0];
}

/** Where no overload takes these arguments, nothing is converted and the result is unknown. */
export function overloadOf(name: string, args: Type[], constant: boolean): Overload {
  return findOverload(name, args, constant) ?? textureOverload(name, args) ?? { takes: [], gives: UNKNOWN };
}

/** What the arguments from `first` on must meet when they are constant, whatever the others are. */
interface Constraint {
  first: number;
  meets: (...args: Atom[]) => boolean;
  /** The same in words. */
  needs: string;
}

const MAX_EXPONENT: Partial<Record<Scalar, number>> = { f16: 16, f32: 128, float: 1024 };
const MAX_SUBGROUP_SIZE = 128;

export function constraintOf(name: string, scalar: Scalar | undefined): Constraint | undefined {
  const below = (end: number): Constraint => ({
    first: 1,
    meets: (lane) => Number(lane) >= 0 && Number(lane) < end,
    needs: `a second argument from 0 to ${end - 1}`,
  });
  if (name === 'clamp')
    return { first: 1, meets: (low, high) => low <= high, needs: 'a low bound that is at most its high bound' };
  if (name === 'smoothstep') return { first: 0, meets: (low, high) => low !== high, needs: 'two different edges' };
  const most = name === 'ldexp' && scalar && MAX_EXPONENT[scalar];
  if (most) return { first: 1, meets: (e) => Number(e) <= most, needs: `an exponent of at most ${most}` };
  if (name.startsWith('subgroupShuffle') || name === 'subgroupBroadcast') return below(MAX_SUBGROUP_SIZE);
  if (name === 'quadBroadcast') return below(4);
  if (name === 'quantizeToF16' || name === 'pack2x16float')
    return { first: 0, meets: (x) => resultIn(Number(x), 'f16') !== FAULT, needs: 'values that an f16 can hold' };
  if (name !== 'extractBits' && name !== 'insertBits') return undefined;
  return {
    first: name === 'extractBits' ? 1 : 2,
    meets: (at, count) => Number(at) + Number(count) <= 32,
    needs: 'an offset and a count that add up to at most 32',
  };
}
