// The baseline is the first eligible candidate that is right. In a small space it is sought to the end, whatever the
// budget. A large one may be wrong from end to end, so there only the start of each variant is taken in order.
import type { Entrant } from './results.ts';
import type { Point } from './space.ts';
import type { Knowledge } from './strategies/strategy.ts';
import type { Trials } from './trials.ts';

const IN_ORDER = { small: 256, large: 32 };

async function* hopefuls(trials: Trials, { space, draw }: Knowledge): AsyncGenerator<Point> {
  const small = ((await space.list())?.length ?? Infinity) <= IN_ORDER.small;
  space.heed = () => trials.heed();
  for (const family of space.families) {
    let left = small ? Infinity : IN_ORDER.large;
    for await (const point of space.inOrder([family])) {
      if (!point || left-- === 0 || trials.closed.has(family)) break;
      if (trials.open(point)) yield point;
    }
  }
  space.heed = () => trials.heed(1);
  for (let drawn = await draw(1); drawn.length > 0; drawn = await draw(1)) {
    trials.heed(1);
    yield* drawn;
  }
}

/** It is the first to lead, and its time is the unit of all scores. */
export async function findBaseline(trials: Trials, knowledge: Knowledge): Promise<Entrant | null> {
  for await (const point of hopefuls(trials, knowledge)) {
    const entrant = await trials.check(point);
    if (trials.hopeless) break;
    if (!entrant || !(await trials.isSafe(entrant)) || !(await trials.time(entrant, 1))) continue;
    entrant.score = 1;
    trials.field.update(entrant, { status: 'measured', reason: null });
    trials.field.lead(entrant);
    return entrant;
  }
  return null;
}
