import { formatNumber } from '../base/count.ts';
import { fail } from '../base/outcome.ts';
import { evaluate, namesOf, type Expr } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Config } from './plan.ts';
import { receivedBy, skip, type Workload } from './workload.ts';

/** The most branches that `where` may cut off before the first combination that meets it. */
const MOST_DEAD_ENDS = 100_000;

/** Each is tried once `after` tune values are chosen, which cuts off whole branches of a large space. */
export function conditionsOf({ where, tune }: Variant): { condition: Expr; after: number }[] {
  return where.map((condition) => {
    const names = namesOf(condition);
    return { condition, after: tune.findLastIndex(({ name }) => names.includes(name)) + 1 };
  });
}

/** The first combination of tune values that meets the variant's `where`. `set` replaces a name's list. */
export function chooseConfig(variant: Variant, workload: Workload, set: Config = {}): Config {
  const { dtype } = workload.inputs[0] ?? workload.outputs[0]!;
  if (variant.dtypes && !variant.dtypes.includes(dtype)) {
    skip('not-eligible', `\`${variant.name}\` serves ${variant.dtypes.join(', ')}, not ${dtype}.`, variant.span);
  }
  const axes = variant.tune.map(({ name, values }) => ({
    name,
    values: Object.hasOwn(set, name) ? [set[name]!] : values,
  }));
  const due = conditionsOf(variant);
  const scope = receivedBy(variant, workload).scope;
  let unmet = variant.where[0];
  let deadEnds = 0;
  const search = (depth: number): boolean => {
    const broken = due.find(({ condition, after }) => after === depth && !evaluate(condition, scope));
    if (broken) unmet = broken.condition;
    if (broken && ++deadEnds > MOST_DEAD_ENDS) {
      const none = `None of the first ${formatNumber(MOST_DEAD_ENDS)} combinations meets \`where\`.`;
      fail('binding', `${none} Start each list with a value that does.`, broken.condition.span);
    }
    const axis = axes[depth];
    return !broken && (!axis || axis.values.some((value) => scope.set(axis.name, value) && search(depth + 1)));
  };
  if (!search(0)) {
    const subject = axes.length > 0 ? 'No tune values for this case meet' : 'This case does not meet';
    skip('not-eligible', `${subject} \`${unmet!.text}\`.`, unmet!.span);
  }
  return Object.fromEntries(axes.map(({ name }) => [name, scope.get(name)!]));
}

export function combinationsOf(families: { tune: { values: number[] }[] }[]): number {
  return families.reduce((sum, { tune }) => sum + tune.reduce((count, { values }) => count * values.length, 1), 0);
}
