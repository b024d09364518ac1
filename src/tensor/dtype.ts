// The dtypes that run, as one table of descriptors. All else that depends on a dtype reads it from here.
import { f16round } from '@petamoriken/float16';
import { fromBf16, fromHalf, toBf16, toHalf } from './half.ts';
import type { Values } from './values.ts';

export type Dtype = 'F32' | 'F16' | 'BF16' | 'I32' | 'U32' | 'I8' | 'U8';

type ArrayClass =
  | Float32ArrayConstructor
  | Int32ArrayConstructor
  | Uint32ArrayConstructor
  | Int8ArrayConstructor
  | Uint8ArrayConstructor;

interface FloatFormat {
  leastNormal: number;
  leastSubnormal: number;
  /** The `r` of the default tolerance. */
  relative: number;
  /** Half an ULP of the arithmetic that a kernel does on it, and the most that an input is moved to stand for that. */
  roundoff: { unit: number; most: number };
}

interface Descriptor {
  bytes: 1 | 2 | 4;
  /** The type that WGSL computes with. */
  wgsl: 'f32' | 'f16' | 'i32' | 'u32';
  /** WGSL has no type of its size, so several lie in each `u32`. This unpacks the one at a bit's `offset`. */
  unpack?(word: string, offset: string): string;
  /** Null for an integer. */
  float: FloatFormat | null;
  /** The least and greatest finite value. */
  least: number;
  most: number;
  /** The nearest value to a number between those. */
  round(value: number): number;
  /** A typed array that holds each value exactly. */
  array: ArrayClass;
  /** For 16 bits, which that array does not store as a buffer does. */
  half?: { toBits(value: number): number; fromBits(bits: number): number };
  /** The range of default data, without its upper end. */
  usual: [lo: number, hi: number];
  /** Bits. For floats: a NaN that arithmetic does not make, then a very large and a very small number. */
  poisons: number[];
  /** Enough digits to tell any two values apart. */
  digits: number;
  /** NumPy's name for it. Null where NumPy has none. */
  npy: string | null;
}

const F32_ROUNDOFF = { unit: 2 ** -24, most: 2 ** -14 };

export const DTYPES: Record<Dtype, Descriptor> = {
  F32: {
    bytes: 4,
    wgsl: 'f32',
    float: { leastNormal: 2 ** -126, leastSubnormal: 2 ** -149, relative: 1e-4, roundoff: F32_ROUNDOFF },
    least: -3.4028234663852886e38,
    most: 3.4028234663852886e38,
    round: Math.fround,
    array: Float32Array,
    usual: [-1, 1],
    poisons: [0x7fcbad01, 0x7ecbad02, 0xfecbad03],
    digits: 9,
    npy: '<f4',
  },
  F16: {
    bytes: 2,
    wgsl: 'f16',
    float: {
      leastNormal: 2 ** -14,
      leastSubnormal: 2 ** -24,
      relative: 1e-2,
      // A long sum in f16 is imprecise, not merely rounded.
      roundoff: { unit: 2 ** -11, most: 2 ** -8 },
    },
    least: -65504,
    most: 65504,
    round: f16round,
    array: Float32Array,
    half: { toBits: (value) => toHalf(f16round(value)), fromBits: fromHalf },
    usual: [-1, 1],
    poisons: [0x7fad, 0x7bad, 0xfbad],
    digits: 5,
    npy: '<f2',
  },
  BF16: {
    bytes: 2,
    wgsl: 'f32',
    unpack: (word, offset) => `bitcast<f32>((${word} >> ${offset}) << 16u)`,
    float: { leastNormal: 2 ** -126, leastSubnormal: 2 ** -133, relative: 1e-2, roundoff: F32_ROUNDOFF },
    least: -fromBf16(0x7f7f),
    most: fromBf16(0x7f7f),
    round: (value) => fromBf16(toBf16(value)),
    array: Float32Array,
    half: { toBits: toBf16, fromBits: fromBf16 },
    usual: [-1, 1],
    poisons: [0x7fad, 0x7ead, 0xfead],
    digits: 4,
    npy: null,
  },
  I32: {
    bytes: 4,
    wgsl: 'i32',
    float: null,
    least: -0x80000000,
    most: 0x7fffffff,
    round: (value) => Math.round(value) | 0,
    array: Int32Array,
    usual: [0, 100],
    poisons: [0x8badf00d, 0x7badf00d],
    digits: 10,
    npy: '<i4',
  },
  U32: {
    bytes: 4,
    wgsl: 'u32',
    float: null,
    least: 0,
    most: 0xffffffff,
    round: (value) => Math.round(value) >>> 0,
    array: Uint32Array,
    usual: [0, 100],
    poisons: [0xfbadf00d, 0],
    digits: 10,
    npy: '<u4',
  },
  I8: {
    bytes: 1,
    wgsl: 'i32',
    unpack: (word, offset) => `(bitcast<i32>(${word} << (24u - ${offset})) >> 24u)`,
    float: null,
    least: -128,
    most: 127,
    round: (value) => Math.round(value) | 0,
    array: Int8Array,
    usual: [-128, 128],
    poisons: [0x8d, 0x72],
    digits: 3,
    npy: '|i1',
  },
  U8: {
    bytes: 1,
    wgsl: 'u32',
    unpack: (word, offset) => `((${word} >> ${offset}) & 255u)`,
    float: null,
    least: 0,
    most: 255,
    round: (value) => Math.round(value) >>> 0,
    array: Uint8Array,
    usual: [0, 256],
    poisons: [0xfb, 0],
    digits: 3,
    npy: '|u1',
  },
};

export function isDtype(name: string): name is Dtype {
  return Object.hasOwn(DTYPES, name);
}

/** The values as a buffer holds them, rounded as by `roundTo`. Those that already lie so are not copied. */
export function encode(dtype: Dtype, values: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const { half } = DTYPES[dtype];
  if (!half) {
    const { buffer, byteOffset, byteLength } = roundTo(dtype, values);
    return new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
  }
  const bits = new Uint16Array(values.length);
  for (let i = 0; i < bits.length; i++) bits[i] = half.toBits(values[i]!);
  return new Uint8Array(bits.buffer);
}

/** The whole elements in `bytes`, which may lie at any offset: a view of them, where one can be had. */
export function decode(dtype: Dtype, bytes: Uint8Array): Values {
  const { array, half, bytes: size } = DTYPES[dtype];
  const count = Math.floor(bytes.length / size);
  const { buffer, byteOffset } = bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes);
  if (!half) return new array(buffer as ArrayBuffer, byteOffset, count);
  const bits = new Uint16Array(buffer, byteOffset, count);
  const values = new array(count);
  for (let i = 0; i < count; i++) values[i] = half.fromBits(bits[i]!);
  return values;
}

/** Floats go to the nearest value of the dtype; integers truncate and wrap. */
export function roundTo(dtype: Dtype, values: ArrayLike<number>): Values {
  const { array, half, round } = DTYPES[dtype];
  if (!half) return values instanceof array ? values : new array(values);
  const rounded = new array(values.length);
  for (let i = 0; i < rounded.length; i++) rounded[i] = round(values[i]!);
  return rounded;
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** Numbers a dtype's values in order, with both zeros at 0. For a float that is its bits, less the sign. */
export function ordinal(dtype: Dtype, value: number): number {
  const { float, half } = DTYPES[dtype];
  if (!float) return value;
  single[0] = Math.abs(value);
  const steps = half ? half.toBits(Math.abs(value)) : singleBits[0]!;
  return value < 0 ? -steps : steps;
}

/** The inverse of `ordinal`. */
export function fromOrdinal(dtype: Dtype, steps: number): number {
  if (!DTYPES[dtype].float) return steps;
  return Math.sign(steps) * decode(dtype, encode('U32', [Math.abs(steps)]))[0]!;
}

/** Steps between two values of the dtype. NaN is no distance from NaN, and infinitely far from all else. */
export function ulpDistance(dtype: Dtype, a: number, b: number): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return Object.is(a, b) ? 0 : Infinity;
  return Math.abs(ordinal(dtype, a) - ordinal(dtype, b));
}

export function formatValue(value: number, dtype: Dtype): string {
  return String(Number(value.toPrecision(DTYPES[dtype].digits)));
}
