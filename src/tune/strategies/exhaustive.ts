import { shuffled, type Family, type Point } from '../space.ts';
import { BATCH, ranked, type Knowledge, type Strategy } from './strategy.ts';

/** For a search that is cut short: the variant that is fastest so far goes first, and within one it is a fair sample. */
function* byPromise(points: Point[], { open, scored, random }: Knowledge): Generator<Point[]> {
  let left = shuffled(points, random);
  while ((left = left.filter(open)).length > 0) {
    const places = new Map<Family, number>();
    for (const { point } of ranked(scored())) if (!places.has(point.family)) places.set(point.family, places.size);
    const placeOf = ({ family }: Point): number => places.get(family) ?? places.size;
    yield left.sort((a, b) => placeOf(a) - placeOf(b)).splice(0, BATCH);
  }
}

/** Every candidate. */
export const exhaustive: Strategy = {
  converges: false,
  async *propose(knowledge) {
    const { space, open } = knowledge;
    const points = await space.list();
    if (points) return yield* byPromise(points, knowledge);
    const batch: Point[] = [];
    for await (const point of space.inOrder(space.families, Infinity)) {
      if (point && open(point) && batch.push(point) === BATCH) yield batch.splice(0);
    }
    yield batch;
  },
};
