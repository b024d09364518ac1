// What a decision's times are worth: which caches they met, and whether they are mostly those of launching.
import { captureAsync } from '../base/outcome.ts';
import type { Plan } from '../plan/plan.ts';
import { rotationOf } from '../timing/benchmark.ts';
import { LAUNCH_BOUND } from '../timing/launch.ts';
import { launchNsOn } from '../timing/timing.ts';
import type { Choice } from '../verify/candidate.ts';
import { largerCase } from '../verify/larger.ts';
import type { Candidates } from './candidates.ts';
import type { Decided } from './decide.ts';
import { idOf } from './space.ts';
import type { Decision } from './types.ts';

/** Unless the device `isFree`, nothing is measured for this. */
export async function conditionsOf(
  candidates: Candidates,
  { winner, baseline, candidates: results }: Decided,
  isFree: boolean,
): Promise<Pick<Decision, 'caches' | 'launchBound'>> {
  const { problem, context } = candidates;
  const { device } = context;
  const timed = (choice: Choice | null): { plan: Plan; ns: number } | undefined => {
    const ns = choice && results.find(({ id }) => id === idOf(choice))?.medianNs;
    const planned = ns ? candidates.plan(choice) : undefined;
    return planned?.ok ? { plan: planned.value.plan, ns: ns! } : undefined;
  };
  const best = timed(winner);
  if (!best) return {};
  const { caches } = rotationOf({ plan: best.plan, caches: problem.cachesOn(device.details) }, device);
  // Whoever times whole calls wants the launch in the time.
  if (context.policy.timing === 'end-to-end') return { caches };
  const measured = await captureAsync(() => launchNsOn(device, problem.case.span, isFree && device.lost === null));
  const emptyNs = (measured.ok && measured.value) || 0;
  const isBound = (one: typeof best | undefined): boolean =>
    one !== undefined && one.ns < LAUNCH_BOUND * emptyNs * one.plan.dispatches.length;
  if (!isBound(best)) return { caches };
  const larger = largerCase(problem, candidates.variantOf(winner!), winner!.config, device);
  const launchNs = emptyNs * best.plan.dispatches.length;
  return { caches, launchBound: { launchNs, baselineToo: isBound(timed(baseline)), ...(larger && { larger }) } };
}
