// Times verified Plans against each other.
import { makeRoom } from '../base/memory.ts';
import { Pool } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { benchmarkFor, type PlanBenchmark, type Runnable } from './benchmark.ts';
import { breakdownOf, type TimedPart } from './breakdown.ts';
import { compare, type Comparison } from './compare.ts';
import { CRITERIA, timeInRounds, type Budget, type ComparedTiming } from './rounds.ts';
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

/**
 * For two versions of one variant: the pairs that give a ratio worth quoting, and the time to decide it in. A ratio that
 * is past the limit gets longer, since giving up there would let a slowdown through on a busy machine.
 */
const VERSIONS = { pairs: 15, ms: 10_000, pastLimitMs: 60_000 };

/** `sample` takes the samples of them all, and `finish` may go on to use their benchmarks. */
async function withSamplers<Sampled, T>(
  device: Device,
  runnables: Runnable[],
  sample: (samplers: Sampler[]) => Promise<Sampled>,
  finish: (sampled: Sampled, benchmarks: PlanBenchmark[]) => Promise<T>,
): Promise<T> {
  makeRoom(runnables[0]!.plan.buffers.reduce((sum, { bytes }) => sum + bytes, 0));
  const pool = new Pool(device);
  const stopwatch = new Stopwatch(device);
  try {
    const benchmarks: PlanBenchmark[] = [];
    for (const runnable of runnables) benchmarks.push(await benchmarkFor(pool, runnable, stopwatch));
    const time = (): Promise<Sampled> => sample(benchmarks.map((benchmark) => new Sampler(benchmark, stopwatch)));
    const { kind } = stopwatch;
    const first = await time();
    // Samples by two clocks cannot be compared.
    return await finish(stopwatch.kind === kind ? first : await time(), benchmarks);
  } finally {
    stopwatch.destroy();
    pool.destroy();
  }
}

export function timeTogether(
  device: Device,
  runnables: Runnable[],
  budget: Budget,
  onProgress: (fraction: number) => void,
): Promise<PlanTiming[]> {
  const sample = (samplers: Sampler[]): Promise<ComparedTiming[]> => timeInRounds(samplers, budget, onProgress);
  return withSamplers(device, runnables, sample, async (totals, benchmarks) => {
    const timings: PlanTiming[] = [];
    for (const [i, total] of totals.entries()) {
      const parts = await breakdownOf(runnables[i]!.plan, benchmarks[i]!, total, budget, () => onProgress(1));
      timings.push({ ...total, parts });
    }
    return timings;
  });
}

/**
 * Our time over theirs. It samples until the whole interval is on one side of `limit`, or without one until there is a
 * verdict. However slow they are, it takes the pairs that an interval needs. `checkpoint` may throw to end it.
 */
export function timeAgainst(
  device: Device,
  ours: Runnable,
  theirs: Runnable,
  limit: number | undefined,
  checkpoint: () => void,
): Promise<Comparison> {
  const sample = async (samplers: Sampler[]): Promise<Comparison> => {
    for (const sampler of samplers) await sampler.warm(2);
    const started = performance.now();
    return compare(samplers[0]!, samplers[1]!, CRITERIA, ({ ratios, ratio, verdict, low, high }) => {
      checkpoint();
      const decided = limit === undefined ? verdict !== 'undecided' : low > limit || high <= limit;
      if (decided && ratios.length >= VERSIONS.pairs) return true;
      const ms = ratio > (limit ?? Infinity) ? VERSIONS.pastLimitMs : VERSIONS.ms;
      return ratios.length >= CRITERIA.minSamples && performance.now() - started > ms;
    });
  };
  return withSamplers(device, [ours, theirs], sample, async (comparison) => comparison);
}
