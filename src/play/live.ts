// The build that plays takes its params at run time, so that a slider compiles nothing.
import { captureAsync, unwrap } from '../base/outcome.ts';
import type { Variant } from '../contract/kernel.ts';
import { compileSafe } from '../gpu/compile.ts';
import type { Device } from '../gpu/device.ts';
import { slidersOf, type Slider } from '../inputs/sliders.ts';
import type { Planned } from '../plan/planner.ts';
import { candidateLike } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';

/** `written` with as many of its params dynamic as its WGSL allows. Fails where it does not compile as it is. */
export async function planLive(problem: Problem, variant: Variant, written: Planned, device: Device): Promise<Planned> {
  const compiled = async (added: string[]): Promise<Planned> => {
    const candidate = candidateLike({ ...variant, dynamic: [...variant.dynamic, ...added] }, written);
    const planned = added.length > 0 ? unwrap(problem.plan(candidate)) : written;
    await compileSafe(device, planned.plan);
    return planned;
  };
  const constants = problem.kernel.params.map(({ name }) => name).filter((name) => written.program.fixed.has(name));
  const all = await captureAsync(() => compiled(constants));
  if (all.ok) return all.value;
  let planned = await compiled([]);
  const freed: string[] = [];
  for (const name of constants) {
    const tried = await captureAsync(() => compiled([...freed, name]));
    if (!tried.ok) continue;
    freed.push(name);
    planned = tried.value;
  }
  return planned;
}

/** For the params that follow nothing. */
export function playedSlidersOf({ project, kernel, case: chosen, key }: Problem): Slider[] {
  const follows = (name: string): boolean => kernel.play!.bind.some(({ param }) => param === name);
  return slidersOf({ project, kernel, case: chosen, key }).filter(({ name, kind }) => kind !== 'dim' && !follows(name));
}
