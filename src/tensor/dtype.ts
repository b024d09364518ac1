import { f16round, getFloat16, setFloat16 } from '@petamoriken/float16';

/** The dtypes that run. */
export type Dtype = 'F32' | 'F16' | 'I32' | 'U32';

export const DTYPES: Record<Dtype, { bytes: number; wgsl: 'f32' | 'f16' | 'i32' | 'u32'; float: boolean }> = {
  F32: { bytes: 4, wgsl: 'f32', float: true },
  F16: { bytes: 2, wgsl: 'f16', float: true },
  I32: { bytes: 4, wgsl: 'i32', float: false },
  U32: { bytes: 4, wgsl: 'u32', float: false },
};

/** Each dtype's least and greatest finite value, and its nearest value to a number between them. */
export const FINITE: Record<Dtype, { least: number; most: number; round: (value: number) => number }> = {
  F32: { least: -3.4028234663852886e38, most: 3.4028234663852886e38, round: Math.fround },
  F16: { least: -65504, most: 65504, round: f16round },
  I32: { least: -0x80000000, most: 0x7fffffff, round: (value) => Math.round(value) | 0 },
  U32: { least: 0, most: 0xffffffff, round: (value) => Math.round(value) >>> 0 },
};

const ARRAYS = { F32: Float32Array, I32: Int32Array, U32: Uint32Array };

export function isDtype(name: string): name is Dtype {
  return Object.hasOwn(DTYPES, name);
}

/** The values as a buffer holds them, rounded as by `roundTo`. */
export function encode(dtype: Dtype, values: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  if (dtype !== 'F16') return new Uint8Array(new ARRAYS[dtype](values).buffer);
  const view = new DataView(new ArrayBuffer(2 * values.length));
  for (let i = 0; i < values.length; i++) setFloat16(view, 2 * i, values[i]!, true);
  return new Uint8Array(view.buffer);
}

/** The whole elements in `bytes`, which may lie at any offset. */
export function decode(dtype: Dtype, bytes: Uint8Array): Float64Array<ArrayBuffer> {
  const count = Math.floor(bytes.length / DTYPES[dtype].bytes);
  if (dtype !== 'F16') {
    const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
    return new Float64Array(new ARRAYS[dtype](aligned.buffer as ArrayBuffer, aligned.byteOffset, count));
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const values = new Float64Array(count);
  for (let i = 0; i < count; i++) values[i] = getFloat16(view, 2 * i, true);
  return values;
}

/** A copy: floats go to the nearest value of the dtype; integers truncate and wrap. */
export function roundTo(dtype: Dtype, values: Float64Array): Float64Array<ArrayBuffer> {
  return dtype === 'F16' ? values.map(f16round) : new Float64Array(new ARRAYS[dtype](values));
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);
const LEAST_NORMAL_F16 = 2 ** -14;
const INFINITE_F16 = 0x7c00;

/** Numbers a dtype's values in order, with both zeros at 0. For a float that is its bits, less the sign. */
export function ordinal(dtype: Dtype, value: number): number {
  if (dtype === 'I32' || dtype === 'U32') return value;
  const size = Math.abs(value);
  single[0] = size;
  let steps = singleBits[0]!;
  // An f16 is an f32 with 13 bits fewer and an exponent biased by 112 less.
  if (dtype === 'F16')
    steps = size < LEAST_NORMAL_F16 ? Math.round(size * 2 ** 24) : Math.min((steps >> 13) - (112 << 10), INFINITE_F16);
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

/** Enough digits to tell any two values of the dtype apart. */
const DIGITS = { F32: 9, F16: 5, I32: 10, U32: 10 };

export function formatValue(value: number, dtype: Dtype): string {
  return String(Number(value.toPrecision(DIGITS[dtype])));
}
