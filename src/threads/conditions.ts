// The ways in which a Plan may be executed that could make a difference to it.
import { dequal } from 'dequal/lite';
import { usesOf, type Plan } from '../plan/plan.ts';
import { memberViewsOf } from '../plan/stored.ts';
import { dependencesOf } from '../simulator/simulate.ts';
import { poisonCount } from '../verify/poison.ts';
import { subgroupSizesOf } from '../verify/sanitize.ts';
import { schedulesFor, scheduleText } from '../verify/sanitizers/orders.ts';
import type { Conditions } from './runs.ts';

export interface ConditionsChoice {
  conditions: Conditions;
  /** A few words. */
  label: string;
}

/** Reads on from "This is". */
export function conditionsText({ schedule, subgroupSize, poison }: Conditions): string {
  const parts = [
    schedule && `when ${scheduleText(schedule)}`,
    subgroupSize && `with subgroups of ${subgroupSize}`,
    poison && 'with other junk in the outputs at the start',
  ];
  return parts.filter(Boolean).join(', ') || `when ${scheduleText()}`;
}

function labelOf({ schedule = { order: 'forwards' }, subgroupSize, poison }: Conditions): string {
  const { order, interleaved, spurious, delay, seed } = schedule;
  const parts = [
    order === 'shuffled' ? `shuffled (seed ${seed})` : order,
    interleaved && 'interleaved',
    spurious && 'spurious failures',
    delay && `delayed at ${delay.line}:${delay.column}`,
    subgroupSize && `subgroups of ${subgroupSize}`,
    poison && `junk ${poison + 1}`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** The usual ones first. Each of the others differs from those in one thing, but for `given`. */
export function conditionsToTry(plan: Plan, given: Conditions[]): ConditionsChoice[] {
  const dependences = dependencesOf(plan);
  const [usual, ...sizes] = dependences.subgroups ? subgroupSizesOf(plan) : [];
  const first = usual ? { subgroupSize: usual } : {};
  const poisons = plan.buffers.reduce(
    (most, { tensor }, index) =>
      tensor?.start === 'poison' && usesOf(plan, index).read
        ? Math.max(most, ...memberViewsOf(tensor).map(({ dtype }) => poisonCount(dtype)))
        : most,
    1,
  );
  // Without atomics only a race can tell one order from another, and the reverse shows most of those.
  const schedules = dependences.atomics ? schedulesFor(plan, dependences, 1) : [{ order: 'reversed' as const }];
  const all: Conditions[] = [
    first,
    ...sizes.map((subgroupSize) => ({ subgroupSize })),
    ...schedules.map((schedule) => ({ ...first, schedule })),
    ...Array.from({ length: poisons - 1 }, (_, i) => ({ ...first, poison: i + 1 })),
  ];
  for (const more of given) if (!all.some((one) => dequal(one, more))) all.push(more);
  return all.map((conditions) => ({ conditions, label: labelOf(conditions) }));
}

/** Those of a finding's `setting`, which has a subgroup size even where that makes no difference. */
export function conditionsOfSetting(plan: Plan, { schedule, subgroupSize }: Conditions): Conditions {
  return dependencesOf(plan).subgroups ? { schedule, subgroupSize } : { schedule };
}
