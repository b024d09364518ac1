import { BATCH, type Strategy } from './strategy.ts';

/** Draws without replacement until the budget ends. */
export const random: Strategy = {
  converges: false,
  async *propose({ draw }) {
    for (let batch = await draw(BATCH); batch.length > 0; batch = await draw(BATCH)) yield batch;
  },
};
