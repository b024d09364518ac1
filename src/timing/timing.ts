// Times verified Plans against each other.
import { Pool } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { benchmarkFor, type PlanBenchmark, type Runnable } from './benchmark.ts';
import { breakdownOf, type TimedPart } from './breakdown.ts';
import { timeInRounds, type Budget, type ComparedTiming } from './rounds.ts';
import { Sampler } from './sampler.ts';
import { Stopwatch } from './stopwatch.ts';

export interface PlanTiming extends ComparedTiming {
  /** Empty where the Plan is one step. */
  parts: TimedPart[];
}

/** For a run that follows an edit, and for one that somebody asked for. */
export const BUDGETS = {
  live: { samples: 15, ms: 150, decidingMs: 60 },
  asked: { samples: 31, ms: 700, decidingMs: 5000 },
} satisfies Record<string, Budget>;

export async function timeTogether(
  device: Device,
  runnables: Runnable[],
  budget: Budget,
  onProgress: (fraction: number) => void,
): Promise<PlanTiming[]> {
  const pool = new Pool(device);
  const stopwatch = new Stopwatch(device);
  try {
    const benchmarks: PlanBenchmark[] = [];
    for (const runnable of runnables) benchmarks.push(await benchmarkFor(pool, runnable, stopwatch));
    const time = (): Promise<ComparedTiming[]> =>
      timeInRounds(
        benchmarks.map((benchmark) => new Sampler(benchmark, stopwatch)),
        budget,
        onProgress,
      );
    const { kind } = stopwatch;
    const first = await time();
    // Samples by two clocks cannot be compared.
    const totals = stopwatch.kind === kind ? first : await time();
    const timings: PlanTiming[] = [];
    for (const [i, total] of totals.entries()) {
      const parts = await breakdownOf(runnables[i]!.plan, benchmarks[i]!, total, budget, () => onProgress(1));
      timings.push({ ...total, parts });
    }
    return timings;
  } finally {
    stopwatch.destroy();
    pool.destroy();
  }
}
