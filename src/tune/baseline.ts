// The baseline is the first eligible candidate that is right. In a small space it is sought to the end, whatever the
// budget. A large one may be wrong from end to end, so there only the start of each variant is taken in order.
import type { CandidateState } from './results.ts';
import type { Point } from './space.ts';
import type { Knowledge } from './strategies/strategy.ts';
import type { Trials } from './trials.ts';

const IN_ORDER = { small: 256, large: 32 };

async function* baselineOrder(trials: Trials, { space, draw }: Knowledge): AsyncGenerator<Point> {
  const small = ((await space.list())?.length ?? Infinity) <= IN_ORDER.small;
  space.throwIfCancelled = () => trials.throwIfCancelled();
  for (const family of space.families) {
    let left = small ? Infinity : IN_ORDER.large;
    for await (const point of space.inOrder([family])) {
      if (!point || left-- === 0 || trials.closed.has(family)) break;
      if (trials.open(point)) yield point;
    }
  }
  space.throwIfCancelled = () => trials.throwIfCancelled(1);
  for (let drawn = await draw(1); drawn.length > 0; drawn = await draw(1)) {
    trials.throwIfCancelled(1);
    yield* drawn;
  }
}

/** It is the first to lead, and its time is the unit of all scores. */
export async function findBaseline(trials: Trials, knowledge: Knowledge): Promise<CandidateState | null> {
  for await (const point of baselineOrder(trials, knowledge)) {
    const state = await trials.check(point);
    if (trials.hopeless) break;
    if (!state || !(await trials.isSafe(state)) || !(await trials.time(state, 1))) continue;
    state.score = 1;
    trials.results.update(state, { status: 'measured', reason: null });
    trials.results.lead(state);
    return state;
  }
  return null;
}
