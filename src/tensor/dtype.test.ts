import { expect, test } from 'vitest';
import { decode, encode, fromOrdinal, isDtype, ordinal, roundTo, ulpDistance } from './dtype.ts';
import { coordinatesOf, elementCount, formatShape } from './shape.ts';

test.each([
  ['F32', [0.1, 2 ** 24 + 1, 1e39, NaN, -0], [Math.fround(0.1), 2 ** 24, Infinity, NaN, -0]],
  // The first lies just above a tie, which rounding through f32 would miss.
  ['F16', [1 + 2 ** -11 + 2 ** -40, 2049, 65520, 2 ** -25, NaN], [1 + 2 ** -10, 2048, Infinity, 0, NaN]],
  ['BF16', [1 + 2 ** -8 + 2 ** -40, 257, 259, 3.4e38, NaN], [1 + 2 ** -7, 256, 260, Infinity, NaN]],
  ['I32', [-1.9, 2 ** 31, NaN], [-1, -(2 ** 31), 0]],
  ['U32', [1.9, -1, 2 ** 32 + 5], [1, 2 ** 32 - 1, 5]],
])('%s rounds, and its bytes hold the same at any offset', (dtype, values, rounded) => {
  expect([...roundTo(dtype, new Float64Array(values))]).toEqual(rounded);
  expect([...decode(dtype, encode(dtype, values))]).toEqual(rounded);
  expect([...decode(dtype, Buffer.from([0, ...encode(dtype, values), 0]).subarray(1))]).toEqual(rounded);
});

test.each([
  ['F16', 0x7c00],
  ['BF16', 0x7f80],
])('every %s is numbered by its bits', (dtype, infinity) => {
  const bits = Uint16Array.from({ length: infinity + 1 }, (_, i) => i);
  const values = decode(dtype, new Uint8Array(bits.buffer));
  expect(values.findIndex((value, i) => ordinal(dtype, value) !== i || fromOrdinal(dtype, -i) !== -value)).toBe(-1);
});

test.each([
  ['F32', 1, 1 + 2 ** -23, 1],
  ['F32', 1, 2, 2 ** 23],
  ['F32', -(2 ** -149), 2 ** -149, 2],
  ['F32', -0, 0, 0],
  ['F32', -Infinity, Infinity, 2 * 0x7f800000],
  ['F16', -1, 1, 2 * 0x3c00],
  ['F16', NaN, NaN, 0],
  ['F16', NaN, Infinity, Infinity],
  ['U32', 0, 2 ** 32 - 1, 2 ** 32 - 1],
])('in %s, from %d to %d is %d steps', (dtype, a, b, steps) => expect(ulpDistance(dtype, a, b)).toBe(steps));

test('only those of the table are dtypes', () => {
  expect(['F16', 'f16', 'BF16', 'F64', 'constructor'].filter(isDtype)).toEqual(['F16', 'BF16']);
});

test('shapes', () => {
  expect([[], [3, 5], [1e300, 1e300, 0]].map(elementCount)).toEqual([1, 15, 0]);
  expect(coordinatesOf(22, [2, 3, 4])).toEqual([1, 2, 2]);
  expect([[], [3, 5]].map(formatShape)).toEqual(['scalar', '3×5']);
});
