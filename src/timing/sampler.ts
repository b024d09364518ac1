// Takes samples, and knows nothing of the GPU. A sample is a batch of executions that lasts far longer than the clock's
// step. A machine's speed drifts, so candidates are sampled in rounds, and only samples of one round are compared.
// Exported pages carry this file and statistics.ts as text, so the two import no other code.
import type { Clock } from './clock.ts';
import { summarize, type Timing } from './statistics.ts';

export interface Benchmark {
  maxBatch: number;
  /** The time of `batch` executions; null for a reading that cannot be true. */
  time(batch: number): Promise<number | null>;
}

export type Resolution = Pick<Clock, 'kind' | 'resolutionNs'>;

/** A sample lasts this long, and this many of the clock's steps, but no longer than `LONGEST_SAMPLE_NS` for that. */
const SHORTEST_SAMPLE_NS = 2e6;
const STEPS_IN_A_SAMPLE = 50;
const LONGEST_SAMPLE_NS = 1e9;
const COARSE_STEPS = 10;
/** Times within this ratio are taken in equal batches. */
const SIMILAR = 1.5;
/** An execution this long needs no warming, and is not repeated for form's sake. */
const SLOW_NS = 1e8;

export class Sampler {
  /** Executions in a sample. */
  batch = 1;
  /** The least time seen, warm-ups included. A busy machine only ever adds time, so no outlier moves this. */
  fastestNs = Infinity;
  /** How often it has been timed, warm-ups included. */
  readings = 0;
  private calibrated = false;
  /** `wantedNs` as it was at the last reading. */
  private sizedForNs = 0;

  /** `benchmark` is null for a launch of no threads. Each sample is added to `samples`. */
  constructor(
    private readonly benchmark: Benchmark | null,
    private readonly clock: Resolution,
    private readonly samples: number[] = [],
  ) {}

  get slow(): boolean {
    return this.calibrated && this.fastestNs >= SLOW_NS;
  }

  /** Even the largest batch was too short for the clock. */
  get coarse(): boolean {
    return this.benchmark !== null && this.fastestNs * this.batch < COARSE_STEPS * Math.max(1, this.clock.resolutionNs);
  }

  /** How far the clock's step may put a sample off, where no batch was long enough to hide it. */
  get blurNs(): number {
    return this.coarse ? this.clock.resolutionNs / this.batch : 0;
  }

  async warm(times: number): Promise<void> {
    for (let done = 0; done < times && !this.slow; done++) await this.read();
  }

  /** The time of one execution. */
  async sample(): Promise<number> {
    const ns = await this.read();
    this.samples.push(ns);
    return ns;
  }

  /** What these, of its samples, say of its time. */
  timingOf(samples: number[]): Timing {
    const { batch, coarse, blurNs, clock } = this;
    const summary = summarize(samples);
    const interval = { lowNs: Math.max(0, summary.lowNs - blurNs), highNs: summary.highNs + blurNs };
    return { clock: clock.kind, ...summary, ...interval, batch, resolutionNs: clock.resolutionNs, coarse };
  }

  /**
   * Takes the larger batch of a rival of about its speed, unless its samples would grow long. A pass has a cost of its
   * own, which would otherwise favour whichever happened to spread it over more executions.
   */
  matchBatch({ batch, fastestNs, oversized }: Sampler): void {
    // Otherwise two rivals would hand an oversized batch back and forth.
    if (oversized) return;
    if (this.fastestNs <= SIMILAR * fastestNs && this.fastestNs * batch <= 4 * this.wantedNs)
      this.batch = Math.max(this.batch, Math.min(batch, this.benchmark?.maxBatch ?? 1));
  }

  private get wantedNs(): number {
    return Math.min(LONGEST_SAMPLE_NS, Math.max(SHORTEST_SAMPLE_NS, STEPS_IN_A_SAMPLE * this.clock.resolutionNs));
  }

  /**
   * Its batch was chosen for a longer step than the clock now shows. The step is the common divisor of the readings, so
   * the first few often overstate it. A long batch leaves time for few pairs, and meets more stalls than a short one.
   */
  private get oversized(): boolean {
    return this.sizedForNs > this.wantedNs;
  }

  private async read(): Promise<number> {
    let ns: number | null = this.benchmark ? null : 0;
    while (ns === null) ns = await this.tryBatch(this.benchmark!);
    this.fastestNs = Math.min(this.fastestNs, ns);
    this.readings++;
    return ns;
  }

  /** Null for a reading that is impossible or resizes the batch. Any may grow it: earlier ones may have been stalls. */
  private async tryBatch(benchmark: Benchmark): Promise<number | null> {
    const { batch } = this;
    const ns = await benchmark.time(batch);
    if (ns === null) return null;
    const wanted = this.wantedNs;
    const fitting = Math.min(benchmark.maxBatch, Math.ceil(batch * Math.min(16, (1.1 * wanted) / ns)));
    if (ns < (this.calibrated ? wanted / 2 : wanted)) this.batch = fitting;
    else if (this.oversized) this.batch = Math.min(batch, fitting);
    this.sizedForNs = wanted;
    this.calibrated = this.batch === batch;
    return this.calibrated ? ns / batch : null;
  }
}

/** A sample of each, listed as `samplers` are. Each round starts with the next one, so that order favours none. */
export async function sampleRound(samplers: Sampler[], round: number, beforeEach?: () => void): Promise<number[]> {
  for (const sampler of samplers) for (const rival of samplers) sampler.matchBatch(rival);
  const samples: number[] = [];
  for (let turn = 0; turn < samplers.length; turn++) {
    const index = (round + turn) % samplers.length;
    beforeEach?.();
    samples[index] = await samplers[index]!.sample();
  }
  return samples;
}
