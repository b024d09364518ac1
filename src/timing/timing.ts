// Times verified Plans against each other.
import type { Span } from '../base/diagnostic.ts';
import { makeRoom } from '../base/memory.ts';
import { Pool } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { benchmarkFor, type Runnable } from './benchmark.ts';
import { breakdownsOf, type TimedPart } from './breakdown.ts';
import type { Benchmark } from './clock.ts';
import { compare, type Comparison } from './compare.ts';
import { emptyDispatch, launchNsOf, withLaunch, type LaunchTiming } from './launch.ts';
import { CRITERIA, timeInRounds, type Budget, type ComparedTiming } from './rounds.ts';
import { Sampler } from './sampler.ts';
import { calibrate, type Checkpoint } from './sampling.ts';
import { Stopwatch } from './stopwatch.ts';

export interface PlanTiming extends ComparedTiming, LaunchTiming {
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

/** The time of an empty dispatch, once it has been measured. */
const launches = new WeakMap<Device, number>();

/** What WebGPU reports on the side fails at `at`: a dispatch that it drops would otherwise look very fast. */
export function stopwatchOn(device: Device, at: Span): Stopwatch {
  return new Stopwatch(device.gpu, device.details.software, (work) => device.watchSubmit(at, work));
}

/** The time of an empty dispatch. Unless the device `isFree`, it is only known if it has been measured before. */
export async function launchNsOn(device: Device, at: Span, isFree: boolean): Promise<number | undefined> {
  if (isFree && !launches.has(device)) {
    const empty = await emptyDispatch(device.gpu);
    const sampler = new Sampler(empty, stopwatchOn(device, at));
    await timeInRounds([], BUDGETS.live, () => {}, [sampler]).finally(() => empty.destroy());
    launches.set(device, launchNsOf(sampler));
  }
  return launches.get(device);
}

async function withSamplers<T>(
  device: Device,
  runnables: Runnable[],
  sample: (samplers: Sampler[], pool: Pool) => Promise<T>,
): Promise<T> {
  const { buffers, span } = runnables[0]!.plan;
  makeRoom(buffers.reduce((sum, { bytes }) => sum + bytes, 0));
  const pool = new Pool(device);
  const stopwatch = stopwatchOn(device, span);
  try {
    const benchmarks: Benchmark[] = [];
    for (const runnable of runnables) benchmarks.push(await benchmarkFor(pool, runnable));
    const samplers = (): Sampler[] => benchmarks.map((benchmark) => new Sampler(benchmark, stopwatch));
    const first = await sample(samplers(), pool);
    // Samples by two clocks cannot be compared.
    return stopwatch.mixed ? await sample(samplers(), pool) : first;
  } finally {
    pool.destroy();
  }
}

export function timeTogether(
  device: Device,
  runnables: Runnable[],
  budget: Budget,
  onProgress: (fraction: number) => void,
): Promise<PlanTiming[]> {
  return withSamplers(device, runnables, async (samplers, pool) => {
    const empty = launches.has(device) ? [] : [pool.own(await emptyDispatch(device.gpu))];
    const beside = empty.map((benchmark) => new Sampler(benchmark, samplers[0]!.clock));
    const totals = await timeInRounds(samplers, budget, onProgress, beside);
    for (const sampler of beside) launches.set(device, launchNsOf(sampler));
    const plans = runnables.map(({ plan }) => plan);
    const parts = await breakdownsOf(plans, samplers, totals, budget, () => onProgress(1));
    return totals.map((total, i) => ({
      ...withLaunch(total, plans[i]!.dispatches.length * launches.get(device)!),
      parts: parts[i]!,
    }));
  });
}

/**
 * Our time over theirs. It samples until the whole interval is on one side of `limit`, or without one until there is a
 * verdict. However slow they are, it takes the pairs that an interval needs.
 */
export async function compareVersions(
  [ours, theirs]: Sampler[],
  limit: number | undefined,
  checkpoint: Checkpoint,
): Promise<Comparison> {
  await calibrate([ours!, theirs!], checkpoint);
  const started = performance.now();
  return compare(ours!, theirs!, CRITERIA, ({ ratios, ratio, verdict, low, high }) => {
    checkpoint();
    const decided = limit === undefined ? verdict !== 'undecided' : low > limit || high <= limit;
    if (decided && ratios.length >= VERSIONS.pairs) return true;
    const ms = ratio > (limit ?? Infinity) ? VERSIONS.pastLimitMs : VERSIONS.ms;
    return ratios.length >= CRITERIA.minSamples && performance.now() - started > ms;
  });
}

export function timeAgainst(
  device: Device,
  ours: Runnable,
  theirs: Runnable,
  limit: number | undefined,
  checkpoint: Checkpoint,
): Promise<Comparison> {
  return withSamplers(device, [ours, theirs], (samplers) => compareVersions(samplers, limit, checkpoint));
}
