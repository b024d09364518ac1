// The errors of a variant's results, summed up as they come.
import type { Variant } from '../contract/kernel.ts';
import { DTYPES } from '../tensor/dtype.ts';
import type { OutputView } from '../verify/compare.ts';
import { stepsBetween } from '../verify/tolerance.ts';
import type { PrecisionFigures, Witness } from './summary.ts';

const NAMES = ['max_ulp', 'max_relative', 'max_absolute'] as const;

/** Bucket k ends at 2 ** (k - 1), but for the first, which holds the exact. */
const bucketOf = (ulps: number): number => (ulps <= 1 ? ulps : 33 - Math.clz32(ulps - 1));
const endOf = (bucket: number): number => (bucket < 1 ? bucket : 2 ** (bucket - 1));

export class Errors {
  private readonly counts = new Array<number>(34).fill(0);
  private readonly worst: { worst: number; at: Witness }[] = [];

  add(views: OutputView[], at: Witness): void {
    for (const { dtype, texture, got, want, status } of views) {
      if (!want || !DTYPES[dtype].float) continue;
      let [ulps, relative, absolute] = [-1, -1, -1];
      for (let i = 0; i < got.length; i++) {
        const apart = Math.abs(got[i]! - want[i]!);
        if (status[i] === 2 || !Number.isFinite(apart)) continue;
        const steps = apart === 0 ? 0 : stepsBetween(dtype, texture, got[i]!, want[i]!);
        this.counts[bucketOf(steps)]!++;
        ulps = Math.max(ulps, steps);
        relative = Math.max(relative, want[i] === 0 ? 0 : apart / Math.abs(want[i]!));
        absolute = Math.max(absolute, apart);
      }
      [ulps, relative, absolute].forEach((worst, i) => {
        if (worst > (this.worst[i]?.worst ?? -1)) this.worst[i] = { worst, at };
      });
    }
  }

  figures({ maxUlp, maxRelative, maxAbsolute }: Variant['precision']): PrecisionFigures | null {
    if (this.worst.length === 0) return null;
    const declared = [maxUlp, maxRelative, maxAbsolute];
    const counts = this.counts.slice(0, this.counts.findLastIndex(Boolean) + 1);
    return {
      elements: counts.reduce((a, b) => a + b),
      measures: NAMES.map((name, i) => ({ name, declared: declared[i]!, ...this.worst[i]! })),
      histogram: counts.map((count, bucket) => ({ from: endOf(bucket - 1) + 1, to: endOf(bucket), count })),
    };
  }
}
