// The bits of the 16-bit floats. A bfloat16 is the upper half of an f32. For f16, a library rounds, but its `DataView`
// functions are too slow for a tensor. An exported page ships this.

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);
const QUIET_NAN = 0x7fc0;

/** The bits of the nearest bfloat16, with ties to even. */
export function toBf16(value: number): number {
  if (Number.isNaN(value)) return QUIET_NAN;
  single[0] = value;
  const upper = singleBits[0]! >>> 16;
  const lower = singleBits[0]! & 0xffff;
  if (lower !== 0x8000) return upper + Number(lower > 0x8000);
  // Rounding to f32 may have made a tie of what was none.
  const beyond = Math.abs(value) - Math.abs(single[0]);
  return upper + (beyond === 0 ? upper & 1 : Number(beyond > 0));
}

export function fromBf16(bits: number): number {
  singleBits[0] = bits << 16;
  return single[0]!;
}

/** `value` is an f16 already. A NaN keeps its payload, which marks an element as unwritten, here and in `fromHalf`. */
export function toHalf(value: number): number {
  single[0] = value;
  const bits = singleBits[0]!;
  const sign = (bits >>> 16) & 0x8000;
  if (Math.abs(value) < 2 ** -14) return sign | (Math.abs(value) * 2 ** 24);
  return sign | (((bits & 0x7fffffff) >>> 13) - ((Number.isFinite(value) ? 112 : 224) << 10));
}

export function fromHalf(bits: number): number {
  const size = bits & 0x7fff;
  if (size < 0x400) return (bits === size ? size : -size) * 2 ** -24;
  singleBits[0] = ((bits & 0x8000) << 16) | ((size << 13) + ((size >= 0x7c00 ? 224 : 112) << 23));
  return single[0]!;
}
