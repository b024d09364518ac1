import { attemptAsync } from '../base/outcome.ts';
import { compare } from '../timing/compare.ts';
import { Meter } from '../timing/meter.ts';
import type { Access, Held, TuningCache } from './cache.ts';
import type { Arena, Runner } from './evaluator.ts';
import { idOf } from './space.ts';

/** Times a winner against its baseline again, for `pairs` pairs or one slow one. True if that bans it. */
export async function review(
  arena: Arena,
  cache: TuningCache,
  held: Held,
  pairs: number,
  access: Access,
): Promise<boolean> {
  const { winner, baseline } = held.entry;
  if (idOf(winner) === idOf(baseline)) return false;
  for (const choice of [winner, baseline]) if ((await arena.check(choice)).status !== 'right') return false;
  const runners: Runner[] = [];
  const compared = await attemptAsync(async () => {
    for (const choice of [winner, baseline]) runners.push(await arena.open(choice));
    const [ours, theirs] = runners.map(({ contender }) => new Meter(contender, arena.clock)) as [Meter, Meter];
    for (const meter of [ours, theirs]) await meter.warm(access.policy.warmups);
    return compare(ours, theirs, access.policy, ({ ratios, slow }) => slow || ratios.length >= pairs);
  }).finally(() => runners.forEach((runner) => runner.close()));
  for (const ratio of compared.ok ? compared.value.ratios : [])
    if (await cache.record(held, ratio, access)) return true;
  return false;
}
