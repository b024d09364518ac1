import fc from 'fast-check';
import { expect, test } from 'vitest';
import { roundTo } from './dtype.ts';
import { normal, uniform } from './random.ts';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('a seed means the same data for ever', () => {
  expect([...uniform('F32', 3, -1, 1, 1, 'a')]).toEqual([0.28326135873794556, -0.07739415019750595, 0.669251561164856]);
  expect([...uniform('F16', 3, -1, 1, 1, 'a')]).toEqual([0.283203125, -0.077392578125, 0.66943359375]);
  expect([...uniform('I32', 4, 0, 100, 1, 'a')]).toEqual([64, 46, 83, 42]);
  expect([...normal('F32', 3, -1, 1, 1, 'a')]).toEqual([1.1356626749038696, -1.5835169553756714, 0.199786975979805]);
});

test('uniform values are of the dtype and within the bounds', () => {
  const holds = (dtype, lo, width, seed) => {
    const values = uniform(dtype, 200, lo, lo + width, seed, 'x');
    expect(roundTo(dtype, values)).toEqual(values);
    expect(values.filter((value) => !(value >= lo && value < lo + width))).toHaveLength(0);
  };
  const [lo, width] = [fc.double({ min: 0, max: 2000, noNaN: true }), fc.double({ min: 1.5, max: 1e10, noNaN: true })];
  fc.assert(fc.property(fc.constantFrom('F32', 'F16', 'I32', 'U32'), lo, width, fc.integer(), holds), { seed: 1 });
});

test.each([
  ['I32', -2.5, 1, [-2, -1, 0]],
  ['U32', -5, 2, [0, 1]],
  ['U32', 2 ** 32 - 2, 2 ** 32, [2 ** 32 - 2, 2 ** 32 - 1]],
  ['F16', 2048, 2052, [2048, 2050]],
  ['F32', 3, 3, [3]],
])('%s in [%d, %d) takes the values %j', (dtype, lo, hi, values) => {
  expect(new Set(uniform(dtype, 200, lo, hi, 1, 'x'))).toEqual(new Set(values));
});

test('streams and neighbouring seeds are uncorrelated from the first value', () => {
  const firsts = (offset, stream) =>
    Array.from({ length: 2000 }, (_, seed) => uniform('F32', 1, -1, 1, seed + offset, stream)[0]);
  const base = firsts(0, 'a');
  for (const other of [firsts(1, 'a'), firsts(0, 'b')])
    expect(Math.abs(3 * mean(base.map((value, i) => value * other[i])))).toBeLessThan(0.08);
});

test('normal values have the mean, spread and tails of a normal distribution', () => {
  const scores = normal('F32', 200_001, 5, 2, 1, 'x').map((value) => (value - 5) / 2);
  expect(mean(scores)).toBeCloseTo(0, 1.8);
  expect(mean(scores.map((z) => z * z))).toBeCloseTo(1, 1.8);
  expect(mean(scores.map((z) => Number(Math.abs(z) > 2)))).toBeCloseTo(0.0455, 2.4);
  expect(Math.max(...normal('U32', 1000, 0, 3, 1, 'x'))).toBeLessThan(20);
});
