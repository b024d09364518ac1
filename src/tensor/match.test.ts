import fc from 'fast-check';
import { expect, it } from 'vitest';
import { matchRows } from './match.ts';
import { uniform } from './random.ts';

const within = (bound) => (got, want, slack) => Math.abs(got - want) <= bound + slack;

function isRight({ got, want, width, slack, allows }, rows) {
  return got.every((value, i) => {
    const at = rows[Math.floor(i / width)] * width + (i % width);
    return Object.is(value, want[at]) || (allows?.(value, want[at], slack?.[at] ?? 0) ?? false);
  });
}

const orders = (left) =>
  left.length === 0
    ? [[]]
    : left.flatMap((one) => orders(left.filter((other) => other !== one)).map((rest) => [one, ...rest]));

it('pairs all the rows whenever some order does', () => {
  const value = fc.oneof(
    { weight: 12, arbitrary: fc.nat(4) },
    { weight: 1, arbitrary: fc.constantFrom(NaN, Infinity) },
  );
  const row = fc.tuple(
    fc.array(fc.tuple(value, fc.integer({ min: -2, max: 2 }), fc.nat(1)), { minLength: 3, maxLength: 3 }),
    fc.nat(),
  );
  let pairable = 0;
  const agrees = (rows, width, exact) => {
    const shuffled = rows.toSorted((a, b) => a[1] - b[1]);
    const elements = (some) => some.flatMap(([cells]) => cells.slice(0, width));
    const table = {
      got: elements(shuffled).map(([want, error]) => want + Math.trunc(error / (exact ? 2 : 1))),
      want: elements(rows).map(([want]) => want),
      slack: elements(rows).map(([, , slack]) => slack),
      width,
      allows: exact ? null : within(1),
    };
    const found = [...matchRows([table], rows.length)];
    const possible = orders([...rows.keys()]).some((order) => isRight(table, order));
    pairable += Number(possible);
    expect(found.toSorted()).toEqual([...rows.keys()]);
    expect(isRight(table, found)).toBe(possible);
  };
  fc.assert(fc.property(fc.array(row, { maxLength: 5 }), fc.integer({ min: 1, max: 3 }), fc.boolean(), agrees), {
    seed: 1,
    numRuns: 2000,
  });
  expect(pairable).toBeGreaterThan(400);
});

it.each([
  ['dense values', 1, 5e-4, (i, noise) => noise],
  ['a grid whose first column nearly ties', 2, 5e-4, (i) => (i % 2 ? Math.floor(i / 2) % 100 : Math.floor(i / 200))],
  ['dense points', 3, 2e-5, (i, noise) => noise / 50],
])('compares about n log n elements of %s', (_, width, error, valueAt) => {
  const comparisons = [2000, 16_000].map((count) => {
    const want = uniform('F32', count * width, 0, 1, 1, 'want').map((noise, i) => valueAt(i, noise));
    const noise = uniform('F32', want.length, -error, error, 1, 'noise');
    const got = want.map((_, i) => want[(count - 1 - Math.floor(i / width)) * width + (i % width)] + noise[i]);
    let made = 0;
    const table = { got, want, width, allows: (...args) => (made++, within(1e-3)(...args)) };
    const rows = matchRows([table], count);
    const total = made;
    expect(isRight(table, rows)).toBe(true);
    return total;
  });
  expect(comparisons[1]).toBeLessThan(24 * comparisons[0]);
});

it('holds a wrong row to the expected one that is most like it', () => {
  const keys = { got: [3, 1, 2], want: [1, 2, 3], width: 1, allows: null };
  const values = { got: [35, 15, 20], want: [10, 20, 30], width: 1, allows: within(1) };
  expect([...matchRows([keys, values], 3)]).toEqual([2, 0, 1]);
});
