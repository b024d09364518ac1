// Times verified Plans against each other.
import { Pool } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { benchmarkFor, type PlanBenchmark, type Runnable } from './benchmark.ts';
import { breakdownOf, type TimedPart } from './breakdown.ts';
import { timestampClock, wallClock, type Clock } from './clock.ts';
import { sampleInTurns, type Budget } from './sampler.ts';
import type { Timing } from './statistics.ts';

export interface PlanTiming extends Timing {
  /** Absent or empty where the Plan is one step. */
  parts?: TimedPart[];
}

/** With timestamp queries; by the wall clock where the device has none, or they make no sense. */
export async function timeTogether(
  device: Device,
  runnables: Runnable[],
  budget: Budget,
  onProgress: (fraction: number) => void,
): Promise<PlanTiming[]> {
  const pool = new Pool(device);
  try {
    let clock: Clock;
    const benchmarks: PlanBenchmark[] = [];
    for (const runnable of runnables) benchmarks.push(await benchmarkFor(pool, runnable, () => clock));
    const sample = (by: Clock): Promise<Timing[] | null> => sampleInTurns(benchmarks, (clock = by), budget, onProgress);
    const stamped = device.details.clock === 'timestamp' ? await sample(timestampClock(pool)) : null;
    const totals = stamped ?? (await sample(await wallClock(pool)))!;
    const timings: PlanTiming[] = [];
    for (const [i, total] of totals.entries()) {
      const parts = await breakdownOf(runnables[i]!.plan, benchmarks[i]!, total, budget, () => onProgress(1));
      timings.push({ ...total, parts });
    }
    return timings;
  } finally {
    pool.destroy();
  }
}
