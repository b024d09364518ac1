// Which of two candidates is faster. Each sample of one is paired with the other's from the same round, so that the
// machine's drift and the order cancel in their ratio.
import type { Sampler } from './sampler.ts';
import { roundsInAWait, sampleRounds } from './sampling.ts';
import { median, medianInterval, type Interval } from './statistics.ts';

/** What it takes to decide a comparison. */
export interface Criteria {
  confidence: number;
  /** In pairs. */
  minSamples: number;
  maxSamples: number;
  /** The `spread` above which a comparison is noisy. */
  maxNoise: number;
  /** See `Comparison.plainly`. */
  pruneRatio: number;
}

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
  /** Each but `undecided` is shown by the whole interval: see `APART` and `CLOSE`. */
  verdict: 'faster' | 'slower' | 'tie' | 'undecided';
  /** Set where one's best sample is `pruneRatio` times the other's usual one. That takes no statistics. */
  plainly: 'faster' | 'slower' | null;
  /** How often ours has been timed, warm-ups included. */
  readings: number;
  /** Each pair takes long. */
  slow: boolean;
}

/** A smaller ratio is no difference however steady the samples: where buffers happen to lie moves a time as much. */
const APART = 1.03;
/** The largest ratio of a tie. It is above `APART`, so that enough samples decide every comparison. */
const CLOSE = 1.05;
/** In place of a reading of 0, so that there is a ratio. */
const INSTANT_NS = 1e-6;

function verdictOf(intervalAt: (confidence: number) => Interval, confidence: number): Comparison['verdict'] {
  const [low, high] = intervalAt(confidence);
  if (high < 1 / APART) return 'faster';
  if (low > APART) return 'slower';
  // A tie can be false on only one side, so each side may have all the doubt ("two one-sided tests").
  const [least, most] = intervalAt(2 * confidence - 1);
  return least > 1 / CLOSE && most < CLOSE ? 'tie' : 'undecided';
}

/** Each of `pairs` holds a sample of ours, then one of theirs. */
export function comparisonOf(pairs: number[][], ours: Sampler, theirs: Sampler, criteria: Criteria): Comparison {
  const ourSamples = pairs.map(([ns]) => ns || INSTANT_NS);
  const theirSamples = pairs.map(([, ns]) => ns || INSTANT_NS);
  const ratios = ourSamples.map((ns, i) => ns / theirSamples[i]!);
  const ratio = median(ratios);
  const spread = median(ratios.map((one) => Math.abs(one - ratio))) / ratio;
  const ourNs = median(ourSamples);
  const theirNs = median(theirSamples);
  const ourBlur = ours.blurNs / ourNs;
  const theirBlur = theirs.blurNs / theirNs;
  const intervalAt = (confidence: number): Interval => {
    const [least, most] = medianInterval(ratios, confidence);
    return [(least * Math.max(0, 1 - ourBlur)) / (1 + theirBlur), (most * (1 + ourBlur)) / Math.max(0, 1 - theirBlur)];
  };
  const [low, high] = intervalAt(criteria.confidence);
  const dwarfs = (one: Sampler, other: Sampler, otherNs: number): boolean =>
    one.fastestNs - one.blurNs > criteria.pruneRatio * (otherNs + other.blurNs);
  return {
    ...{ ratios, ratio, low, high, spread },
    noisy: spread > criteria.maxNoise,
    verdict: ratios.length >= criteria.minSamples ? verdictOf(intervalAt, criteria.confidence) : 'undecided',
    plainly: dwarfs(ours, theirs, theirNs) ? 'slower' : dwarfs(theirs, ours, ourNs) ? 'faster' : null,
    readings: ours.readings,
    slow: ours.slow || theirs.slow,
  };
}

/** Samples until `enough` says so, or `maxSamples`. Both samplers are warm. */
export async function compare(
  ours: Sampler,
  theirs: Sampler,
  criteria: Criteria,
  enough: (soFar: Comparison) => boolean,
): Promise<Comparison> {
  const most = Math.max(criteria.maxSamples, criteria.minSamples);
  const pairs: number[][] = [];
  for (;;) {
    const count = Math.min(roundsInAWait([ours, theirs]), most - pairs.length);
    const [ourSamples, theirSamples] = await sampleRounds([ours, theirs], [count, count], pairs.length);
    pairs.push(...ourSamples!.map((ns, round) => [ns, theirSamples![round]!]));
    const soFar = comparisonOf(pairs, ours, theirs, criteria);
    if (enough(soFar) || pairs.length >= most) return soFar;
  }
}

/**
 * Faster by `factor`, and not by luck. A noisy lead must be twice its spread, or as much at its interval's worst end.
 * A slow pair that is plainly apart need not be sampled to the end.
 */
export function wins({ verdict, ratio, high, noisy, spread, plainly, slow }: Comparison, factor = 1): boolean {
  const shown = verdict === 'faster' && (!noisy || 1 / ratio >= 1 + 2 * spread || 1 / high >= 1 + spread);
  return (shown || (slow && plainly === 'faster')) && 1 / ratio >= factor;
}
