// When an element is close enough.
import type { Variant } from '../contract/kernel.ts';
import { DTYPES, ulpDistance, type Dtype } from '../tensor/dtype.ts';
import { TEXTURE_FORMATS, type TextureFormat } from '../tensor/texture.ts';
import type { Values } from '../tensor/values.ts';

/** `leastScale` is by output: a generated case may cancel to nearly nothing, and is compared at the written ones' scale. */
export type Precision = Variant['precision'] & {
  leastScale?: Record<string, number>;
  /** How far a sample of a texture may be off. The default tolerance adds it. */
  sampling?: number;
  /** The sum of the steps by which textures round between dispatches. It explains an error, and excuses none. */
  drift?: { absolute: number; relative: number };
};

/** A magnitude that is this many times the next one is a sentinel or a mask, and up to so many are set aside. */
const SENTINEL = { gap: 16, most: 3 };

export interface Tolerance {
  /** Only the default tolerance takes `slack`, which is what sensitivity.ts measures. */
  allows(got: number, want: number, slack?: number): boolean;
  /** Ranks wrong elements, by the measure that the bounds are in. */
  badness(got: number, want: number): number;
  /** It allows only equal values. */
  exact?: true;
  /** For messages. */
  text: string;
  /** Of the default tolerance, `|got - want| <= relative * |want| + floor + slack`. Null for any other. */
  terms: { relative: number; floor: number } | null;
}

/** The rms of the values of magnitude at most 1, less any sentinel: larger ones must not excuse an error in the rest. */
export function scaleOf(values: Values): number {
  const largestBelow = (limit: number): number => {
    let largest = 0;
    for (const value of values) if (Math.abs(value) < limit) largest = Math.max(largest, Math.abs(value));
    return largest;
  };
  let top = largestBelow(1 + Number.EPSILON);
  for (let dropped = 0; dropped < SENTINEL.most; dropped++) {
    const next = largestBelow(top);
    if (next === 0 || next * SENTINEL.gap > top) break;
    top = next;
  }
  let sum = 0;
  let count = 0;
  for (const value of values) {
    if (!(Math.abs(value) <= top)) continue;
    sum += value ** 2;
    count++;
  }
  return count === 0 ? 0 : Math.sqrt(sum / count);
}

const apart = (got: number, want: number): number => Math.abs(got - want);

/** In ULP, which for a texture are those of its format. */
export function stepsBetween(dtype: Dtype, texture: TextureFormat | undefined, got: number, want: number): number {
  const channel = texture && TEXTURE_FORMATS[texture].channel;
  if (channel?.normalized) return Math.round(apart(got, want) / channel.step.absolute);
  return ulpDistance(channel?.codec && dtype === 'F32' ? 'F16' : dtype, got, want);
}

export function toleranceFor(
  dtype: Dtype,
  { maxUlp, maxRelative, maxAbsolute, sampling = 0 }: Precision,
  wanted: Values,
  leastScale = 0,
  texture?: TextureFormat,
): Tolerance {
  const { float } = DTYPES[dtype];
  if (!float)
    return {
      text: 'integers must match',
      exact: true,
      terms: null,
      allows: (got, want) => got === want,
      badness: apart,
    };
  const { step, codec, normalized } = TEXTURE_FORMATS[texture ?? 'r32float'].channel;
  const { leastNormal, leastSubnormal } = codec && !normalized ? DTYPES.F16.float! : float;
  // Whatever the bounds, NaN matches only NaN, an infinity only itself, and a GPU may flush a subnormal to zero.
  const over = ({ allows, badness, ...rest }: Tolerance): Tolerance => ({
    ...rest,
    allows(got, want, slack) {
      if (got === want || (got === 0 && Math.abs(want) < leastNormal)) return true;
      return Number.isFinite(got - want) ? allows(got, want, slack) : Object.is(got, want);
    },
    badness: (got, want) => (Number.isFinite(got - want) ? badness(got, want) : Infinity),
  });
  const bounds = Object.entries({ max_ulp: maxUlp, max_relative: maxRelative, max_absolute: maxAbsolute })
    .filter(([, bound]) => bound !== null)
    .map(([name, bound]) => `${name} ${bound}`);
  if (bounds.length === 0) {
    // Among subnormals, one step is more than any relative bound.
    const floor = float.relative * Math.max(scaleOf(wanted), leastScale) + leastSubnormal + step.absolute + sampling;
    const relative = float.relative + step.relative;
    return over({
      text: 'the default tolerance',
      terms: { relative, floor },
      allows: (got, want, slack = 0) => apart(got, want) <= relative * Math.abs(want) + floor + slack,
      badness: apart,
    });
  }
  const ulps = (got: number, want: number): number => stepsBetween(dtype, texture, got, want);
  return over({
    text: bounds.join(' or '),
    terms: null,
    allows: (got, want) =>
      (maxAbsolute !== null && apart(got, want) <= maxAbsolute) ||
      (maxRelative !== null && apart(got, want) <= maxRelative * Math.abs(want)) ||
      (maxUlp !== null && ulps(got, want) <= maxUlp),
    badness: maxAbsolute === null ? ulps : apart,
  });
}
