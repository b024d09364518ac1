// The strategies on one recorded search, with drift and outliers added.
import { expect, it } from 'vitest';
import { median } from '../../timing/statistics.ts';
import { idOf, Space } from '../space.ts';
import { family, machine, replay, searchIn } from '../testing.ts';
import recorded from './matmul.recorded.json' with { type: 'json' };

const families = [family('tile', recorded.lists)];
const points = await new Space(families).list();
const records = new Map(points.map(({ id }, i) => [id, { ns: 1000 * recorded.us[i], checkMs: recorded.checkMs[i] }]));
const best = 1000 * Math.min(...recorded.us);

async function searched(policy, seed) {
  const evaluator = replay((choice) => records.get(idOf(choice)), { noise: machine(seed) });
  const { winner, search } = await searchIn(families, evaluator, { budget: 3600, seed, ...policy });
  return { ...search, winner, over: records.get(idOf(winner)).ns / best };
}

const overSeeds = (policy) => Promise.all(Array.from({ length: 9 }, (_, seed) => searched(policy, seed)));

it('exhaustive tries all, and finds the best', async () => {
  expect(await searched({ strategy: 'exhaustive' }, 1)).toMatchObject({ tried: 320, ended: 'exhausted', over: 1 });
});

it.each(['local', 'model'])('%s stops early, and does better than random does with as many tries', async (strategy) => {
  const guided = await overSeeds({ strategy });
  for (const { ended, tried } of guided) expect([ended, tried < 64]).toEqual(['converged', true]);
  const tries = Math.round(median(guided.map(({ tried }) => tried)));
  // The time that random sampling's best of that many is as likely to beat as not.
  const byChance = recorded.us.toSorted((a, b) => a - b)[Math.floor(320 * (1 - 0.5 ** (1 / tries)))];
  expect(median(guided.map(({ over }) => over))).toBeLessThan((1000 * byChance) / best);
});

it('random goes on until the budget ends, the same way for the same seed', async () => {
  const [one, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => searched({ strategy: 'random', budget: 40 }, seed)),
  );
  expect([one.ended, Math.abs(one.seconds - 40) < 6]).toEqual(['budget', true]);
  expect(again.leads).toEqual(one.leads);
  expect(other.leads).not.toEqual(one.leads);
});

const SEEDED = ['exhaustive', 'local', 'model'].flatMap((strategy) => [1, 2, 3].map((seed) => [strategy, seed]));

it.each(SEEDED)('%s spends a short budget on the variant that leads (seed %i)', async (strategy, seed) => {
  const sizes = (count) => ({ SIZE: Array.from({ length: count }, (_, i) => i + 1) });
  const evaluator = replay(({ variant, config }) => ({
    ns: variant === 'slow' ? 9e8 : 4e7 / config.SIZE,
    checkMs: 1000,
  }));
  const { winner, search } = await searchIn([family('slow', sizes(50)), family('quick', sizes(4))], evaluator, {
    strategy,
    seed,
  });
  expect([idOf(winner), search.ended]).toEqual(['quick SIZE=4', 'budget']);
});
