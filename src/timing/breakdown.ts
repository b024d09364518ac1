// How a Plan's time divides among its parts. A clock between two parts costs time of its own, so the total is taken
// without any, and the parts are then timed apart only to learn their proportions.
import type { Plan, PlanPart } from '../plan/plan.ts';
import type { PlanBenchmark } from './benchmark.ts';
import type { Budget } from './rounds.ts';
import { median, type Timing } from './statistics.ts';

export interface TimedPart extends PlanPart {
  /** Of the total, from 0 to 1. */
  share: number;
  ns: number;
}

const MOST_SAMPLES = 7;

/** Empty where the Plan is one step. `checkpoint` may throw to end it. */
export async function breakdownOf(
  plan: Plan,
  benchmark: PlanBenchmark,
  total: Timing,
  budget: Budget,
  checkpoint: () => void,
): Promise<TimedPart[]> {
  const active = [...new Set(plan.dispatches.map(({ part }) => part))];
  if (active.length === 1 && !plan.parts[active[0]!]!.contiguize) return [];
  const samples: number[][] = [];
  const deadline = performance.now() + budget.ms / 2;
  for (let tries = 0; tries < MOST_SAMPLES && (samples.length === 0 || performance.now() < deadline); tries++) {
    checkpoint();
    const sample = await benchmark.split(total.batch);
    if (sample) samples.push(sample);
  }
  if (samples.length === 0) return [];
  // A part that the clock missed took some time all the same: less than one of its steps.
  const times = active.map(
    (part) => median(samples.map((sample) => sample[part]!)) || Math.max(1, total.resolutionNs / 2),
  );
  const sum = times.reduce((all, time) => all + time);
  return active.map((part, i) => ({
    ...plan.parts[part]!,
    share: times[i]! / sum,
    ns: (total.medianNs * times[i]!) / sum,
  }));
}
