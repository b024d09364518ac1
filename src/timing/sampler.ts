// Takes samples, and knows nothing of the GPU. A sample is a batch of executions that lasts far longer than the clock's
// step. A machine's speed drifts, so candidates are sampled in rounds, and only samples of one round are compared. A wait
// for the queue may take far longer than a round, so one wait brings many rounds.
// Exported pages carry this file as text, with the others that scripts/embedded.mjs lists, so those import no other code.
import type { Batch, Benchmark, Clock, Reading } from './clock.ts';
import { median, summarize, type Timing } from './statistics.ts';

/** A sample lasts this long, and this many of the clock's steps, but no longer than `LONGEST_SAMPLE_NS` for that. */
const SHORTEST_SAMPLE_NS = 2e6;
const STEPS_IN_A_SAMPLE = 50;
const LONGEST_SAMPLE_NS = 1e9;
/** The rounding of several passes adds up as the root of their number. A sample lasts this many steps for each of that. */
const STEPS_IN_A_ROOT = 32;
/** With the restoring between its passes, a sample may hold the device this long, or for four times its least length. */
const COSTLIEST_SAMPLE_NS = 1e8;
/** A sample of fewer steps is rough. The wall clock needs more: each of its waits is rounded the same way. */
const COARSE_STEPS = { timestamp: 10, wall: 20 };
/** A batch grows where it should be this many times as large, and gives no samples where it should be `TOO_SHORT` times. */
const SHORT = 1.5;
const TOO_SHORT = 4;
/** Times within this ratio are taken in equal batches. */
const SIMILAR = 1.5;
/** An execution this long needs no warming, and is not repeated for form's sake. */
const SLOW_NS = 1e8;
/** A shorter first execution may be mostly the driver's own start. */
const TRUSTED_FIRST_NS = 2e7;

export class Sampler {
  /** Executions in a sample. */
  batch = 1;
  /** Its batch is about right. A launch of no threads has nothing to find out. */
  calibrated: boolean;
  /** The time of one execution in the latest readings. */
  usualNs = 0;
  /** The least time seen, warm-ups included. A busy machine only ever adds time, so no outlier moves this. */
  fastestNs: number;
  /** How often it has been timed, warm-ups included. */
  readings = 0;
  /** How long one execution holds the device. It is unknown before the first. */
  private costNs: number | undefined;
  /** `wantedNs` as it was at the last reading. */
  private sizedForNs = 0;

  /** `benchmark` is null for a launch of no threads. Each sample is added to `samples`. */
  constructor(
    readonly benchmark: Benchmark | null,
    readonly clock: Clock,
    readonly samples: number[] = [],
  ) {
    this.calibrated = !benchmark;
    this.fastestNs = benchmark ? Infinity : 0;
  }

  get slow(): boolean {
    return this.calibrated && Math.min(this.fastestNs, this.usualNs) >= SLOW_NS;
  }

  /** It has been executed, so `sampleNs` is more than a guess. */
  get known(): boolean {
    return this.costNs !== undefined;
  }

  /** How long its next sample should hold the device. */
  get sampleNs(): number {
    return this.batch * (this.costNs ?? this.benchmark?.guessNs ?? 0);
  }

  /** Even the largest batch was too short for the clock. */
  get coarse(): boolean {
    const { benchmark, usualNs, batch, clock } = this;
    return benchmark !== null && usualNs * batch < COARSE_STEPS[clock.kind] * Math.max(1, this.roundingNs);
  }

  /** How far the clock's step may put a sample off, where no batch was long enough to hide it. */
  get blurNs(): number {
    return this.coarse ? this.roundingNs / this.batch : 0;
  }

  /** Its next sample, for the clock. */
  get next(): Batch {
    return { benchmark: this.benchmark!, size: this.batch, costNs: this.costNs ?? Infinity };
  }

  /** What these, of its samples, say of its time. */
  timingOf(samples: number[]): Timing {
    const { batch, coarse, blurNs, clock } = this;
    const summary = summarize(samples);
    const interval = { lowNs: Math.max(0, summary.lowNs - blurNs), highNs: summary.highNs + blurNs };
    const caches = this.benchmark?.caches ?? 'warm';
    return { clock: clock.kind, ...summary, ...interval, batch, resolutionNs: clock.resolutionNs, coarse, caches };
  }

  /**
   * Takes the larger batch of a rival of about its speed, unless its samples would grow long. A pass has a cost of its
   * own, which would otherwise favour whichever happened to spread it over more executions.
   */
  matchBatch({ batch, usualNs, oversized }: Sampler): void {
    // Otherwise two rivals would hand an oversized batch back and forth.
    if (oversized || !this.benchmark) return;
    if (this.usualNs <= SIMILAR * usualNs && this.usualNs * batch <= 4 * this.wantedNs)
      this.batch = Math.max(this.batch, Math.min(batch, this.largestBatch));
  }

  /**
   * Sizes its batch by the readings of one wait, and says whether they were long enough to be samples. Any may grow it:
   * earlier ones may have been stalls.
   */
  learn(readings: Reading[]): boolean {
    const { batch, calibrated, known, oversized, roundingNs } = this;
    // The device may still have been speeding up.
    const late = readings.slice(readings.length >> 1);
    const times = late.map(({ ns }) => ns);
    // Rounding cancels in the mean, and the median bounds what a stall adds to that.
    const usual = Math.min(times.reduce((sum, ns) => sum + ns) / times.length, median(times) + roundingNs);
    const error = roundingNs / Math.sqrt(late.length);
    this.usualNs = usual / batch;
    this.costNs = Math.max(usual + error, median(late.map(({ costNs }) => costNs))) / batch;
    const fitting = this.batchFor((usual + error) / batch);
    if (fitting > (calibrated ? SHORT : 1) * batch || (oversized && fitting < batch)) this.batch = fitting;
    this.sizedForNs = this.wantedNs;
    const isLong = known ? fitting <= TOO_SHORT * batch : fitting <= batch && usual >= TRUSTED_FIRST_NS;
    this.calibrated = isLong || (known && usual >= 4 * error);
    if (!isLong) this.fastestNs = Infinity;
    else for (const { ns } of readings) this.fastestNs = Math.min(this.fastestNs, ns / batch);
    if (isLong) this.readings += readings.length;
    return isLong;
  }

  private get wantedNs(): number {
    return Math.min(LONGEST_SAMPLE_NS, Math.max(SHORTEST_SAMPLE_NS, STEPS_IN_A_SAMPLE * this.clock.resolutionNs));
  }

  /** Executions between two readings of the clock. The wall clock reads a batch as a whole. */
  private get perReading(): number {
    return this.clock.kind === 'wall' ? Infinity : (this.benchmark?.perPass ?? Infinity);
  }

  /** How far the clock's step may put the time of a batch off. */
  private get roundingNs(): number {
    return this.clock.resolutionNs * Math.sqrt(Math.max(1, this.batch / this.perReading));
  }

  private get largestBatch(): number {
    const costliest = Math.min(LONGEST_SAMPLE_NS, Math.max(COSTLIEST_SAMPLE_NS, 4 * this.wantedNs));
    return Math.max(1, Math.min(this.clock.maxBatch(this.benchmark!), Math.floor(costliest / this.costNs!)));
  }

  /**
   * Its batch was chosen for a longer step than the clock now shows. The step is the common divisor of the readings, so
   * the first few often overstate it. A long batch leaves time for few pairs, and meets more stalls than a short one.
   */
  private get oversized(): boolean {
    return this.sizedForNs > this.wantedNs;
  }

  /** `ns` is the most that an execution may take, so the batch is never far too long. */
  private batchFor(ns: number): number {
    const forPasses = ((STEPS_IN_A_ROOT * this.clock.resolutionNs) / ns) ** 2 / this.perReading;
    return Math.min(this.largestBatch, Math.ceil(Math.max(this.wantedNs / ns, forPasses || 0)));
  }
}
