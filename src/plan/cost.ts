import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { evaluate, type Expr } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Config } from './plan.ts';
import { receivedBy, scopeWith, type Workload } from './workload.ts';

/** Null where the contract does not say, or what it says has no value: a cost never stops a run. */
export interface Cost {
  flops: number | null;
  bytes: number | null;
  warnings: Diagnostic[];
}

export function costOf(variant: Variant, workload: Workload, config: Config): Cost {
  const { cost } = variant;
  const scope = scopeWith(receivedBy(variant, workload), config);
  const warnings: Diagnostic[] = [];
  const valueOf = (expr: Expr | null): number | null => {
    const value = expr && capture(() => evaluate(expr, scope));
    if (value?.ok === false) warnings.push(...value.diagnostics.map((at) => warning('cost', at.message, at)));
    return value?.ok && value.value >= 0 && Number.isFinite(value.value) ? value.value : null;
  };
  return { flops: valueOf(cost.flops), bytes: valueOf(cost.bytesMoved), warnings };
}
