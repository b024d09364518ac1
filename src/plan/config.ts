import { evaluate, namesOf } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Config } from './plan.ts';
import { receivedBy, skip, type Workload } from './workload.ts';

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
  // Each condition is tried as soon as its names have values, which cuts off whole branches of a large space.
  const due = variant.where.map((condition) => {
    const names = namesOf(condition);
    return { condition, after: axes.findLastIndex(({ name }) => names.includes(name)) + 1 };
  });
  const scope = receivedBy(variant, workload).scope;
  let unmet = variant.where[0];
  const search = (depth: number): boolean => {
    const broken = due.find(({ condition, after }) => after === depth && !evaluate(condition, scope));
    if (broken) unmet = broken.condition;
    const axis = axes[depth];
    return !broken && (!axis || axis.values.some((value) => scope.set(axis.name, value) && search(depth + 1)));
  };
  if (!search(0)) {
    const subject = axes.length > 0 ? 'No tune values for this case meet' : 'This case does not meet';
    skip('not-eligible', `${subject} \`${unmet!.text}\`.`, unmet!.span);
  }
  return Object.fromEntries(axes.map(({ name }) => [name, scope.get(name)!]));
}
