// A bfloat16 is the upper half of an f32.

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
