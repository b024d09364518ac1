import fc from 'fast-check';
import { expect, test } from 'vitest';
import { denseLayout } from '../../tensor/layout.ts';
import { arrayBoard, regionText, threadBoard } from './board.ts';
import { portOn } from './fit.ts';

const boardOf = (shape, { strides, space = 'storage', size = [64, 1, 1] } = {}) =>
  arrayBoard({ name: 'a', space, layout: { ...denseLayout(shape), ...(strides && { strides }) } }, size);

test('cells are named by their logical coordinates, however they lie', () => {
  const transposed = boardOf([3, 4], { strides: [1, 3] });
  expect(regionText(transposed, [3, 4, 5])).toBe('`a[0–2, 1]`');
  expect(regionText(transposed, [11, 0])).toBe('`a[0, 0]`, `a[2, 3]`');
  expect(regionText(transposed, [0, 1, 2, 3])).toBe('4 cells of `a`');
  expect(regionText(boardOf([3], { strides: [2] }), [0, 1])).toBe('2 cells of `a`, 1 in its gaps');
  expect(regionText(boardOf([]), [0])).toBe('`a`');
});

test('a line wraps at a warp, but a flat tile at the rows of its workgroup', () => {
  expect(boardOf([272])).toMatchObject({ columns: 32, rows: 9 });
  expect(boardOf([272], { space: 'workgroup', size: [16, 16, 1] })).toMatchObject({ columns: 17, rows: 16 });
});

test('threads lie by their global ids', () => {
  const board = threadBoard({ launch: { workgroups: [2, 1, 1], size: [2, 2, 1] }, groups: [{}, {}], groupSize: 4 });
  const cells = [...Array(8).keys()];
  expect([board.shape, cells.map(board.addressAt)]).toEqual([
    [2, 4],
    [0, 1, 4, 5, 2, 3, 6, 7],
  ]);
  expect(cells.map(board.zoneAt)).toEqual([0, 0, 1, 1, 0, 0, 1, 1]);
});

test('the port stays on the board, and brings the wanted cell into sight', () => {
  const board = boardOf([100, 70]);
  const some = fc.integer({ min: 1, max: 70 });
  const ports = fc.record({ top: fc.nat(200), left: fc.nat(200), rows: some, columns: some });
  const property = fc.property(ports, fc.nat(99), fc.nat(69), (port, row, column) => {
    const { top, left, rows, columns } = portOn(board, port, [70 * row + column]);
    const holds = (first, count, at, length) =>
      first >= 0 && first <= at && at < first + count && first + count <= length;
    return holds(top, rows, row, 100) && holds(left, columns, column, 70);
  });
  fc.assert(property, { seed: 1 });
});
