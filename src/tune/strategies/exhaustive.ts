import type { Point } from '../space.ts';
import { random } from './random.ts';
import { BATCH, type Strategy } from './strategy.ts';

/** Every candidate. A space that can be listed is shuffled, so that a search cut short has seen a fair sample. */
export const exhaustive: Strategy = {
  converges: false,
  async *propose(knowledge) {
    const { space, open } = knowledge;
    if (await space.list()) return yield* random.propose(knowledge);
    const batch: Point[] = [];
    for await (const point of space.inOrder(space.families, Infinity)) {
      if (point && open(point) && batch.push(point) === BATCH) yield batch.splice(0);
    }
    yield batch;
  },
};
