// One clock for contenders that come and go, as a search's do.
import type { Span } from '../base/diagnostic.ts';
import { Pool } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { benchmarkFor, type Runnable } from './benchmark.ts';
import { endToEndClock, timestampClock, wallClock, type Clock } from './clock.ts';
import { MOST_IMPOSSIBLE, type Benchmark, type Resolution } from './sampler.ts';
import type { ClockKind } from './statistics.ts';

/** The most calls in one end-to-end sample. */
const MOST_CALLS = 64;

export class Stopwatch implements Resolution {
  private readonly pool: Pool;
  private clock?: Clock;
  private impossible = 0;

  /** `endToEnd` times whole calls, each submitted and awaited by itself. */
  constructor(
    private readonly device: Device,
    private readonly endToEnd: boolean,
  ) {
    this.pool = new Pool(device);
  }

  get kind(): ClockKind {
    return this.clock?.kind ?? this.device.details.clock;
  }

  get resolutionNs(): number {
    return this.clock?.resolutionNs ?? 0;
  }

  /** What WebGPU reports on the side is refused at `at`: a dispatch that it drops would otherwise look very fast. */
  async benchmark(pool: Pool, runnable: Runnable, at: Span): Promise<Benchmark> {
    const { device, endToEnd } = this;
    const inner = await device.watch(at, async () => {
      this.clock ??= endToEnd ? endToEndClock(this.pool) : await this.deviceClock(device.details.clock);
      return benchmarkFor(pool, runnable, () => this.clock!);
    });
    const oneByOne = async (calls: number): Promise<number> => {
      let ns = 0;
      for (let call = 0; call < calls; call++) ns += (await inner.time(1))!;
      return ns;
    };
    const together = async (batch: number): Promise<number | null> => {
      const ns = await inner.time(batch);
      this.impossible = ns === null ? this.impossible + 1 : 0;
      if (this.impossible >= MOST_IMPOSSIBLE) this.clock = await this.deviceClock('wall');
      return ns;
    };
    return {
      maxBatch: endToEnd ? MOST_CALLS : inner.maxBatch,
      time: (batch) => device.watch(at, () => (endToEnd ? oneByOne(batch) : together(batch))),
    };
  }

  destroy(): void {
    this.pool.destroy();
  }

  private deviceClock(kind: ClockKind): Clock | Promise<Clock> {
    return kind === 'timestamp' ? timestampClock(this.pool) : wallClock(this.pool);
  }
}
