// Dims from shapes: those that a step binds to a callee, or those of a case's files.
import { capture } from '../base/outcome.ts';
import { bareName, evaluate, namesOf, type Expr } from './expr.ts';
import { snapped } from '../runtime/formula.ts';

/** An extent, and what it has to come to. */
export interface Equation {
  expr: Expr;
  extent: number;
}

const MAX_DIM = 2 ** 32;

/** The least whole number that passes, where all above it do too. */
function leastWhere(passes: (value: number) => boolean): number {
  let [low, high] = [0, MAX_DIM];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The value of `dim` that meets equations in which it is the only unknown. Extents are taken to grow or shrink
 * steadily with a dim, as `2 * len + 1` and `ceil(len / 4)` do. `hint` settles it where several values would do.
 */
function solveFor(dim: string, equations: Equation[], known: Map<string, number>, hint?: number): number | undefined {
  const scope = new Map(known);
  const miss = ({ expr, extent }: Equation, value: number): number => {
    const got = capture(() => snapped(evaluate(expr, scope.set(dim, value))));
    return got.ok ? got.value - extent : NaN;
  };
  const meets = (value: number): boolean => equations.every((one) => miss(one, value) === 0);
  if (hint !== undefined && meets(hint)) return hint;
  const leasts = equations.map((one) => {
    const sign = miss(one, MAX_DIM) < miss(one, 1) ? -1 : 1;
    return leastWhere((value) => sign * miss(one, value) >= 0);
  });
  const least = Math.max(...leasts);
  return meets(least) && !meets(least + 1) ? least : undefined;
}

/**
 * Adds to `known` each of `dims` that the equations settle. Where they leave one open, it takes its hint, the
 * caller's value of the same name. Whether every equation then holds is for the caller to check.
 */
export function solveDims(
  dims: string[],
  equations: Equation[],
  known: Map<string, number>,
  hints: ReadonlyMap<string, number>,
): void {
  for (const { expr, extent } of equations) {
    const name = bareName(expr);
    if (name !== undefined && dims.includes(name) && !known.has(name)) known.set(name, extent);
  }
  const open = (): string[] => dims.filter((dim) => !known.has(dim));
  const settles = (dim: string): boolean => {
    const own = equations.filter(({ expr }) => String(open().filter((one) => namesOf(expr).includes(one))) === dim);
    const value = own.length > 0 ? solveFor(dim, own, known, hints.get(dim)) : undefined;
    if (value !== undefined) known.set(dim, value);
    return value !== undefined;
  };
  while (open().length > 0) {
    if (open().some(settles)) continue;
    const hinted = open().find((dim) => hints.has(dim));
    if (hinted === undefined) return;
    known.set(hinted, hints.get(hinted)!);
  }
}
