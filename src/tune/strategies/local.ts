import { shuffled } from '../space.ts';
import { BATCH, neighboursOf, ranked, type Strategy } from './strategy.ts';

/** How far along one list it looks, and from how many of the fastest, before it jumps. */
const REACH = [1, 2, 4];
const FOOTHOLDS = 3;

/** Climbs from the best of a few random candidates, changing one value at a time. */
export const local: Strategy = {
  converges: true,
  async *propose({ draw, open, random, scored }) {
    for (let batch = await draw(2 * BATCH); batch.length > 0;) {
      yield batch;
      const near = ranked(scored())
        .slice(0, FOOTHOLDS)
        .flatMap(({ point }) => REACH.map((steps) => neighboursOf(point, steps).filter(open)))
        .find((points) => points.length > 0);
      batch = near ? shuffled(near, random).slice(0, BATCH / 2) : await draw(BATCH);
    }
  },
};
