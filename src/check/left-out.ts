// Generated cases that say nothing of the kernel: they have no right answer, or nobody could run them in time.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import type { Verified } from '../verify/problem.ts';
import type { CheckedCase } from './case.ts';
import type { CaseSource, Sample } from './sample.ts';
import type { Scale } from './scales.ts';
import { isUniform, isWide } from './values.ts';

export interface LeftOut {
  reason: string;
  /** What did not end in time. */
  slow?: 'reference' | 'kernel';
}

/** The same code ran on a written case, so only a generated constant or size can cause these. */
const UNFIT = ['compile', 'binding', 'launch-limit', 'specialization-limit'];
/** Past this and every written case, a right kernel of quadratic work can outlast its limits. */
const FAR = 300;

/** Whether all that is wrong is at elements that should be NaN or an infinity, of a kind that no written case expects. */
export function failsOnlyWhereUndefined({ findings, views }: CheckedCase, { notFinite }: Scale): boolean {
  const isUndefined = (value = NaN): boolean => !Number.isFinite(value) && !notFinite.has(value);
  const errors = findings.filter(isError);
  return (
    errors.length > 0 &&
    errors.every(({ code }) => ['mismatch', 'property', 'layout-claim', 'undefined-value'].includes(code)) &&
    views.some(({ want }) => want?.some((value) => isUndefined(value))) &&
    views.every(({ want, status }) => status.every((wrong, i) => !wrong || isUndefined(want?.[i])))
  );
}

/** Whether some dim, or some whole param, is past `FAR` and every written value. */
export function isFar({ dims, params = new Map<string, number>() }: Sample, { written }: CaseSource): boolean {
  return [...dims, ...params].some(
    ([name, value]) => Math.abs(value) > FAR && written.every((one) => Math.abs(value) > one.values.get(name)!),
  );
}

/** Whether a reference that was stopped on `other` would be stopped on `sample` too. */
export function isNoEasier(sample: Sample, other: Sample): boolean {
  if (sample.model.kernel !== other.model.kernel) return false;
  if (isWide(other.pattern)) return isWide(sample.pattern);
  // Variants round a size each in their own way.
  return (
    other.large === true &&
    [...other.dims].every(([dim, value]) => sample.dims.get(dim)! >= (value > FAR ? 0.9 * value : 0))
  );
}

/** The error that kept a case from being built. */
export function unfitIn({ findings }: Verified): Diagnostic | undefined {
  const cause = findings.find(isError);
  return cause && UNFIT.includes(cause.code) ? cause : undefined;
}

/** Why a verdict does not count, if it does not. `far` is the sample's `isFar`. */
export function whyLeftOut(sample: Sample, verified: Verified, far: boolean): LeftOut | undefined {
  const { large, params, pattern } = sample;
  const wide = isWide(pattern);
  const cause = verified.findings.find(isError);
  // At such a size, a reference variant most likely has no answer because it took too long.
  if (cause?.code === 'reference') return { reason: cause.message, slow: far ? 'kernel' : undefined };
  if (cause?.code === 'loop-limit' && far && !wide)
    return { reason: 'The kernel takes too long at this size.', slow: 'kernel' };
  if (large && verified.findings[0]?.code === 'not-simulated')
    return { reason: 'The simulator takes too long at this size.', slow: 'kernel' };
  if (cause?.code === 'device-lost' && large) return { reason: cause.message, slow: 'kernel' };

  // Among many random values, some lie within an ULP of where a `floor` jumps. Other patterns go there on purpose.
  if (verified.onlyJumps && (large || isUniform(pattern)))
    return { reason: "The kernel differs only where a few ULP in an input would change the reference's answer." };
  const refusal = verified.verdict === 'skipped' ? verified.findings[0] : unfitIn(verified);
  if (!refusal || (!large && !params && !wide)) return undefined;
  return { reason: refusal.message };
}
