// How a vector's envelope becomes a line.
import { columnOf, type Envelope } from '../../tensor/picture.ts';
import type { Values } from '../../tensor/values.ts';

export type Range = [low: number, high: number];

/** All its elements lie along one axis. */
export const isLine = (shape: number[]): boolean => shape.filter((extent) => extent > 1).length === 1;

export function rangeOf({ lows, highs }: Envelope): Range {
  const low = Math.min(...lows);
  const high = Math.max(...highs);
  return low <= high ? [low, high] : [0, 0];
}

/** For each column, the first element that is wrong, unwritten or not finite, and has no business to be; else -1. */
export function oddOnes(got: Values, status: Uint8Array, columns: number, verified: boolean): Int32Array {
  const odd = new Int32Array(columns).fill(-1);
  for (let index = got.length - 1; index >= 0; index--)
    if (status[index] || (!verified && !Number.isFinite(got[index]))) odd[columnOf(index, got.length, columns)] = index;
  return odd;
}

/** From 0 at the top to 1. What is out of range stays at the edge, and NaN at the top. */
export function heightOf(value: number, [low, high]: Range): number {
  if (value === low && low === high) return 0.5;
  return Number(Math.min(1, Math.max(0, (high - value) / (high - low) || 0)).toFixed(4));
}

/** For a view box with a unit for each column, and of height 1. */
export function pathOf({ lows, highs }: Envelope, range: Range): string {
  const parts = Array.from(lows, (low, column) => {
    if (low > highs[column]!) return '';
    const joined = lows[column - 1]! <= highs[column - 1]!;
    const ends = joined && low < lows[column - 1]! ? [highs[column]!, low] : [low, highs[column]!];
    return `${joined ? 'L' : 'M'}${column + 0.5} ${ends.map((end) => heightOf(end, range)).join('V')}`;
  });
  return parts.join('');
}
