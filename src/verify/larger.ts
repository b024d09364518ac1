// A size at which a kernel's time is its own, for a result that is bound by the launch.
import { capture, unwrap } from '../base/outcome.ts';
import { namesOf } from '../contract/expr.ts';
import type { Case, Variant } from '../contract/kernel.ts';
import type { Device } from '../gpu/device.ts';
import { checkLimits } from '../gpu/limits.ts';
import { costOf } from '../plan/cost.ts';
import type { Config } from '../plan/plan.ts';
import { operandBytesOf, workloadOf, type Workload } from '../plan/workload.ts';
import type { Problem } from './problem.ts';

/** A case of the contract, or the values of one to add. */
export type LargerCase = { case: string } | { dims: Record<string, number>; params: Record<string, number> };

/** Either takes several times a launch, even on the fastest adapter of its kind. */
const ENOUGH = { hardware: { bytes: 2 ** 26, flops: 2 ** 31 }, software: { bytes: 2 ** 22, flops: 2 ** 23 } };
/** And it is at least this many times the size that was too small. */
const LEAST_GROWTH = 4;
const MOST_DOUBLINGS = 48;
/** Each is planned, which takes a compile's time. */
const MOST_PLANS = 4;

/** Ever larger, by doubling each dim in turn. One that `where` or a shape refuses stays as it is. */
function* doubled(start: Workload): Generator<Workload> {
  const { kernel, key } = start;
  const shaped = [...kernel.inputs, ...kernel.outputs].flatMap(({ shape }) => shape?.flatMap(namesOf) ?? []);
  const names = [...start.case.dims.keys()].filter((name) => shaped.includes(name));
  let last: Case = { ...start.case, inputs: new Map(), outputs: new Map(), placements: new Map() };
  for (let count = 0; count < MOST_DOUBLINGS && names.length > 0; count++) {
    const name = names.shift()!;
    const dims = new Map(last.dims).set(name, 2 * last.dims.get(name)!);
    const next = capture(() => workloadOf(kernel, { ...last, dims }, key));
    if (!next.ok) continue;
    last = next.value.case;
    names.push(name);
    yield next.value;
  }
}

/** The smallest written case that is large enough, or else new dims, or else the largest that there is. */
export function largerCase(problem: Problem, variant: Variant, config: Config, device: Device): LargerCase | undefined {
  const { kernel, key } = problem;
  const enough = ENOUGH[device.details.software ? 'software' : 'hardware'];
  const sizeOf = (workload: Workload): number => {
    const flops = capture(() => costOf(variant, workload, config).flops);
    return Math.max(operandBytesOf(workload) / enough.bytes, ((flops.ok && flops.value) || 0) / enough.flops);
  };
  const runs = (workload: Workload): boolean =>
    capture(() => checkLimits(unwrap(problem.on(workload).plan(variant)).plan, device, Infinity)).ok;
  const own = unwrap(problem.workload);
  const least = LEAST_GROWTH * sizeOf(own);
  const wanted = Math.max(1, least);

  const written = kernel.cases
    .flatMap((one) => {
      const workload = capture(() => workloadOf(kernel, one, key));
      return workload.ok ? { workload: workload.value, size: sizeOf(workload.value) } : [];
    })
    .filter(({ size }) => size > least)
    .sort((a, b) => a.size - b.size);
  const fitting = written.filter(({ size }) => size >= wanted).slice(0, MOST_PLANS);
  const found = fitting.find(({ workload }) => runs(workload));
  if (found) return { case: found.workload.case.name };

  const grown: Workload[] = [];
  for (const workload of doubled(own)) if (grown.push(workload) && sizeOf(workload) >= wanted) break;
  // The adapter may allow no launch of the size that is wanted.
  const made = grown.slice(-MOST_PLANS).findLast((workload) => sizeOf(workload) > least && runs(workload));
  const largest = written.at(-1);
  if (largest && largest.size < wanted && (!made || 2 * largest.size > sizeOf(made)) && runs(largest.workload))
    return { case: largest.workload.case.name };
  return made && { dims: Object.fromEntries(made.case.dims), params: Object.fromEntries(made.case.params) };
}
