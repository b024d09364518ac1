// From a failing case to a small one that fails in the same way. Each try compiles, so there are few.
import { fit, type PlanFor } from './fit.ts';
import type { CaseSource, Sample } from './sample.ts';
import { isListed, type Pattern } from './values.ts';

const MOST_TRIES = 14;

const sum = ({ dims }: Sample): number => [...dims.values()].reduce((a, b) => a + b, 0);

/** `usual` is the configuration that needs no `--set`. */
export async function shrink(
  failing: Sample,
  usual: Sample['config'],
  source: CaseSource,
  planFor: PlanFor,
  fails: (sample: Sample) => Promise<boolean>,
): Promise<Sample> {
  let best = failing;
  const tried = new Set<string>();
  async function keeps(change: Partial<Sample>): Promise<boolean> {
    const wanted = { ...best, ...change };
    const fitted = tried.size < MOST_TRIES ? fit(wanted, source, planFor) : undefined;
    if (!fitted || sum(fitted) > sum(best) || (change.dims && sum(fitted) === sum(best))) return false;
    const next = { ...fitted, pattern: wanted.pattern };
    const key = JSON.stringify([[...next.dims], [...next.views], next.config, next.pattern]);
    if (tried.has(key) || !tried.add(key) || !(await fails(next))) return false;
    best = next;
    return true;
  }

  if (JSON.stringify(best.config) !== JSON.stringify(usual)) await keeps({ config: usual });
  for (const name of best.views.keys())
    await keeps({ views: new Map([...best.views].filter(([one]) => one !== name)) });
  const plainer: Pattern[] = isListed(best.pattern)
    ? ['random', 'highest']
    : best.pattern === 'random'
      ? []
      : ['random'];
  for (const pattern of plainer) if (await keeps({ pattern })) break;

  const to = (dim: string, value: number): Promise<boolean> => keeps({ dims: new Map(best.dims).set(dim, value) });
  const names = [...best.dims.keys()];
  for (const dim of names) if (best.dims.get(dim)! > 1) await to(dim, 1);
  for (const dim of names.sort((a, b) => best.dims.get(b)! - best.dims.get(a)!)) {
    // A fault that needs a large dim most often starts one past a power of two.
    for (let value = 2; value < best.dims.get(dim)!; value = 2 * value - 1) if (await to(dim, value)) break;
  }
  return best;
}
