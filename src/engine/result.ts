import type { Subject, Verdict } from './types.ts';

/** Only such a result is timed, or can be the baseline. */
export function isRight(verdict: Verdict): boolean {
  return verdict === 'pass' || verdict === 'unverified';
}

export function keyOf({ kernel, variant, case: name, dtypes }: Subject): string {
  return JSON.stringify({ kernel, variant, case: name, dtypes } satisfies Subject);
}

export function subjectOf(key: string): Subject {
  return JSON.parse(key) as Subject;
}
