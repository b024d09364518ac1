import { expect, test } from 'vitest';
import { binAt, binsOf, nextWrong, planeOf } from './plane.ts';

function viewOf(shape: number[]) {
  const count = shape.reduce((a, b) => a * b, 1);
  const want = Float64Array.from({ length: count }, (_, index) => index);
  return { name: 'out', dtype: 'F32', shape, got: want.slice(), want, status: new Uint8Array(count), worst: null };
}

test.each([
  [[], { rows: 1, columns: 1, count: 1 }],
  [[5], { rows: 1, columns: 5, count: 5 }],
  [[1001], { rows: 32, columns: 32, count: 1001 }],
  [[2, 3, 4, 5], { rows: 4, columns: 5, count: 20 }],
])('lays out shape %j', (shape, plane) => {
  expect(planeOf(shape)).toEqual(plane);
});

test('one wrong element of a million stands for its bin, though a right one is further off', () => {
  const view = viewOf([1000, 1000]);
  view.status[777_333] = 1;
  view.got[777_334] += 5;
  const plane = planeOf(view.shape);
  const bins = binsOf(view, plane, 0);
  const { row, column } = binAt(plane, bins, 777_333);
  expect(binAt(plane, bins, 777_334)).toEqual({ row, column });
  expect(bins.elements[row * bins.columns + column]).toBe(777_333);
});

test('the colours span the finite right values of the slice, whatever the kernel wrote', () => {
  const view = viewOf([2, 2, 2]);
  view.got[5] = 1e30;
  view.want[7] = Infinity;
  expect(binsOf(view, planeOf(view.shape), 4)).toMatchObject({ low: 4, high: 6 });
});

test('a short last row leaves its bins empty', () => {
  const view = viewOf([17]);
  expect([...binsOf(view, planeOf([17]), 0).elements.slice(15, 18)]).toEqual([15, 16, -1]);
});

test('the next wrong element is found round the end', () => {
  const view = viewOf([6]);
  expect(nextWrong(view, 0)).toBe(-1);
  view.status[1] = 2;
  expect(nextWrong(view, 4)).toBe(1);
});
