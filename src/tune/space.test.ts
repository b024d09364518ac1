import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Space } from './space.ts';
import { family, seeded } from './testing.ts';

const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const lists = (axes, count) => Object.fromEntries(upTo(axes).map((axis) => [`A${axis}`, upTo(count)]));

it('lists a small space as the contract writes it', async () => {
  const space = new Space([family('a', { X: [2, 1], Y: [3, 4] }, ({ X, Y }) => X + Y !== 5), family('b')]);
  expect((await space.list()).map(({ id }) => id)).toEqual(['a X=2 Y=4', 'a X=1 Y=3', 'b']);
  expect([{ X: 2, Y: 3 }, { X: 7, Y: 3 }, { X: 2 }].map((config) => space.find({ variant: 'a', config }))).toEqual([
    null,
    null,
    null,
  ]);
});

it('draws distinct, open candidates that meet `where` from a trillion, and looks at few', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(), async (seed) => {
      let looks = 0;
      const space = new Space([family('a', lists(12, 10), ({ A0, A11 }) => (looks++, A0 <= A11))]);
      const drawn = await space.draw(50, seeded(seed), ({ config }) => config.A5 !== 3);
      expect(new Set(drawn.map(({ id }) => id)).size).toBe(50);
      expect(drawn.filter(({ config }) => config.A0 > config.A11 || config.A5 === 3)).toEqual([]);
      expect(looks).toBeLessThan(30_000);
    }),
    { seed: 1, numRuns: 3 },
  );
});

it('finds the three of 100,000 that meet `where`, and lets other work in meanwhile', async () => {
  let [looks, longest] = [0, 0];
  const timer = setInterval(() => ([longest, looks] = [Math.max(longest, looks), 0]));
  const where = (config) => (looks++, Object.values(config).every((value) => value === config.A0 && value > 6));
  const listed = await new Space([family('a', lists(5, 10), where)]).list();
  clearInterval(timer);
  expect(listed.map(({ config }) => config.A4)).toEqual([7, 8, 9]);
  expect(Math.max(longest, looks)).toBeLessThan(10_000);
});

it('can be made to give up a space in which nothing is to be found', async () => {
  const space = new Space([family('a', lists(12, 10), () => false)]);
  let pauses = 0;
  space.throwIfCancelled = () => expect(++pauses).toBeLessThan(5);
  await expect(space.draw(1, seeded(1), () => true)).rejects.toThrow();
  expect(pauses).toBe(5);
});
