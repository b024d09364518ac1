// The one clock of a run or a search.
import type { Span } from '../base/diagnostic.ts';
import { Pool } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { benchmarkFor, type Runnable } from './benchmark.ts';
import { endToEndClock, timestampClock, wallClock, type Clock } from './clock.ts';
import type { Benchmark } from './sampler.ts';

/** The most calls in one end-to-end sample. */
const MOST_CALLS = 64;
/** Readings in a row that cannot be true, after which timestamps are given up. */
const MOST_IMPOSSIBLE = 8;

/** Timestamp queries; the wall clock where the device has none, or they make no sense. */
export class Stopwatch implements Clock {
  kind: Clock['kind'];
  private readonly pool: Pool;
  private clock?: Clock;
  private impossible = 0;

  /** `endToEnd` times whole calls, each submitted and awaited by itself. */
  constructor(
    private readonly device: Device,
    private readonly endToEnd = false,
  ) {
    this.pool = new Pool(device);
    this.kind = endToEnd ? 'wall' : device.details.clock;
  }

  get resolutionNs(): number {
    return this.clock?.resolutionNs ?? 0;
  }

  async time(encode: (pass: GPUComputePassEncoder) => void): Promise<number | null> {
    const create = this.endToEnd ? endToEndClock : this.kind === 'wall' ? wallClock : timestampClock;
    if (this.clock?.kind !== this.kind) this.clock = await create(this.pool);
    const ns = await this.clock.time(encode);
    this.impossible = ns === null ? this.impossible + 1 : 0;
    if (this.impossible >= MOST_IMPOSSIBLE) this.kind = 'wall';
    return ns;
  }

  /** What WebGPU reports on the side fails at `at`: a dispatch that it drops would otherwise look very fast. */
  async benchmark(pool: Pool, runnable: Runnable, at: Span): Promise<Benchmark> {
    const { device, endToEnd } = this;
    const inner = await device.watch(at, () => benchmarkFor(pool, runnable, this));
    const oneByOne = async (calls: number): Promise<number> => {
      let ns = 0;
      for (let call = 0; call < calls; call++) ns += (await inner.time(1))!;
      return ns;
    };
    return {
      maxBatch: endToEnd ? MOST_CALLS : inner.maxBatch,
      time: (batch) => device.watch(at, () => (endToEnd ? oneByOne(batch) : inner.time(batch))),
    };
  }

  destroy(): void {
    this.pool.destroy();
  }
}
