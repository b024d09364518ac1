// What an export says of itself.
import { counted } from '../base/count.ts';
import { unwrap } from '../base/outcome.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { idOf } from '../tune/space.ts';
import { isCutShort, WHY_ENDED, type Decision, type DecisionSource } from '../tune/types.ts';
import { coverageText, formatSpeedup } from '../verify/format.ts';
import type { Problem } from '../verify/problem.ts';
import type { Shipped } from './choose.ts';
import type { Fact } from './types.ts';

/** `narrowed`: the kernel has other variants, which the tuner was not given. */
export function choiceText(source: DecisionSource | 'fixed', decision: Decision | null, narrowed: boolean): string {
  if (source === 'chosen') return "adopted: the contract's `chosen` names it for this case";
  if (!decision) return 'not tuned: the variant and its tune values were given';
  const { search, winner, baseline, speedup } = decision;
  const within = narrowed ? ' of this variant' : '';
  if (!search) {
    const why =
      source === 'disabled'
        ? 'tuning is disabled'
        : source === 'validation-unavailable'
          ? 'tuning needs a reference'
          : 'the tuning cache has no winner for this case';
    return `not tuned: the baseline${within}, since ${why}`;
  }
  const early =
    search.ended === 'exhausted' || search.ended === 'converged' ? '' : `, searched until ${WHY_ENDED[search.ended]}`;
  const rank = isCutShort(search) ? 'the best so far' : 'the tuned winner';
  const ranked = `${rank} of ${counted(search.tried, 'candidate')}${within}${early}`;
  if (idOf(winner!) === idOf(baseline!)) return `${ranked}: the baseline, which nothing beat`;
  return `${ranked}: ${formatSpeedup(speedup!)} the speed of the baseline, ${idOf(baseline!)}`;
}

export function factsOf(problem: Problem, verified: Shipped, choice: string, adapter: AdapterDetails): Fact[] {
  const { kernel, case: one, key } = problem;
  const { variant } = verified.candidate;
  const planned = unwrap(problem.plan(verified.candidate));
  const values = [...one.dims, ...one.params].map(([name, value]) => `${name}=${value}`).join(', ');
  const calls = planned.calls.map((call) => `${call.workload.kernel.name}: ${idOf(call)}`);
  const verdict =
    verified.verdict === 'pass'
      ? "pass, on this case's data"
      : 'unverified: it runs, but no reference says that it is right';
  return [
    ['Kernel', `${kernel.name} (${key.dtypes.join(', ')})${key.absent ? `, without ${key.absent}` : ''}`],
    ['Case', values ? `${one.name} (${values})` : one.name],
    ['Variant', idOf({ variant: variant.name, config: planned.plan.config })],
    ...[...new Set(calls)].map((call): Fact => ['Calls', call]),
    ['Choice', choice],
    ['Verdict', verdict],
    ['Sanitizers', coverageText(verified.coverage, one.name)],
    ...verified.findings.map(({ message }): Fact => ['Warning', message]),
    [
      'Adapter',
      adapter.software
        ? `${adapter.name}, which runs on the CPU: on a GPU the kernel can still fail, and another variant may be faster`
        : adapter.name,
    ],
  ];
}
