// How a Plan's time divides among its parts. A clock between two parts costs time of its own, so the total is taken
// without any, and the parts are then timed apart only to learn their proportions.
import { stretchesOf, type Plan, type PlanPart } from '../plan/plan.ts';
import type { Batch, Reading } from './clock.ts';
import type { Budget } from './rounds.ts';
import type { Sampler } from './sampler.ts';
import { timeInWaits, type Checkpoint } from './sampling.ts';
import { median, type Timing } from './statistics.ts';

export interface TimedPart extends PlanPart {
  /** Of the total, from 0 to 1. */
  share: number;
  ns: number;
}

const MOST_SAMPLES = 7;
/** Each part takes a pass of its own for each of these. */
const MOST_RESTORES = 16;

const activeIn = (plan: Plan): number[] => [...new Set(plan.dispatches.map(({ part }) => part))];

/** The whole Plan runs, in order, so each part meets the data that it would. There are none where it is one step. */
function batchesFor(plan: Plan, { next, sampleNs, clock }: Sampler, budget: Budget): Batch[] {
  const active = activeIn(plan);
  if (active.length === 1 && !plan.parts[active[0]!]!.contiguize) return [];
  const ranges = stretchesOf(plan);
  // The wall clock waits for each pass.
  const isWall = clock.kind === 'wall';
  const size = Math.min(next.size, (isWall ? 1 : MOST_RESTORES) * next.benchmark.perPass);
  const ns = sampleNs + (isWall ? ranges.length * clock.resolutionNs : 0);
  const count = Math.min(MOST_SAMPLES, Math.ceil((budget.ms * 1e6) / 2 / ns));
  return Array<Batch>(count).fill({ ...next, size, ranges });
}

function partsOf(plan: Plan, readings: Reading[], total: Timing): TimedPart[] {
  if (readings.length === 0) return [];
  const active = activeIn(plan);
  const stretches = stretchesOf(plan);
  const timeOf = (part: number, { rangeNs }: Reading): number =>
    rangeNs.reduce((sum, ns, i) => (stretches[i]!.part === part ? sum + ns : sum), 0);
  // A part that the clock missed took some time all the same: less than one of its steps.
  const times = active.map(
    (part) => median(readings.map((reading) => timeOf(part, reading))) || Math.max(1, total.resolutionNs / 2),
  );
  const sum = times.reduce((all, time) => all + time);
  return active.map((part, i) => ({
    ...plan.parts[part]!,
    share: times[i]! / sum,
    ns: (total.medianNs * times[i]!) / sum,
  }));
}

/** For each Plan, with its sampler and its total. */
export async function breakdownsOf(
  plans: Plan[],
  samplers: Sampler[],
  totals: Timing[],
  budget: Budget,
  checkpoint: Checkpoint,
): Promise<TimedPart[][]> {
  const batches = plans.flatMap((plan, i) => batchesFor(plan, samplers[i]!, budget));
  const costs = batches.map(({ size, costNs }) => size * costNs);
  const readings = await timeInWaits(samplers[0]!.clock, batches, costs, checkpoint);
  return plans.map((plan, i) => {
    const own = readings.flatMap((reading, j) => (batches[j]!.benchmark === samplers[i]!.benchmark && reading) || []);
    return partsOf(plan, own, totals[i]!);
  });
}
