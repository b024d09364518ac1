import { expect, it } from 'vitest';
import { startOf } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { snapped } from '../runtime/formula.ts';
import { applyShapeRule } from './shapes.ts';

it.each([
  ['broadcast', [3, 1, 5], [4, 1], [3, 4, 5]],
  ['broadcast', [], [0], [0]],
  ['broadcast', [2], [3], undefined],
  ['matmul', [2, 3], [3, 4], [2, 4]],
  ['matmul', [7, 1, 2, 3], [5, 3, 4], [7, 5, 2, 4]],
  ['matmul', [2, 3], [3], [2]],
  ['matmul', [3], [3, 4], [4]],
  ['matmul', [2, 3], [4, 3], undefined],
])('%s of %j and %j is %j', (rule, a, b, shape) => {
  expect(capture(() => applyShapeRule({ rule, of: ['a', 'b'], span: startOf('c') }, [a, b])).value).toEqual(shape);
});

it('takes rounding error off a whole number, and leaves a fraction alone', () => {
  expect([snapped((1 / 49) * 49), snapped(0.1 * 3 * 10), snapped(1.000001), snapped(-0)]).toEqual([1, 3, 1.000001, 0]);
});
