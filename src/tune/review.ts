import { captureAsync } from '../base/outcome.ts';
import { compare } from '../timing/compare.ts';
import { Sampler } from '../timing/sampler.ts';
import { warm } from '../timing/sampling.ts';
import type { CacheAccess, CacheHit, TuningCache } from './cache.ts';
import type { Evaluator, OpenBenchmark } from './evaluator.ts';
import { idOf } from './space.ts';

/** Times a winner against its baseline again, for `pairs` pairs or one slow one. True if that bans it. */
export async function review(
  evaluator: Evaluator,
  cache: TuningCache,
  hit: CacheHit,
  pairs: number,
  access: CacheAccess,
): Promise<boolean> {
  const { winner, baseline } = hit.entry;
  if (idOf(winner) === idOf(baseline)) return false;
  for (const choice of [winner, baseline]) if ((await evaluator.check(choice)).status !== 'right') return false;
  const runners: OpenBenchmark[] = [];
  const compared = await captureAsync(async () => {
    for (const choice of [winner, baseline]) runners.push(await evaluator.open(choice));
    const [ours, theirs] = runners.map(({ benchmark }) => new Sampler(benchmark, evaluator.clock)) as [
      Sampler,
      Sampler,
    ];
    for (const sampler of [ours, theirs]) await warm(sampler, access.policy.warmups);
    return compare(ours, theirs, access.policy, ({ ratios, slow }) => slow || ratios.length >= pairs);
  }).finally(() => runners.forEach((runner) => runner.close()));
  const ratios = compared.ok ? compared.value.ratios.slice(0, pairs) : [];
  for (const ratio of ratios) if (await cache.record(hit, ratio, access)) return true;
  return false;
}
