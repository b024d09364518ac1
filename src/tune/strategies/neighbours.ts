import { pointAt, type Family, type Point } from '../space.ts';

const sortedLists = new WeakMap<Family, number[][]>();

/** Each of a variant's lists from least to most, however the contract writes it. */
export function axesOf(family: Family): number[][] {
  const sort = (): number[][] => family.tune.map(({ values }) => values.toSorted((a, b) => a - b));
  return sortedLists.get(family) ?? sortedLists.set(family, sort()).get(family)!;
}

/** The candidates that are `steps` up or down one list. */
export function neighboursOf({ family, values }: Point, steps: number): Point[] {
  return axesOf(family).flatMap((sortedValues, axis) =>
    [-steps, steps].flatMap((by) => {
      const value = sortedValues[sortedValues.indexOf(values[axis]!) + by];
      return (value !== undefined && pointAt(family, values.with(axis, value))) || [];
    }),
  );
}
