// What the view needs of a layout of any size, without visiting its elements.
import type { Layout } from '../../base/layout.ts';
import { addressOf, clamped } from '../../tensor/layout.ts';

/** Strides that overlap make the search for an address's elements a subset sum, so it has an end. */
const MAX_STEPS = 2000;

/** The address that a read at `at` goes to. Null where it gives the clamp's value. */
export function readAt(layout: Layout, at: number[]): number | null {
  const bent = clamped(layout, at);
  return bent && addressOf(layout, bent);
}

/** The whole numbers in the inclusive `ranges`, which ascend by their starts, with null for each run left out. */
export function elided(...ranges: [number, number][]): (number | null)[] {
  const kept: (number | null)[] = [];
  let next = ranges[0]![0];
  for (const [from, to] of ranges) {
    // A mark in place of one number would save nothing.
    if (from > next + 1) kept.push(null);
    for (let at = from > next + 1 ? from : next; at <= to; at++) kept.push(at);
    next = Math.max(next, to + 1);
  }
  return kept;
}

export interface Owners {
  /** One of the elements at the address. */
  first: number[] | null;
  count: number;
  /** False where the search gave up, and there may be more. */
  exact: boolean;
}

/** The elements that lie at `address`. */
export function ownersOf({ shape, strides, offset }: Layout, address: number): Owners {
  const owners: Owners = { first: null, count: 0, exact: true };
  if (shape.includes(0)) return owners;
  const copies = shape.reduce((product, extent, axis) => (strides[axis] === 0 ? product * extent : product), 1);
  const axes = [...shape.keys()].filter((axis) => strides[axis] !== 0);
  axes.sort((a, b) => Math.abs(strides[b]!) - Math.abs(strides[a]!));
  const reach = (from: number, side: (a: number, b: number) => number): number =>
    axes.slice(from).reduce((sum, axis) => sum + side(0, (shape[axis]! - 1) * strides[axis]!), 0);
  const at = shape.map(() => 0);
  let steps = 0;

  function search(depth: number, rest: number): void {
    const axis = axes[depth];
    if (axis === undefined) {
      if (rest !== 0) return;
      owners.first ??= [...at];
      owners.count += copies;
      return;
    }
    // Only the coordinates that leave a rest which the smaller strides can reach.
    const ends = [Math.min, Math.max].map((side) => (rest - reach(depth + 1, side)) / strides[axis]!);
    const last = Math.min(shape[axis]! - 1, Math.floor(Math.max(...ends)));
    for (at[axis] = Math.max(0, Math.ceil(Math.min(...ends))); at[axis] <= last; at[axis]++) {
      owners.exact &&= ++steps <= MAX_STEPS;
      if (!owners.exact) return;
      search(depth + 1, rest - at[axis] * strides[axis]!);
    }
  }

  search(0, address - offset);
  return owners;
}
