import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, extentOf } from '../../tensor/layout.ts';
import { coordinatesOf, elementCount } from '../../tensor/shape.ts';
import { formOf, parseLayoutFields } from './form.ts';
import { elided, ownersOf } from './memory.ts';

const parsed = (shape: string, strides = '', offset = '') =>
  parseLayoutFields({ shape, strides, offset, mode: 'mirror', value: '0' });

test("an address's owners are the elements that a visit to each finds there", () => {
  const axis = fc.record({ extent: fc.integer({ min: 0, max: 3 }), stride: fc.integer({ min: -5, max: 5 }) });
  fc.assert(
    fc.property(fc.array(axis, { maxLength: 5 }), (axes) => {
      const layout = parsed(axes.map(({ extent }) => extent).join(), axes.map(({ stride }) => stride).join());
      expect(parseLayoutFields(formOf(layout))).toEqual(layout);
      const addresses = Array.from({ length: elementCount(layout.shape) }, (_, index) =>
        addressOf(layout, coordinatesOf(index, layout.shape)),
      );
      for (let address = 0; address <= extentOf(layout); address++) {
        const { first, count, exact } = ownersOf(layout, address);
        expect([count, exact]).toEqual([addresses.filter((one) => one === address).length, true]);
        expect(first && addressOf(layout, first)).toBe(count > 0 ? address : null);
      }
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('a huge layout is worked out, and a tangled one says that it was not', () => {
  expect(ownersOf(parsed('40000, 50000'), 1_999_999_999)).toEqual({ first: [39999, 49999], count: 1, exact: true });
  expect(ownersOf(parsed('9999, 9999, 9999', '2, 2, 2'), 20_001)).toEqual({ first: null, count: 0, exact: false });
});

test('runs are left out only where that saves room', () => {
  expect(elided([0, 1], [3, 4], [4, 5], [9, 9])).toEqual([0, 1, 2, 3, 4, 5, null, 9]);
  expect(elided([0, -1])).toEqual([]);
});

test.each([
  [['3, a'], 'whole numbers'],
  [['1 1 1 1 1 1'], 'at most 5 axes'],
  [['3×4', '1'], 'needs 2 whole strides'],
  [['3', '-1', '1'], 'below 2'],
  [['65536, 65536'], 'past address'],
])('the form %j is refused', (fields, words) => expect(parsed(...fields)).toContain(words));
