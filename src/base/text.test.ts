import { expect, test } from 'vitest';
import { commonEnds } from './text.ts';

test('the common head and tail never overlap, and keep within a bound', () => {
  expect(commonEnds('abXde', 'abYYde')).toEqual([2, 2]);
  expect(commonEnds('aa', 'aaa')).toEqual([2, 0]);
  expect(commonEnds('', 'a')).toEqual([0, 0]);
  expect(commonEnds(['a', 'b', 'c'], ['a', 'x', 'b', 'c'], 2)).toEqual([1, 1]);
});
