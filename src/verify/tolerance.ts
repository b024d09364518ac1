// When an element is close enough.
import type { Variant } from '../contract/kernel.ts';
import { DTYPES, ulpDistance, type Dtype } from '../tensor/dtype.ts';

/** `leastRms` is by output: a generated case may cancel to nearly nothing, and is judged at the written ones' scale. */
export type Precision = Variant['precision'] & { leastRms?: Record<string, number> };

/** `|got - want| <= relative * |want| + ofRms * rms(want)`. A fixed absolute term would let zeros pass a softmax. */
export const DEFAULTS = { F32: { relative: 1e-3, ofRms: 1e-4 }, F16: { relative: 1e-2, ofRms: 1e-2 } };

export interface Tolerance {
  allows(got: number, want: number): boolean;
  /** Ranks wrong elements, by the measure that the bounds are in. */
  badness(got: number, want: number): number;
  /** For messages. */
  text: string;
  declared: boolean;
}

export function rms(values: Float64Array): number {
  let [sum, count] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    sum += values[i]! ** 2;
    count++;
  }
  return count === 0 ? 0 : Math.sqrt(sum / count);
}

/** NaN matches only NaN and an infinity only itself, whatever the bounds. */
function over(text: string, declared: boolean, within: Tolerance['allows'], measure: Tolerance['badness']): Tolerance {
  const finite = (got: number, want: number): boolean => Number.isFinite(got) && Number.isFinite(want);
  return {
    text,
    declared,
    allows: (got, want) => got === want || (finite(got, want) ? within(got, want) : Object.is(got, want)),
    badness: (got, want) => (finite(got, want) ? measure(got, want) : Infinity),
  };
}

export function toleranceFor(
  dtype: Dtype,
  { maxUlp, maxRelative, maxAbsolute }: Precision,
  wanted: Float64Array,
  leastRms = 0,
): Tolerance {
  const apart = (got: number, want: number): number => Math.abs(got - want);
  if (!DTYPES[dtype].float) return over('integers must match', false, () => false, apart);
  const bounds = Object.entries({ max_ulp: maxUlp, max_relative: maxRelative, max_absolute: maxAbsolute })
    .filter(([, bound]) => bound !== null)
    .map(([name, bound]) => `${name} ${bound}`);
  if (bounds.length === 0) {
    const { relative, ofRms } = DEFAULTS[dtype as keyof typeof DEFAULTS];
    const floor = ofRms * Math.max(rms(wanted), leastRms);
    const within = (got: number, want: number): boolean => apart(got, want) <= relative * Math.abs(want) + floor;
    return over('the default tolerance', false, within, apart);
  }
  const ulps = (got: number, want: number): number => ulpDistance(dtype, got, want);
  const within = (got: number, want: number): boolean =>
    (maxAbsolute !== null && apart(got, want) <= maxAbsolute) ||
    (maxRelative !== null && apart(got, want) <= maxRelative * Math.abs(want)) ||
    (maxUlp !== null && ulps(got, want) <= maxUlp);
  return over(bounds.join(' or '), true, within, maxAbsolute === null ? ulps : apart);
}
