// Times several candidates and compares every two. First all are sampled in rounds, which gives their times; one leaves
// once its budget is spent, so a slow one cannot hold up the rest. Then the undecided pairs share a little more time.
import { comparisonOf, type Comparison, type Criteria } from './compare.ts';
import { sampleRound, type Sampler } from './sampler.ts';
import { isNoisy, summarize, type Timing } from './statistics.ts';

export interface Budget {
  /** For each candidate, whichever ends first. It gets `FEW_SAMPLES` regardless, unless they take `OVERRUN` times `ms`. */
  samples: number;
  ms: number;
  /** For all undecided pairs together. */
  decidingMs: number;
}

/** One candidate against another. */
export interface Paired {
  verdict: Comparison['verdict'];
  /** The median of the other's time over this one's, and its 95% interval; with few pairs, their whole range. */
  speedup: number;
  low: number;
  high: number;
  pairs: number;
  /** Either time, or their ratio, is too uncertain for `speedup` to be quoted. */
  noisy: boolean;
}

export interface ComparedTiming extends Timing {
  /** Its place among those that were timed together. */
  index: number;
  /** By the other's `index`. */
  against: Paired[];
}

const FEW_SAMPLES = 5;
const OVERRUN = 8;
export const CRITERIA: Criteria = {
  confidence: 0.95,
  minSamples: 7,
  maxSamples: 1000,
  maxNoise: Infinity,
  pruneRatio: 2,
};
/** Slow kernels get too few samples for an interval, so from `FEW_SAMPLES` on, a smaller gap counts as plain. */
const STEADY: Criteria = { ...CRITERIA, pruneRatio: 1.25 };
/** A speed-up whose interval spans this factor is noisy. */
const WIDEST = 2;

/** By candidate, its samples in the order of the rounds. The first round is a warm-up. */
type Series = Map<Sampler, number[]>;

/** A warm-up counts as a sample where every execution is over the budget: another would cost more than it tells. */
function warmUpsOf(samplers: Sampler[], budget: Budget): number {
  return samplers.some(({ fastestNs }) => fastestNs > budget.ms * 1e6) ? 0 : 1;
}

async function sampleAll(samplers: Sampler[], budget: Budget, onProgress: (fraction: number) => void): Promise<Series> {
  const series: Series = new Map(samplers.map((sampler) => [sampler, []]));
  const progressOf = (sampler: Sampler): number => {
    const samples = series.get(sampler)!.slice(warmUpsOf([sampler], budget));
    const spent = (samples.reduce((sum, ns) => sum + ns, 0) * sampler.batch) / 1e6 / budget.ms;
    const byTime = Math.max(Math.min(spent, samples.length / FEW_SAMPLES), spent / OVERRUN);
    return Math.min(1, Math.max(samples.length / budget.samples, byTime));
  };
  const report = (): void => onProgress(samplers.reduce((sum, one) => sum + progressOf(one), 0) / samplers.length);
  let due = samplers;
  for (let round = 0; due.length > 0; round++) {
    const samples = await sampleRound(due, round, report);
    due.forEach((sampler, i) => series.get(sampler)!.push(samples[i]!));
    due = due.filter((sampler) => progressOf(sampler) < 1);
  }
  return series;
}

class Pair {
  spentMs = 0;
  private comparison: Comparison;

  constructor(
    private readonly samplers: [ours: Sampler, theirs: Sampler],
    private readonly samples: number[][],
  ) {
    this.comparison = this.compare();
  }

  /** The least that one more round takes. */
  get roundMs(): number {
    return this.samplers.reduce((sum, { fastestNs, batch }) => sum + (fastestNs * batch) / 1e6, 0);
  }

  get verdict(): Comparison['verdict'] {
    const { verdict, plainly } = this.comparison;
    return verdict === 'undecided' ? (plainly ?? verdict) : verdict;
  }

  get open(): boolean {
    return this.verdict === 'undecided' && this.samples.length < CRITERIA.maxSamples;
  }

  async sample(): Promise<void> {
    const started = performance.now();
    this.samples.push(await sampleRound(this.samplers, this.samples.length));
    this.comparison = this.compare();
    this.spentMs += performance.now() - started;
  }

  /** Ours against theirs, and theirs against ours. */
  results(timings: Timing[]): [Paired, Paired] {
    const { verdict } = this;
    const { medianNs: ratio, lowNs: low, highNs: high, samples: pairs } = summarize(this.comparison.ratios);
    const noisy = high > WIDEST * low || timings.some((timing) => timing.coarse || isNoisy(timing));
    const opposite = verdict === 'faster' ? 'slower' : verdict === 'slower' ? 'faster' : verdict;
    return [
      { verdict, speedup: 1 / ratio, low: 1 / high, high: 1 / low, pairs, noisy },
      { verdict: opposite, speedup: ratio, low, high, pairs, noisy },
    ];
  }

  private compare(): Comparison {
    return comparisonOf(this.samples, ...this.samplers, this.samples.length < FEW_SAMPLES ? CRITERIA : STEADY);
  }
}

/** The next round goes to the pair that has had the least time, of those that have time left for a few more. */
async function decide(pairs: Pair[], ms: number, checkpoint: () => void): Promise<void> {
  const deadline = performance.now() + ms;
  for (;;) {
    const open = pairs.filter((pair) => pair.open && performance.now() + FEW_SAMPLES * pair.roundMs < deadline);
    const [next] = open.sort((a, b) => a.spentMs + a.roundMs - (b.spentMs + b.roundMs));
    if (!next) return;
    checkpoint();
    await next.sample();
  }
}

/** `onProgress` may throw to end it all. */
export async function timeInRounds(
  samplers: Sampler[],
  budget: Budget,
  onProgress: (fraction: number) => void,
): Promise<ComparedTiming[]> {
  const series = await sampleAll(samplers, budget, onProgress);
  // Later samples are of only some candidates, at other moments, so they would make the times incomparable.
  const timings = samplers.map((sampler, index): ComparedTiming => {
    const timing = sampler.timingOf(series.get(sampler)!.slice(warmUpsOf([sampler], budget)));
    return { ...timing, index, against: [] };
  });
  const pairs = samplers.flatMap((ours, i) =>
    samplers.slice(0, i).map((theirs, j) => {
      const others = series.get(theirs)!;
      const shared = series.get(ours)!.slice(0, others.length);
      const samples = shared.map((ns, round) => [ns, others[round]!]).slice(warmUpsOf([ours, theirs], budget));
      return { i, j, pair: new Pair([ours, theirs], samples) };
    }),
  );
  await decide(
    pairs.map(({ pair }) => pair),
    budget.decidingMs,
    () => onProgress(1),
  );
  for (const { i, j, pair } of pairs)
    [timings[i]!.against[j], timings[j]!.against[i]] = pair.results([timings[i]!, timings[j]!]);
  return timings;
}
