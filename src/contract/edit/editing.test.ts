import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { inline } from './editing.ts';

test('quotes what YAML or FKC would misread, and no more', () => {
  const value = { on: ['Null', 'True', 'oN', 'n', 'y'], shape: ['2 * n', 'min(a, b)', 3], file: 'a [ 1 ].npy' };
  expect(inline({ ...value, absent: undefined, dims: new Map() })).toBe(
    '{ "on": ["Null", "True", "oN", n, y], shape: [2 * n, "min(a, b)", 3], file: "a [ 1 ].npy", dims: {} }',
  );
});

test('any text or number reads back the same, from one line', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1 \n\t:#-,[]{}"\'`!&*~.é') });
  fc.assert(
    fc.property(fc.oneof(text, fc.double()), (value) => {
      const written = inline(value);
      expect(written).not.toContain('\n');
      expect(parse(`a: ${written}\nb: [${written}]`)).toEqual({ a: value, b: [value] });
    }),
    { seed: 1, numRuns: 300 },
  );
});
