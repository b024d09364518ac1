// How a tensor of any rank and size becomes a picture. A *plane* is the 2-D slice that is drawn. A large plane is cut
// into *bins*, and each bin is drawn as its most telling element. An average would hide one wrong cell among millions.
import { elementCount } from '../../tensor/shape.ts';
import type { OutputView } from '../../verify/compare.ts';

const MAX_BINS = 128;

export interface Plane {
  rows: number;
  columns: number;
  /** Its elements. Fewer than rows times columns where a vector's last row is short. */
  count: number;
}

export interface Bins {
  rows: number;
  columns: number;
  /** The index of the element that stands for each bin, row by row; -1 for a bin past the end. */
  elements: Int32Array;
  /** The finite values that the colours span: of `want` where there is one, so that garbage cannot flatten it. */
  low: number;
  high: number;
  /** The largest finite error, within tolerance and outside it. */
  rightError: number;
  wrongError: number;
}

/** The last two axes. A long vector is wrapped, at a power of two so that workgroups line up. */
export function planeOf(shape: number[]): Plane {
  if (shape.length >= 2) {
    const [rows, columns] = shape.slice(-2) as [number, number];
    return { rows, columns, count: rows * columns };
  }
  const count = elementCount(shape);
  const columns = count <= 16 ? count : Math.max(16, 2 ** Math.ceil(Math.log2(count) / 2));
  return { rows: Math.ceil(count / columns), columns, count };
}

/** The distance from the right value: 0 where they are the same NaN or infinity, and infinite where only one is. */
export function errorAt({ got, want }: OutputView, index: number): number {
  if (!want || Object.is(got[index], want[index])) return 0;
  const error = Math.abs(got[index]! - want[index]!);
  return Number.isNaN(error) ? Infinity : error;
}

/** Bins the plane whose first element is `start`. */
export function binsOf(view: OutputView, plane: Plane, start: number): Bins {
  const rows = Math.min(plane.rows, MAX_BINS);
  const columns = Math.min(plane.columns, MAX_BINS);
  const elements = new Int32Array(rows * columns).fill(-1);
  const ranks = new Int8Array(rows * columns).fill(-1);
  const errors = new Float64Array(rows * columns);
  const { got, status } = view;
  const scaled = view.want ?? got;
  let low = Infinity;
  let high = -Infinity;
  let rightError = 0;
  let wrongError = 0;

  for (let row = 0, index = start; row < plane.rows; row++) {
    const first = Math.floor((row * rows) / plane.rows) * columns;
    for (let column = 0; column < plane.columns && index < start + plane.count; column++, index++) {
      const bin = first + Math.floor((column * columns) / plane.columns);
      const error = errorAt(view, index);
      const rank = index === view.worst ? 3 : status[index] ? 2 : Number.isFinite(got[index]) ? 0 : 1;
      if (rank > ranks[bin]! || (rank === ranks[bin] && error > errors[bin]!)) {
        elements[bin] = index;
        ranks[bin] = rank;
        errors[bin] = error;
      }
      const value = scaled[index]!;
      if (Number.isFinite(value) && (view.want || status[index] !== 2)) {
        if (value < low) low = value;
        if (value > high) high = value;
      }
      if (error === Infinity) continue;
      if (status[index] === 0) rightError = Math.max(rightError, error);
      else if (status[index] === 1) wrongError = Math.max(wrongError, error);
    }
  }
  if (low > high) low = high = 0;
  return { rows, columns, elements, low, high, rightError, wrongError };
}

/** The bin of the element at `offset` in its plane. */
export function binAt(plane: Plane, bins: Bins, offset: number): { row: number; column: number } {
  return {
    row: Math.floor((Math.floor(offset / plane.columns) * bins.rows) / plane.rows),
    column: Math.floor(((offset % plane.columns) * bins.columns) / plane.columns),
  };
}

/** The next element after `from` that is wrong or unwritten, going round; -1 if there is none. */
export function nextWrong({ status }: OutputView, from: number): number {
  for (let step = 1; step <= status.length; step++) {
    const index = (from + step) % status.length;
    if (status[index]) return index;
  }
  return -1;
}
