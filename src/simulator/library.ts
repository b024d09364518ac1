// The functions on numbers that generated code may call. It rounds or wraps what they give.
import { f16round } from '@petamoriken/float16';
import { fromHalf, toHalf } from '../tensor/half.ts';
import { BIT_FOLDS, exponentOf, FLOAT_FOLDS } from '../wgsl/sema/builtins.ts';
import { TEXEL_LIBRARY } from './texels.ts';

const word = new Uint32Array(1);
const float = new Float32Array(word.buffer);

function toBits(value: number): number {
  float[0] = value;
  return word[0]!;
}

function fromBits(bits: number): number {
  word[0] = bits;
  return float[0]!;
}

// Given one NaN, GPUs give the other operand.
const min = (a: number, b: number): number => (b < a || a !== a ? b : a);
const max = (a: number, b: number): number => (b > a || a !== a ? b : a);

/** The field at the top of a word, and how far it is from the bottom. WGSL cuts a field off at the word's end. */
function extracted(value: number, offset: number, count: number, shift: (top: number, by: number) => number): number {
  const bits = Math.min(count, 32 - Math.min(offset, 32));
  return bits === 0 ? 0 : shift(value << (32 - bits - offset), 32 - bits);
}

const unsignedShift = (top: number, by: number): number => top >>> by;
const signedShift = (top: number, by: number): number => top >> by;

export const LIBRARY = {
  ...FLOAT_FOLDS,
  ...BIT_FOLDS,
  ...TEXEL_LIBRARY,
  abs: Math.abs,
  sign: Math.sign,
  min,
  max,
  clamp: (x: number, low: number, high: number) => min(max(x, low), high),
  saturate: (x: number) => min(max(x, 0), 1),
  // A constant with a negative base has no value, and a kind GPU gives this one.
  pow: Math.pow,
  extractBits: (value: number, offset: number, count: number) => extracted(value, offset, count, unsignedShift),
  extractSignedBits: (value: number, offset: number, count: number) => extracted(value, offset, count, signedShift),
  exponentOf: (x: number) => (Number.isFinite(x) ? exponentOf(x) : 0),
  imul: Math.imul,
  fround: Math.fround,
  f16round,
  toBits,
  fromBits,
  toHalf,
  fromHalf,
};
