// What follows from a report's measurements: shares of the roofline, the self-test's outcome, and ratios between reports.
import { isNoisy } from '../timing/statistics.ts';
import type { BenchReport, Best, KnownRatio } from './report.ts';

/** Times within this factor of each other are a tie, as in a paired comparison. */
const CLOSE = 1.05;

export interface Roofline {
  /** The least time that the peaks allow, over the time that was taken. */
  share: number;
  bound: 'memory' | 'arithmetic';
}

/** Null without peaks or a cost, and where the time is that of the launch. */
export function rooflineOf(best: Best, peaks: BenchReport['peaks']): Roofline | null {
  if (!peaks || best.launchBound || best.flops + best.bytes === 0) return null;
  const arithmeticNs = best.flops / peaks.gflops;
  const memoryNs = best.bytes / peaks.gbps;
  const share = Math.max(arithmeticNs, memoryNs) / best.medianNs;
  return { share, bound: arithmeticNs > memoryNs ? 'arithmetic' : 'memory' };
}

export type Outcome = 'passed' | 'failed' | 'inconclusive';

/** A copy must be a tie. A multiple must be slower, by that multiple to within a tie. */
export function outcomeOf({ expected, ratio, low, high, verdict }: KnownRatio): Outcome {
  const wanted = expected === 1 ? 'tie' : 'slower';
  if (verdict !== wanted && verdict !== 'undecided') return 'failed';
  if (low > expected * CLOSE || high < expected / CLOSE) return 'failed';
  return verdict === wanted && ratio <= expected * CLOSE && ratio >= expected / CLOSE ? 'passed' : 'inconclusive';
}

/** The worst of its ratios' outcomes. Null where it did not run. */
export function selfTestOf({ selfTest }: BenchReport): Outcome | null {
  const outcomes = selfTest.map(outcomeOf);
  return (['failed', 'inconclusive', 'passed'] as const).find((outcome) => outcomes.includes(outcome)) ?? null;
}

/** Why two times have no ratio. */
export type Obstacle = 'a time is missing' | 'different problems' | 'different caches' | 'launch-bound' | 'too noisy';

/** `speedup` is the first's time over the second's. Unless they are `apart`, neither is shown to be faster. */
export type Compared = { speedup: number; apart: boolean } | { obstacle: Obstacle };

const isUncertain = (best: Best): boolean => best.coarse || isNoisy(best);

export function compareBest(first: Best | null | undefined, second: Best | null | undefined): Compared {
  if (!first || !second) return { obstacle: 'a time is missing' };
  if (first.problem !== second.problem || JSON.stringify(first.dims) !== JSON.stringify(second.dims))
    return { obstacle: 'different problems' };
  if (first.launchBound || second.launchBound) return { obstacle: 'launch-bound' };
  if (first.caches !== second.caches) return { obstacle: 'different caches' };
  if (isUncertain(first) || isUncertain(second)) return { obstacle: 'too noisy' };
  const apart = first.lowNs > CLOSE * second.highNs || second.lowNs > CLOSE * first.highNs;
  return { speedup: first.medianNs / second.medianNs, apart };
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
