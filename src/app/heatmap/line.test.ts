import { expect, test } from 'vitest';
import { envelopeOf } from '../../tensor/picture.ts';
import { oddOnes, pathOf, rangeOf } from './line.ts';

test('one spike and one wrong element of a million show in their columns', () => {
  const [values, status] = [new Float64Array(1e6), new Uint8Array(1e6)];
  [values[250_001], values[999_999], status[600_000]] = [7, -3, 1];
  const envelope = envelopeOf(values, 4);
  expect([...envelope.lows, ...envelope.highs]).toEqual([0, 0, 0, -3, 0, 7, 0, 0]);
  expect([...oddOnes(values, status, 4, true)]).toEqual([-1, -1, 600_000, -1]);
});

test('what is NaN or unwritten breaks the line, and is no part of its range', () => {
  const envelope = envelopeOf(Float64Array.of(0, 2, NaN, 1e30, 1), 600, Uint8Array.of(0, 0, 0, 2, 0));
  expect(pathOf(envelope, rangeOf(envelope))).toBe('M0.5 1V1L1.5 0V0M4.5 0.5V0.5');
});
