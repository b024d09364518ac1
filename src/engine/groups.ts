// Which variants of a problem are verified in lockstep, so that their number does not add to the waits for the queue.
import type { Variant } from '../contract/kernel.ts';
import { guessNsOf } from '../gpu/limits.ts';
import type { Problem } from '../verify/problem.ts';

/** By `guessNsOf`, which makes it 250 MB of buffers on a GPU. No verdict waits long for the others of its group. */
const GROUP_NS = 5e8;

/**
 * In the contract's order. The first variant that can run is alone: its verdict then waits for no other's compiling, and
 * the others find the reference's answer at hand.
 */
export function* groupsOf(problem: Problem, software: boolean): Generator<Variant[]> {
  const group: Variant[] = [];
  let groupNs = 0;
  let isFirst = true;
  for (const variant of problem.variants) {
    const planned = problem.plan(variant);
    const ns = planned.ok ? guessNsOf(planned.value.plan, software) : 0;
    if (groupNs > 0 && groupNs + ns > GROUP_NS) {
      yield group.splice(0);
      groupNs = 0;
    }
    group.push(variant);
    if (!isFirst) groupNs += ns;
    else yield group.splice(0);
    isFirst &&= !planned.ok;
  }
  yield group;
}
