// What WGSL's built-in functions take and give, and their values on constants.
import { startOf } from '../../base/diagnostic.ts';
import { componentwise, FAULT, foldBinary, rounded, wrap, type Atom, type Folded, type Value } from './constants.ts';
import type { Scalar, Type } from './types.ts';
import { commonScalar, concrete, isAbstract, scalarOf, scalarType, UNKNOWN, withScalar } from './types.ts';

const vector = (size: number, scalar: Scalar): Type => ({ kind: 'vector', size, scalar });

const AS_IN_MATH =
  'acos acosh asin asinh atan atan2 atanh ceil cos cosh exp floor log log2 sin sinh sqrt tan tanh trunc';

const FLOAT_FOLDS: Record<string, (...args: number[]) => number> = {
  ...Object.fromEntries(AS_IN_MATH.split(' ').map((name) => [name, Math[name as 'sin']])),
  degrees: (x) => (x * 180) / Math.PI,
  exp2: (x) => 2 ** x,
  fma: (a, b, c) => a * b + c,
  fract: (x) => x - Math.floor(x),
  inverseSqrt: (x) => 1 / Math.sqrt(x),
  ldexp: (x, e) => x * 2 ** e,
  mix: (a, b, t) => a * (1 - t) + b * t,
  pow: (x, y) => (x < 0 || (x === 0 && y <= 0) ? NaN : x ** y),
  radians: (x) => (x * Math.PI) / 180,
  round: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  saturate: (x) => Math.min(Math.max(x, 0), 1),
  step: (edge, x) => (edge <= x ? 1 : 0),
};

const trailingZeros = (x: number): number => (x === 0 ? 32 : 31 - Math.clz32(x & -x));
const BIT_FOLDS: Record<string, (x: number) => number> = {
  countLeadingZeros: Math.clz32,
  countTrailingZeros: trailingZeros,
  countOneBits: (x) => (x >>> 0).toString(2).replaceAll('0', '').length,
  firstLeadingBit: (x) => 31 - Math.clz32(x < 0 ? ~x : x),
  firstTrailingBit: (x) => (x === 0 ? -1 : trailingZeros(x)),
  reverseBits: (x) => parseInt([...(x >>> 0).toString(2).padStart(32, '0')].reverse().join(''), 2),
};

const min = (a: Atom, b: Atom): Atom => (b < a ? b : a);
const max = (a: Atom, b: Atom): Atom => (b > a ? b : a);
const ANY_FOLDS: Record<string, (...args: Atom[]) => Atom> = {
  abs: (x) => (Number(x) < 0 ? -(x as number) : x),
  clamp: (x, low, high) => min(max(x, low), high),
  max,
  min,
  select: (no, yes, test) => (test ? yes : no),
  sign: (x) => (typeof x === 'bigint' ? BigInt(Math.sign(Number(x))) : Math.sign(Number(x))),
};

function foldComponent(name: string, args: Atom[], scalar: Scalar): Folded {
  if (Object.hasOwn(ANY_FOLDS, name))
    return args.length === ANY_FOLDS[name]!.length ? ANY_FOLDS[name]!(...args) : undefined;
  if (Object.hasOwn(BIT_FOLDS, name)) return wrap(BigInt(BIT_FOLDS[name]!(Number(args[0]))), scalar);
  return Object.hasOwn(FLOAT_FOLDS, name) ? rounded(FLOAT_FOLDS[name]!(...args.map(Number)), scalar) : undefined;
}

export function foldBuiltin(name: string, args: Value[], scalar: Scalar): Folded {
  const [a = [], b = []] = args.map((arg) => [arg].flat() as Atom[]);
  const length = (parts: Atom[]): number => Math.hypot(...parts.map(Number));
  switch (name) {
    case 'all':
      return a.every(Boolean);
    case 'any':
      return a.some(Boolean);
    case 'length':
      return rounded(length(a), scalar);
    case 'distance':
      return rounded(length(a.map((x, i) => Number(x) - Number(b[i]))), scalar);
    case 'normalize':
      return componentwise([a], (x) => rounded(Number(x) / length(a), scalar));
    case 'dot': {
      const products = componentwise([a, b], (x, y) => foldBinary('*', x, y, scalar));
      const add = (sum: Folded, x: Folded): Folded =>
        sum === FAULT ? sum : foldBinary('+', sum as Atom, x as Atom, scalar);
      return Array.isArray(products) ? (products as Folded[]).reduce(add) : products;
    }
    default:
      return componentwise(args, (...atoms) => foldComponent(name, atoms, scalar));
  }
}

const WORDS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };

/** Between the 32-bit scalars, which is all that is worked out. */
export function foldBitcast(value: Value, from: Scalar, to: Scalar): Folded {
  if (!Object.hasOwn(WORDS, from) || !Object.hasOwn(WORDS, to)) return undefined;
  return componentwise([value], (atom) => {
    const [word] = new WORDS[to as 'f32'](WORDS[from as 'f32'].of(Number(atom)).buffer);
    return to === 'f32' ? rounded(word!, to) : BigInt(word!);
  });
}

/** What the arguments from `first` on must meet when they are constant, whatever the others are. */
interface Constraint {
  first: number;
  meets: (...args: Atom[]) => boolean;
}

const MAX_EXPONENT: Partial<Record<Scalar, number>> = { f16: 16, f32: 128 };
const MAX_SUBGROUP_SIZE = 128;

export function constraintOf(name: string, scalar: Scalar | undefined): Constraint | undefined {
  if (name === 'clamp') return { first: 1, meets: (low, high) => low <= high };
  if (name === 'smoothstep') return { first: 0, meets: (low, high) => low !== high };
  if (name === 'ldexp' && scalar) return { first: 1, meets: (e) => Number(e) <= (MAX_EXPONENT[scalar] ?? Infinity) };
  if (name.startsWith('subgroupShuffle')) return { first: 1, meets: (lane) => Number(lane) < MAX_SUBGROUP_SIZE };
  if (name === 'quantizeToF16' || name === 'pack2x16float')
    return { first: 0, meets: (x) => rounded(Number(x), 'f16') !== FAULT };
  if (name !== 'extractBits' && name !== 'insertBits') return undefined;
  return { first: name === 'extractBits' ? 1 : 2, meets: (at, count) => Number(at) + Number(count) <= 32 };
}

const FLOATS_ONLY = /^(cross|determinant|distance|faceForward|length|normalize|reflect|refract|smoothstep|transpose)$/;
const CONCRETE_ONLY = /^(subgroup|quad|pack|unpack|dot4|quantizeToF16|(extract|insert)Bits)/;

/** How many leading arguments share a scalar, and the scalar of the rest. */
function sharing(name: string): [number, Scalar?] {
  if (name === 'select') return [2, 'bool'];
  if (name === 'ldexp') return [1, 'i32'];
  if (name === 'insertBits') return [2, 'u32'];
  return /^(extractBits|subgroupShuffle|subgroupBroadcast|quadBroadcast)/.test(name) ? [1, 'u32'] : [Infinity];
}

/** A result whose type WGSL gives no name. It never lies in shared memory, so its layout does not matter. */
function resultStruct(name: string, types: Record<string, Type>): Type {
  const members = Object.entries(types).map(([name, type]) => ({ name, type, span: startOf(''), offset: 0 }));
  return { kind: 'struct', name: `__${name}_result`, members, size: 4, align: 4 };
}

function resultOf(name: string, first: Type, scalar: Scalar): Type {
  if (/^(arrayLength|pack|dot4U8)/.test(name)) return scalarType('u32');
  if (/^(all|any|subgroup(All|Any|Elect))$/.test(name)) return scalarType('bool');
  if (/^(dot|length|distance|determinant)$/.test(name)) return scalarType(scalar);
  if (name === 'dot4I8Packed') return scalarType('i32');
  if (name === 'subgroupBallot' || name === 'unpack4xU8') return vector(4, 'u32');
  if (name.startsWith('unpack')) return vector(Number(name[6]), name === 'unpack4xI8' ? 'i32' : 'f32');
  if (name.startsWith('texture')) return UNKNOWN;
  if (name === 'atomicCompareExchangeWeak')
    return resultStruct(name, { old_value: scalarType(scalar), exchanged: scalarType('bool') });
  if (name === 'frexp' || name === 'modf') {
    // The value of a constant one is not worked out, and an abstract type must have a value.
    if (isAbstract(scalar)) return UNKNOWN;
    return resultStruct(name, {
      fract: first,
      ...(name === 'modf' ? { whole: first } : { exp: withScalar(first, 'i32') }),
    });
  }
  if (name === 'transpose' && first.kind === 'matrix') return { ...first, columns: first.rows, rows: first.columns };
  if (first.kind === 'pointer') return first.to.kind === 'atomic' ? scalarType(first.to.scalar) : first.to;
  return withScalar(first, scalar);
}

/** The scalar that each argument is converted to, and the result's type. */
export function overloadOf(name: string, args: Type[], constant: boolean): { takes: Scalar[]; gives: Type } {
  const [shared, rest] = sharing(name);
  const first = args[0] ?? UNKNOWN;
  let scalar = first.kind === 'pointer' ? scalarOf(first.to) : commonScalar(args.slice(0, shared));
  if (!scalar) return { takes: [], gives: first.kind === 'pointer' ? resultOf(name, first, 'u32') : UNKNOWN };
  if (scalar === 'int' && (Object.hasOwn(FLOAT_FOLDS, name) || FLOATS_ONLY.test(name))) scalar = 'float';
  if (scalar === 'int' && /^(unpack|dot4)/.test(name)) scalar = 'u32';
  if (!constant || Object.hasOwn(BIT_FOLDS, name) || CONCRETE_ONLY.test(name)) scalar = concrete(scalar);
  return { takes: args.map((_, i) => (i < shared ? scalar : rest!)), gives: resultOf(name, first, scalar) };
}
