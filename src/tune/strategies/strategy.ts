import { pointAt, type Family, type Point, type Random, type Space } from '../space.ts';

/** A candidate's time in the search's own unit, free of drift; null if it is wrong or did not run. */
export interface Scored {
  point: Point;
  score: number | null;
}

export interface Knowledge {
  space: Space;
  random: Random;
  /** It has not been tried, and may be. */
  open(point: Point): boolean;
  /** All that have been tried. */
  scored(): Scored[];
  /** Open candidates at random, by default of any variant; none only if none is left. */
  draw(count: number, among?: Family[]): Promise<Point[]>;
}

export interface Strategy {
  /** It aims at the best, so a long run without a gain means that little is left to find. */
  converges: boolean;
  /** Open candidates, a few at a time so that they can compile together. Each batch is scored before the next is asked for. */
  propose(knowledge: Knowledge): AsyncGenerator<Point[]>;
}

export const BATCH = 4;

/** Those that have a score, fastest first. */
export function ranked<T extends Scored>(scored: T[]): (T & { score: number })[] {
  return scored.filter((one): one is T & { score: number } => one.score !== null).sort((a, b) => a.score - b.score);
}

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
