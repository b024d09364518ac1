// From a failing case to a small one that fails in the same way. Each try compiles, so there are few.
import { fit, nearest, type PlanFor } from './fit.ts';
import type { CaseSource, Sample } from './sample.ts';
import { isListed, type Pattern } from './values.ts';

const MOST_TRIES = 14;
const LONG = 1024;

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
    if (tried.size === MOST_TRIES) return false;
    const fitted = failing.large ? nearest(wanted, source, planFor, Infinity) : fit(wanted, source, planFor);
    if (!fitted || fitted === 'large' || sum(fitted) > sum(best) || (change.dims && sum(fitted) === sum(best)))
      return false;
    const next = { ...fitted, pattern: wanted.pattern, large: failing.large };
    const key = JSON.stringify([[...next.dims], [...(next.params ?? [])], [...next.views], next.config, next.pattern]);
    if (tried.has(key) || !tried.add(key) || !(await fails(next))) return false;
    best = next;
    return true;
  }

  const to = (dim: string, value: number): Promise<boolean> => keeps({ dims: new Map(best.dims).set(dim, value) });
  const names = [...best.dims.keys()];
  const longestFirst = (): string[] => names.toSorted((a, b) => best.dims.get(b)! - best.dims.get(a)!);
  // Tries are slow until a long dim is short, so that comes first, by bisecting its exponent.
  const long = longestFirst().filter((one) => best.dims.get(one)! > LONG);
  for (const dim of long) {
    for (let passes = 0, failed = Math.ceil(Math.log2(best.dims.get(dim)! - 1)); failed - passes > 1;) {
      const middle = (passes + failed) >> 1;
      if (await to(dim, 2 ** middle + 1)) failed = middle;
      else passes = middle;
    }
  }

  for (const name of best.params?.keys() ?? [])
    await keeps({ params: new Map([...best.params!].filter(([one]) => one !== name)) });
  if (JSON.stringify(best.config) !== JSON.stringify(usual)) await keeps({ config: usual });
  for (const name of best.views.keys())
    await keeps({ views: new Map([...best.views].filter(([one]) => one !== name)) });
  const plainer: Pattern[] = isListed(best.pattern)
    ? ['random', 'highest']
    : best.pattern === 'random'
      ? []
      : ['random'];
  for (const pattern of plainer) if (await keeps({ pattern })) break;

  for (const dim of names) if (best.dims.get(dim)! > 1) await to(dim, 1);
  for (const dim of longestFirst().filter((one) => !long.includes(one))) {
    // A fault that needs a large dim most often starts one past a power of two.
    for (let value = 2; value < best.dims.get(dim)!; value = 2 * value - 1) if (await to(dim, value)) break;
  }
  return best;
}
