// Which of two candidates is faster. Each sample of one is paired with a fresh sample of the other, and who goes first
// alternates, so that the machine's drift and the order cancel in their ratio.
import type { Policy } from '../tune/policy.ts';
import { medianInterval } from './interval.ts';
import type { Meter } from './meter.ts';
import { median, TIE_MARGIN } from './statistics.ts';

/** Of one candidate's time over another's. */
export interface Comparison {
  ratios: number[];
  /** Their median, and its interval. */
  ratio: number;
  low: number;
  high: number;
  /** Their median absolute deviation, over their median. */
  spread: number;
  noisy: boolean;
  /** A tie unless the whole interval is beyond the margin within which `assay run` also sees a tie. */
  verdict: 'faster' | 'slower' | 'tie';
  /** Set where one's best sample is `pruneRatio` times the other's usual one. That takes no statistics. */
  plainly: 'faster' | 'slower' | null;
  /** Each pair takes long. */
  slow: boolean;
}

/** A tie is settled once the interval lies this close to 1. */
const SETTLED_TIE = 1.05;

function comparisonOf(pairs: [number, number][], ours: Meter, theirs: Meter, policy: Policy): Comparison {
  const ratios = pairs.map(([a, b]) => a / b);
  const ratio = median(ratios);
  const spread = median(ratios.map((one) => Math.abs(one - ratio))) / ratio;
  const [ourNs, theirNs] = [median(pairs.map(([a]) => a)), median(pairs.map(([, b]) => b))];
  const [ourBlur, theirBlur] = [ours.blurNs / ourNs, theirs.blurNs / theirNs];
  const [least, most] = medianInterval(ratios, policy.confidence);
  const low = (least * Math.max(0, 1 - ourBlur)) / (1 + theirBlur);
  const high = (most * (1 + ourBlur)) / Math.max(0, 1 - theirBlur);
  const dwarfs = (one: Meter, other: Meter, otherNs: number): boolean =>
    one.fastestNs - one.blurNs > policy.pruneRatio * (otherNs + other.blurNs);
  const enough = ratios.length >= policy.minSamples;
  return {
    ...{ ratios, ratio, low, high, spread },
    noisy: spread > policy.maxNoise,
    verdict: enough && high < 1 / (1 + TIE_MARGIN) ? 'faster' : enough && low > 1 + TIE_MARGIN ? 'slower' : 'tie',
    plainly: dwarfs(ours, theirs, theirNs) ? 'slower' : dwarfs(theirs, ours, ourNs) ? 'faster' : null,
    slow: ours.slow || theirs.slow,
  };
}

/** Samples until `enough` says so, or `maxSamples`. Both meters are warm. */
export async function compare(
  ours: Meter,
  theirs: Meter,
  policy: Policy,
  enough: (soFar: Comparison) => boolean,
): Promise<Comparison> {
  const pairs: [number, number][] = [];
  for (;;) {
    const theirsFirst = pairs.length % 2 === 1 ? await theirs.sample() : null;
    pairs.push([await ours.sample(), theirsFirst ?? (await theirs.sample())]);
    const soFar = comparisonOf(pairs, ours, theirs, policy);
    if (enough(soFar) || pairs.length >= Math.max(policy.maxSamples, policy.minSamples)) return soFar;
  }
}

/** More samples would not change the verdict. */
export function isSettled({ verdict, low, high, ratios }: Comparison, policy: Policy): boolean {
  return verdict !== 'tie' || (ratios.length >= policy.minSamples && low > 1 / SETTLED_TIE && high < SETTLED_TIE);
}

/**
 * Faster by `factor`, and not by luck. A noisy lead must be twice its spread, or as much at its interval's worst end.
 * A slow pair that is plainly apart need not be sampled to the end.
 */
export function wins({ verdict, ratio, high, noisy, spread, plainly, slow }: Comparison, factor = 1): boolean {
  const shown = verdict === 'faster' && (!noisy || 1 / ratio >= 1 + 2 * spread || 1 / high >= 1 + spread);
  return (shown || (slow && plainly === 'faster')) && 1 / ratio >= factor;
}
