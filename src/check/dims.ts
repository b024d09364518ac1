// Dims near some targets that meet a contract's conditions. Each condition is tried as soon as its dims have values,
// which finds `len % 32 == 0`, a power of two and `total == rows * cols` alike.
import { capture } from '../base/outcome.ts';
import { evaluate, namesOf, termsOf, type Expr } from '../contract/expr.ts';
import { elementCount } from '../tensor/shape.ts';

export type Dims = Map<string, number>;

export const productOf = (dims: Dims): number => elementCount([...dims.values()]);

export interface Constraint {
  expr: Expr;
  holds(value: number): boolean;
}

/** Every value up to this is tried for a dim, and above it only likely ones. */
const SCANNED = 1100;
const SMALL_STEPS = 17;
const POWERS = Array.from({ length: 24 }, (_, power) => 2 ** power);
const MOST_EVALUATIONS = 30_000;
const NEAREST = 3;
/** One past a workgroup must not round back to a whole one, so a value on the other side counts as this much further. */
const WRONG_SIDE = 8;

export const numbersIn = ({ tree }: Expr): number[] =>
  termsOf(tree).flatMap((term) => (term.kind === 'number' ? term.value : []));

/** Nearest first. `others` are the values of the dims before this one, which it may be tied to. */
function* candidates(target: number, likely: number[], others: number[], below: boolean): Generator<number> {
  yield target;
  if (target === 0) return;
  const tied = others.flatMap((a) => [a, 2 * a, ...others.flatMap((b) => [a * b, a + b])]);
  const steps = target > SCANNED ? [...Array(SMALL_STEPS).keys(), ...POWERS, ...likely, ...others] : [];
  const multiples = steps.flatMap((step) => [Math.floor, Math.ceil].map((round) => step * round(target / step)));
  const beside = target > SCANNED ? [target - 1, target + 1] : [];
  const all = new Set([...Array(SCANNED).keys(), ...POWERS, ...likely, ...tied, ...multiples, ...beside]);
  const apart = (value: number): number =>
    Math.max(value / target, target / value) * (value < target === below ? 1 : WRONG_SIDE);
  yield* [...all]
    .filter((value) => Number.isInteger(value) && value > 0 && value !== target)
    .sort((a, b) => apart(a) - apart(b));
}

/**
 * `known` holds a written case's dims and all other names that have values. A constraint that needs more, such as
 * `x.stride[0]`, is the caller's to test, so each dim also gets a few values that such a one is likely to want.
 */
export function* dimsNear(
  targets: Dims,
  constraints: Constraint[],
  known: ReadonlyMap<string, number>,
  below = false,
): Generator<Dims> {
  const names = [...targets.keys()];
  const scope = new Map(known);
  const decidable = constraints.flatMap((constraint) => {
    const used = namesOf(constraint.expr);
    const after = names.findLastIndex((name) => used.includes(name));
    return used.every((name) => known.has(name)) ? { ...constraint, after } : [];
  });
  const bounds = constraints.flatMap(({ expr }) => numbersIn(expr)).flatMap((n) => [n - 1, n, n + 1, 2 * n, 3 * n]);
  let evaluations = 0;
  const admits = (depth: number): boolean =>
    decidable.every(({ expr, holds, after }) => {
      if (after !== depth) return true;
      evaluations++;
      const value = capture(() => evaluate(expr, scope));
      return value.ok && holds(value.value);
    });

  function* search(depth: number): Generator<Dims> {
    const name = names[depth];
    if (name === undefined) return yield new Map(names.map((one) => [one, scope.get(one)!]));
    const [target, written] = [targets.get(name)!, known.get(name)!];
    const before = names.slice(0, depth).map((one) => scope.get(one)!);
    const rounder = [4 * Math.ceil(target / 4), 2 ** Math.ceil(Math.log2(target)), written];
    const tried = new Set<number>();
    for (const value of candidates(target, [...bounds, written, 2 * written], before, below)) {
      if (evaluations > MOST_EVALUATIONS) return;
      if (tried.size >= NEAREST && !rounder.includes(value)) continue;
      if (!scope.set(name, value) || !admits(depth)) continue;
      tried.add(value);
      yield* search(depth + 1);
    }
  }

  if (admits(-1)) yield* search(0);
}
