import { batchAfter, isCoarse, type Benchmark, type Resolution } from './sampler.ts';

/** An execution this long needs no warming, and is not repeated for form's sake. */
const SLOW_NS = 1e8;
/** In place of a reading of 0, so that there is a ratio. It is reported as 0. */
const INSTANT_NS = 1e-6;

/** Takes samples of one candidate, in batches that last far longer than the clock's step. */
export class Meter {
  /** The least time seen, warm-ups included. A busy machine only ever adds time, so no outlier moves this. */
  fastestNs = Infinity;
  private batch = 1;
  private settled = false;

  /** `contender` is null for a launch of no threads. Each sample is added to `samples`. */
  constructor(
    private readonly benchmark: Benchmark | null,
    private readonly clock: Resolution,
    private readonly samples: number[] = [],
  ) {}

  get slow(): boolean {
    return this.settled && this.fastestNs >= SLOW_NS;
  }

  /** How far the clock's step may put a sample off, where no batch was long enough to hide it. */
  get blurNs(): number {
    const coarse = this.benchmark && isCoarse(this.fastestNs * this.batch, this.clock);
    return coarse ? this.clock.resolutionNs / this.batch : 0;
  }

  async warm(times: number): Promise<void> {
    for (let done = 0; done < times && !this.slow; done++) await this.read();
  }

  /** The time of one execution. */
  async sample(): Promise<number> {
    const ns = await this.read();
    this.samples.push(ns === INSTANT_NS ? 0 : ns);
    return ns;
  }

  private async read(): Promise<number> {
    while (this.benchmark) {
      const { batch } = this;
      const ns = await this.benchmark.time(batch);
      if (ns === null) continue;
      this.batch = batchAfter(ns, batch, this.settled, this.benchmark, this.clock);
      this.settled = this.batch === batch;
      if (this.settled) return this.seen(ns / batch);
    }
    return this.seen(0);
  }

  private seen(ns: number): number {
    const positive = Math.max(ns, INSTANT_NS);
    this.fastestNs = Math.min(this.fastestNs, positive);
    return positive;
  }
}
