// A kernel on one workload, in the tuner's terms.
import { capture } from '../base/outcome.ts';
import { evaluate } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import { callStepsOf } from '../contract/steps.ts';
import { chooseConfig, combinationsOf, conditionsOf } from '../plan/config.ts';
import { receivedBy, type Workload } from '../plan/workload.ts';
import type { Family } from './space.ts';
import type { DecisionScope, ProblemSummary } from './types.ts';

function familyOf(variant: Variant, workload: Workload): Family {
  // Every combination of a broken variant is broken alike.
  if (variant.diagnostics.length > 0) return { name: variant.name, tune: [], admits: () => true };
  const tune = variant.tune.map(({ name, values }) => ({ name, values }));
  const due = conditionsOf(variant);
  const { scope } = receivedBy(variant, workload);
  const admits = (values: number[]): boolean => {
    values.forEach((value, axis) => scope.set(tune[axis]!.name, value));
    const met = capture(() =>
      due.every(({ condition, after }) => after !== values.length || evaluate(condition, scope)),
    );
    // A condition that has no value is the candidate's error, which planning it will report.
    return !met.ok || met.value;
  };
  return { name: variant.name, tune, admits };
}

/** Of the variants that serve this dtype and case. */
export function familiesOf(variants: Variant[], workload: Workload): Family[] {
  const serves = (variant: Variant): boolean =>
    capture(() => chooseConfig({ ...variant, tune: [], where: [] }, workload)).ok;
  return variants
    .filter(serves)
    .map((variant) => familyOf(variant, workload))
    .filter((family) => family.admits([]));
}

export function decisionScope(variants: Variant[]): DecisionScope {
  const calling = variants.filter(({ steps }) => callStepsOf(steps).length > 0).length;
  return calling === 0 ? 'kernel' : calling < variants.length ? 'fusion' : 'pipeline';
}

/** All of a workload that bears on a time, but for its data. */
export function signatureOf({ key, values, inputs, outputs }: Workload): unknown {
  const tensors = [...inputs, ...outputs].map(({ name, dtype, shape, layout }) => [name, dtype, shape, layout]);
  return [key.absent, [...values].sort(([a], [b]) => (a < b ? -1 : 1)), tensors];
}

/** With only the dims that take several values. */
function sweepOf({ kernel, case: one }: Pick<Workload, 'kernel' | 'case'>): ProblemSummary['sweep'] {
  const cases = kernel.cases.filter(({ sweep }) => sweep === one.sweep);
  const dims = one.sweep?.dims.filter((dim) => cases.some((other) => other.dims.get(dim) !== one.dims.get(dim))) ?? [];
  return dims.length > 0 ? { name: one.sweep!.name ?? dims.join(', '), dims } : null;
}

export function summarizeProblem(
  on: Pick<Workload, 'kernel' | 'case' | 'key'>,
  variants: Variant[],
  families: Family[],
): Omit<ProblemSummary, 'chosen'> {
  return {
    ...{ kernel: on.kernel.name, case: on.case.name, dtypes: on.key.dtypes, scope: decisionScope(variants) },
    dims: Object.fromEntries(on.case.dims),
    sweep: sweepOf(on),
    variants: families.map(({ name, tune }) => ({ name, tune })),
    combinations: combinationsOf(families),
  };
}
