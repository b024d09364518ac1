// From verdicts and times to results that compare.
import { costOf } from '../plan/cost.ts';
import type { PlanTiming } from '../timing/timing.ts';
import { largerCase } from '../verify/larger.ts';
import type { Problem } from '../verify/problem.ts';
import { isRight, type Result } from '../verify/result.ts';

/**
 * `results` and `timings` follow the problem's variants. A result that is right and has no timing launched no threads,
 * which takes no time.
 */
export function withTimes(problem: Problem, results: Result[], timings: (PlanTiming | null)[]): Result[] {
  const first = timings.findIndex(Boolean);
  return results.map((result, i) => {
    const timing = timings[i];
    if (!problem.workload.ok || !isRight(result.verdict) || result.simulated) return result;
    if (!timing) return { ...result, medianNs: 0 };
    const { parts, index, against, ...total } = timing;
    const { medianNs } = total;
    const copies = parts.filter(({ contiguize }) => contiguize);
    const { flops, bytes, warnings } = costOf(problem.variants[i]!, problem.workload.value, result.config);
    const perNs = (amount: number | null): number | null =>
      amount === null || medianNs === 0 ? null : amount / medianNs;
    const paired = results.flatMap(({ variant }, j) => {
      const other = timings[j];
      return other && other.index !== index ? { variant, ...against[other.index]! } : [];
    });
    return {
      ...result,
      findings: [...result.findings, ...warnings],
      medianNs,
      contiguizeNs: copies.length > 0 ? copies.reduce((sum, { ns }) => sum + ns, 0) : null,
      parts,
      timing: total,
      gflops: perNs(flops),
      gbps: perNs(bytes),
      baseline: results[first]!.variant,
      speedup: perNs(timings[first]!.medianNs),
      paired,
      tiedWith: paired.filter(({ verdict }) => verdict === 'tie').map(({ variant }) => variant),
    };
  });
}

/** Those that are bound by the launch get one offer, so that they can be compared there. It is for the quickest of them. */
export async function withLargerCase(problem: Problem, results: Result[]): Promise<Result[]> {
  const bound = results.filter(({ timing }) => timing?.launchBound);
  const [quickest] = bound.toSorted((a, b) => a.medianNs! - b.medianNs!);
  const device = quickest && (await problem.context.devices.current());
  const larger = device && largerCase(problem, problem.variants[results.indexOf(quickest)]!, quickest.config, device);
  return larger ? results.map((result) => (bound.includes(result) ? { ...result, larger } : result)) : results;
}
