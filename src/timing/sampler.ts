// Decides what to time and when, and knows nothing of the GPU. A machine's speed drifts, so contenders take turns:
// each round samples every one, and starts with the next. A sample is a batch of executions that lasts far longer
// than the clock's step. A contender leaves once its budget is spent, so a slow one cannot hold up the rest.
import type { Clock } from './clock.ts';
import { summarize, type Timing } from './statistics.ts';

export interface Benchmark {
  maxBatch: number;
  /** The time of `batch` executions; null for a reading that cannot be true. */
  time(batch: number): Promise<number | null>;
}

export interface Budget {
  samples: number;
  /** For each contender. It gets `FEW_SAMPLES` regardless, unless they take `OVERRUN` times this. */
  ms: number;
}

const FEW_SAMPLES = 5;
const OVERRUN = 8;
/** A sample lasts this long, and this many of the clock's steps, but no longer than `LONGEST_SAMPLE_NS` for that. */
const SHORTEST_SAMPLE_NS = 2e6;
const STEPS_IN_A_SAMPLE = 50;
const LONGEST_SAMPLE_NS = 1e9;
const COARSE_STEPS = 10;
/** Readings in a row that cannot be true, after which a clock is given up. */
export const MOST_IMPOSSIBLE = 8;

export type Resolution = Pick<Clock, 'kind' | 'resolutionNs'>;

/** A larger batch if `ns` was too short a sample. Ask after every one: the one that set it may have been slow by chance. */
export function batchAfter(ns: number, batch: number, settled: boolean, of: Benchmark, clock: Resolution): number {
  const wanted = Math.min(LONGEST_SAMPLE_NS, Math.max(SHORTEST_SAMPLE_NS, STEPS_IN_A_SAMPLE * clock.resolutionNs));
  if (ns >= (settled ? wanted / 2 : wanted)) return batch;
  return Math.min(of.maxBatch, Math.ceil(batch * Math.min(16, (1.25 * wanted) / ns)));
}

/** Whether even the largest batch was too short for the clock. */
export function isCoarse(sampleNs: number, clock: Resolution): boolean {
  return sampleNs === 0 || sampleNs < COARSE_STEPS * clock.resolutionNs;
}

class Series {
  private batch = 1;
  private samples: number[] = [];
  private warm = false;
  private spentNs = 0;
  impossible = 0;

  constructor(
    private readonly benchmark: Benchmark,
    private readonly clock: Resolution,
    private readonly budget: Budget,
  ) {}

  /** From 0 to 1. */
  get progress(): number {
    const { length } = this.samples;
    const spent = this.spentNs / 1e6 / this.budget.ms;
    const byTime = Math.max(Math.min(spent, length / FEW_SAMPLES), length && spent / OVERRUN);
    return Math.min(1, Math.max(length / this.budget.samples, byTime));
  }

  get started(): boolean {
    return this.warm;
  }

  async sample(): Promise<void> {
    const ns = await this.benchmark.time(this.batch);
    this.impossible = ns === null ? this.impossible + 1 : 0;
    if (ns === null) return;
    const batch = batchAfter(ns, this.batch, this.warm, this.benchmark, this.clock);
    if (batch > this.batch) {
      this.batch = batch;
      [this.samples, this.warm, this.spentNs] = [[], false, 0];
      return;
    }
    this.spentNs += ns;
    // The first is a warm-up, unless it was so long that another would tell no more than verifying did.
    if (this.warm || ns > this.budget.ms * 1e6) this.samples.push(ns / this.batch);
    this.warm = true;
  }

  timing(): Timing {
    const { batch } = this;
    const { kind, resolutionNs } = this.clock;
    const summary = summarize(this.samples);
    const coarse = isCoarse(summary.medianNs * batch, this.clock);
    const blur = coarse ? resolutionNs / batch : 0;
    const [lowNs, highNs] = [Math.max(0, summary.lowNs - blur), summary.highNs + blur];
    return { clock: kind, ...summary, lowNs, highNs, batch, resolutionNs, coarse };
  }
}

/** Null if the clock keeps giving readings that cannot be true. `onProgress` may throw to end it all. */
export async function sampleInTurns(
  benchmarks: Benchmark[],
  clock: Resolution,
  budget: Budget,
  onProgress: (fraction: number) => void,
): Promise<Timing[] | null> {
  const all = benchmarks.map((benchmark) => new Series(benchmark, clock, budget));
  for (let round = 0; ; round++) {
    const cold = all.filter((series) => !series.started);
    const due = cold.length > 0 ? cold : all.filter((series) => series.progress < 1);
    if (due.length === 0) return all.map((series) => series.timing());
    for (let turn = 0; turn < due.length; turn++) {
      onProgress(all.reduce((sum, series) => sum + series.progress, 0) / all.length);
      const series = due[(round + turn) % due.length]!;
      await series.sample();
      if (series.impossible >= MOST_IMPOSSIBLE) return null;
    }
  }
}
