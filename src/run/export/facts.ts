// What an export says of itself.
import { counted } from '../../base/count.ts';
import type { Fact } from '../../export/types.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import type { Workload } from '../../plan/workload.ts';
import { idOf } from '../../tune/space.ts';
import type { Decision } from '../../tune/types.ts';
import { formatSpeedup } from '../format.ts';
import type { Chosen } from './choose.ts';

function choiceText(decision: Decision | null, narrowed: boolean): string {
  if (!decision) return 'not tuned: the variant and its tune values were given';
  const { search, source, winner, baseline, speedup } = decision;
  if (!search) {
    const why =
      source === 'disabled'
        ? 'tuning is disabled'
        : source === 'validation-unavailable'
          ? 'tuning needs a reference'
          : 'the tuning cache has no winner for this case';
    return `not tuned: the baseline, since ${why}`;
  }
  const early = search.ended === 'exhausted' || search.ended === 'converged' ? '' : ', in a search that ended early';
  const field = `the tuned winner of ${counted(search.tried, 'candidate')}${narrowed ? ' of this variant' : ''}${early}`;
  if (idOf(winner!) === idOf(baseline!)) return `${field}: the baseline, which nothing beat`;
  return `${field}: ${formatSpeedup(speedup!)} the speed of the baseline, ${idOf(baseline!)}`;
}

/** `narrowed`: the kernel has other variants, which the tuner was not given. */
export function factsOf(
  workload: Workload,
  chosen: Chosen,
  decision: Decision | null,
  adapter: AdapterDetails,
  narrowed: boolean,
): Fact[] {
  const { kernel, case: one, key } = workload;
  const { variant, planned, verified } = chosen;
  const values = [...one.dims, ...one.params].map(([name, value]) => `${name}=${value}`).join(', ');
  const calls = planned.calls.map((call) => `${call.workload.kernel.name}: ${idOf(call)}`);
  const verdict =
    verified.verdict === 'pass'
      ? "pass, on this case's data"
      : 'unverified: it runs, but no reference says that it is right';
  const doubts = verified.findings.filter(({ code }) => code === 'weak-tolerance' || code === 'idle-reference');
  return [
    ['Kernel', `${kernel.name} (${key.dtypes.join(', ')})${key.absent ? `, without ${key.absent}` : ''}`],
    ['Case', values ? `${one.name} (${values})` : one.name],
    ['Variant', idOf({ variant: variant.name, config: planned.plan.config })],
    ...[...new Set(calls)].map((call): Fact => ['Calls', call]),
    ['Choice', choiceText(decision, narrowed)],
    ['Verdict', verdict],
    ...doubts.map(({ message }): Fact => ['Warning', message]),
    [
      'Adapter',
      adapter.software ? `${adapter.name}, which runs on the CPU: a GPU may favour another variant` : adapter.name,
    ],
  ];
}
