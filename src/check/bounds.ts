// The values that a contract names: how far `where` lets a dim or a param go, and where a dim passes a number in a launch.
import { capture } from '../base/outcome.ts';
import type { Term } from '../contract/expr-parser.ts';
import { evaluate, namesOf, termsOf, type Expr } from '../contract/expr.ts';
import type { Kernel, Param, Variant } from '../contract/kernel.ts';
import { paramNeeds } from '../contract/params.ts';
import { entryStepsOf } from '../contract/steps.ts';
import type { Config } from '../plan/plan.ts';
import { scopeWith, shapedWorkload, type Workload } from '../plan/workload.ts';
import { numbersIn } from './dims.ts';

/** A condition that still holds here is no bound. */
const ENDLESS = 2 ** 40;

/** The last whole number from `from` on for which a monotonic test holds. */
function lastWhere(from: number, holds: (value: number) => boolean): number | undefined {
  if (!holds(from)) return undefined;
  let [good, bad] = [from, 2 * from || 1];
  for (; holds(bad); [good, bad] = [bad, 2 * bad]) if (bad > ENDLESS) return undefined;
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (holds(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

function conjunctsOf(term: Term): Term[] {
  return term.kind === 'binary' && term.op === '&&' ? [...conjunctsOf(term.left), ...conjunctsOf(term.right)] : [term];
}

/** `small` has the other dims. NaN where the expression has no value. */
function valueAt(expr: Expr, small: Workload, config: Config, dim: string, value: number): number {
  const { kernel, key, case: model } = small;
  const shapedAt = (size: number): Workload | undefined => {
    const shaped = capture(() => shapedWorkload(kernel, { ...model, dims: new Map(model.dims).set(dim, size) }, key));
    return shaped.ok ? shaped.value : undefined;
  };
  // `n` and `x.dim[0]` come from shapes, which may be whole only at multiples of the dim's least size.
  const derived = namesOf(expr).some((name) => !model.dims.has(name) && !model.params.has(name) && !(name in config));
  const shaped = derived ? (shapedAt(value) ?? shapedAt(value - (value % model.dims.get(dim)!))) : undefined;
  const found = capture(() => evaluate(expr, scopeWith(shaped ?? small, config).set(dim, value)));
  return found.ok ? found.value : NaN;
}

/** The conditions in `where` that set a bound, and not a multiple or a single value. */
function inequalitiesOf(kernel: Kernel, variant: Variant): Expr[] {
  const isOrdering = (tree: Term): boolean =>
    termsOf(tree).every((term) => term.kind !== 'binary' || !['%', '==', '!='].includes(term.op));
  return [...kernel.where, ...variant.where].flatMap((expr) =>
    conjunctsOf(expr.tree)
      .filter(isOrdering)
      .map((tree) => ({ ...expr, tree })),
  );
}

/** The largest value of `dim` that the inequalities in `where` allow, with the other dims as `small` has them. */
export function boundOf(dim: string, small: Workload, variant: Variant, config: Config): number | undefined {
  const inequalities = inequalitiesOf(small.kernel, variant);
  return lastWhere(small.case.dims.get(dim)!, (value) =>
    inequalities.every((expr) => valueAt(expr, small, config, dim, value) !== 0),
  );
}

/** The last values that `where` allows a param, with all else as in `scope`. An f32 has none at a strict inequality. */
export function paramBounds(
  { name, kind }: Param,
  scope: ReadonlyMap<string, number>,
  kernel: Kernel,
  variant: Variant,
): number[] {
  const inequalities = inequalitiesOf(kernel, variant).filter((expr) => namesOf(expr).includes(name));
  const holds = (value: number): boolean => {
    const met = capture(() => inequalities.every((expr) => evaluate(expr, new Map(scope).set(name, value))));
    return met.ok && met.value;
  };
  if (kind === 'f32') {
    const numbers = inequalities.flatMap(numbersIn).flatMap((number) => [number, 0 - number]);
    const isLast = (value: number): boolean => [1, -1].some((way) => !holds(value + way * 1e-9 * (value || 1)));
    return numbers.filter((value) => holds(value) && isLast(value) && !paramNeeds(kind, value));
  }
  return [1, -1].flatMap((way) => {
    const at = (steps: number): number => scope.get(name)! + way * (steps - 1);
    const last = lastWhere(1, (steps) => holds(at(steps)));
    return last === undefined || paramNeeds(kind, at(last)) ? [] : at(last);
  });
}

/**
 * For each number that a launch compares with, or divides, something that grows with `dim`: the least value of `dim`
 * that takes it past the number. For `min(len / 64, 1024)` these are 65 and 65,537.
 */
export function launchThresholds(dim: string, small: Workload, variant: Variant, config: Config): number[] {
  const from = small.case.dims.get(dim)!;
  const counts = entryStepsOf(variant.steps).flatMap(({ launch }) => launch?.counts ?? []);
  return counts.flatMap((count) =>
    termsOf(count.tree).flatMap((term) => {
      const at = (tree: Term, value: number): number => valueAt({ ...count, tree }, small, config, dim, value);
      const sides = term.kind === 'call' ? term.args : term.kind === 'binary' ? [term.left, term.right] : [];
      const grows = sides.map((side) => at(side, from * 2 ** 24) > at(side, from));
      const numbers = sides.filter((_, i) => !grows[i]).map((side) => at(side, from));
      return sides
        .filter((_, i) => grows[i])
        .flatMap((side) => numbers.flatMap((number) => lastWhere(from, (value) => at(side, value) <= number) ?? []))
        .map((last) => last + 1);
    }),
  );
}
