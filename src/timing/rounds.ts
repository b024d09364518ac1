// Times several candidates and compares every two. First all are sampled in rounds, which gives their times; one leaves
// once its budget is spent, so a slow one cannot hold up the rest. Then the undecided pairs share a little more time.
import { comparisonOf, type Comparison, type Criteria } from './compare.ts';
import type { Sampler } from './sampler.ts';
import { calibrate, LONGEST_WAIT_NS, roundNsOf, sampleRounds, worthOfWaitNs, type Checkpoint } from './sampling.ts';
import { isNoisy, summarize, type Timing } from './statistics.ts';

export interface Budget {
  /**
   * For each candidate, whichever ends first: `ms` is its share of the wall time. It gets `FEW_SAMPLES` regardless, unless
   * they take `OVERRUN` times `ms`.
   */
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

/** The work that one wait may bring while the candidates are sampled, if half their budget is less. */
const SAMPLING_WAIT_MS = 250;
/** And while they are compared, unless waits are so slow that more is worth it. */
const DECIDING_WAIT_MS = 100;

/** A candidate's samples in the order of the rounds. The first is its warm-up. */
class Series {
  readonly samples: number[];
  readonly warmUps: number;
  spentMs: number;

  constructor(
    readonly sampler: Sampler,
    private readonly budget: Budget,
  ) {
    this.samples = [sampler.usualNs];
    // It counts as a sample where an execution is over the budget: another would cost more than it tells.
    this.warmUps = sampler.usualNs > budget.ms * 1e6 ? 0 : 1;
    this.spentMs = this.warmUps === 0 ? this.sampleMs : 0;
  }

  get sampleMs(): number {
    return this.sampler.sampleNs / 1e6;
  }

  get taken(): number {
    return this.samples.length - this.warmUps;
  }

  /** How many more samples its budget allows. */
  get left(): number {
    const { budget, taken } = this;
    const within = (ms: number): number => (this.spentMs < ms ? Math.ceil((ms - this.spentMs) / this.sampleMs) : 0);
    const few = Math.min(FEW_SAMPLES - taken, within(OVERRUN * budget.ms));
    return Math.min(budget.samples - taken, Math.max(within(budget.ms), few));
  }
}

/** The most rounds that fit in `ms`, and at least one. */
function roundsWithin(due: Series[], ms: number): number {
  const most = Math.max(...due.map(({ left }) => left));
  const msOf = (rounds: number): number => due.reduce((sum, one) => sum + Math.min(rounds, one.left) * one.sampleMs, 0);
  let rounds = 1;
  while (rounds < most && msOf(rounds + 1) <= ms) rounds++;
  return rounds;
}

async function sampleAll(all: Series[], budget: Budget, onProgress: (fraction: number) => void): Promise<void> {
  let due = all.filter(({ left }) => left > 0);
  const doneOf = (one: Series): number => (due.includes(one) ? one.taken / (one.taken + one.left) : 1);
  const report = (): void => onProgress(all.reduce((sum, one) => sum + doneOf(one), 0) / all.length);
  const waitMs = Math.min(LONGEST_WAIT_NS / 1e6, Math.max(SAMPLING_WAIT_MS, (budget.ms * all.length) / 2));
  for (let round = 1; due.length > 0;) {
    const rounds = roundsWithin(due, waitMs);
    const counts = due.map(({ left }) => Math.min(rounds, left));
    const started = performance.now();
    const samplers = due.map(({ sampler }) => sampler);
    const taken = await sampleRounds(samplers, counts, round, report);
    const wallMs = performance.now() - started;
    const shares = due.map(({ sampleMs }, i) => counts[i]! * sampleMs);
    const whole = shares.reduce((sum, share) => sum + share);
    due.forEach((one, i) => {
      one.samples.push(...taken[i]!);
      one.spentMs += (wallMs * shares[i]!) / whole || 0;
    });
    // One that has missed a round stays out, or its later samples would be paired with the others' earlier ones.
    due = due.filter(({ left }, i) => left > 0 && counts[i] === rounds);
    round += rounds;
  }
}

class Pair {
  spentMs = 0;
  private comparison: Comparison;

  constructor(
    readonly samplers: [ours: Sampler, theirs: Sampler],
    private readonly samples: number[][],
  ) {
    this.comparison = this.compare();
  }

  get verdict(): Comparison['verdict'] {
    const { verdict, plainly } = this.comparison;
    return verdict === 'undecided' ? (plainly ?? verdict) : verdict;
  }

  /** How many more pairs of samples it may need. */
  get room(): number {
    return this.verdict === 'undecided' ? CRITERIA.maxSamples - this.samples.length : 0;
  }

  add(ours: number[], theirs: number[]): void {
    this.samples.push(...ours.slice(0, this.room).map((ns, round) => [ns, theirs[round]!]));
    this.comparison = this.compare();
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

/** Each wait is for the pairs that have had the least time, and for as many of them as have time left for a few rounds. */
async function decide(pairs: Pair[], ms: number, checkpoint: Checkpoint): Promise<void> {
  const deadline = performance.now() + ms;
  const roundMs = (samplers: Sampler[]): number => roundNsOf(samplers) / 1e6;
  const priorityOf = ({ spentMs, samplers }: Pair): number => spentMs + roundMs(samplers);
  for (let round = 0; ;) {
    const open = pairs.filter(({ room }) => room > 0).sort((a, b) => priorityOf(a) - priorityOf(b));
    const started = performance.now();
    if (open.length === 0) return;
    const waitMs = Math.max(DECIDING_WAIT_MS, worthOfWaitNs(open[0]!.samplers[0].clock) / 1e6);
    let samplers: Sampler[] = [];
    for (const pair of open) {
      const more = [...new Set([...samplers, ...pair.samplers])];
      // A slow pair would hold up the quick ones.
      const fits = samplers.length === 0 || roundMs(more) <= waitMs;
      if (fits && started + FEW_SAMPLES * roundMs(more) < deadline) samplers = more;
    }
    if (samplers.length === 0) return;
    const served = open.filter((pair) => pair.samplers.every((sampler) => samplers.includes(sampler)));
    const fitting = Math.max(1, Math.floor(Math.min(waitMs, deadline - started) / roundMs(samplers)));
    const rounds = Math.min(fitting, Math.max(...served.map(({ room }) => room)));
    const counts = samplers.map(() => rounds);
    const taken = await sampleRounds(samplers, counts, round, checkpoint);
    for (const pair of served) {
      const [ours, theirs] = pair.samplers.map((sampler) => taken[samplers.indexOf(sampler)]!);
      pair.add(ours!, theirs!);
      pair.spentMs += performance.now() - started;
    }
    round += rounds;
  }
}

/** `onProgress` may throw to end it all. Those `beside` take a few samples in the same rounds, and are compared with none. */
export async function timeInRounds(
  samplers: Sampler[],
  budget: Budget,
  onProgress: (fraction: number) => void,
  beside: Sampler[] = [],
): Promise<ComparedTiming[]> {
  await calibrate([...samplers, ...beside], () => onProgress(0));
  const series = samplers.map((sampler) => new Series(sampler, budget));
  const others = beside.map((sampler) => new Series(sampler, { ...budget, samples: FEW_SAMPLES }));
  await sampleAll([...series, ...others], budget, onProgress);
  // Later samples are of only some candidates, at other moments, so they would make the times incomparable.
  const timings = series.map(({ sampler, samples, warmUps }, index): ComparedTiming => {
    return { ...sampler.timingOf(samples.slice(warmUps)), index, against: [] };
  });
  const pairs = series.flatMap((ours, i) =>
    series.slice(0, i).map((theirs, j) => {
      const shared = ours.samples.slice(0, theirs.samples.length).map((ns, round) => [ns, theirs.samples[round]!]);
      const samples = shared.slice(Math.min(ours.warmUps, theirs.warmUps));
      return { i, j, pair: new Pair([ours.sampler, theirs.sampler], samples) };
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
