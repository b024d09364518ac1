// What the tuner may do, and what it takes to convince it. The descriptions are the help of the command and the page.
import { z } from 'zod';

const count = (least: number, most: number): z.ZodNumber => z.number().int().min(least).max(most);
const ratio = z.number().min(1).max(1000);

export const POLICY = z.strictObject({
  mode: z
    .enum(['explore', 'cache-only', 'disabled'])
    .default('explore')
    .describe('whether to search on a cache miss, only read the cache, or do neither'),
  budget: z.number().min(0).max(86_400).default(30).describe('the seconds of search for each case and dtype key'),
  strategy: z
    .enum(['auto', 'exhaustive', 'random', 'local', 'model'])
    .default('auto')
    .describe('how to pick candidates, where auto is exhaustive in a small space and model in a large one'),
  smallSpace: count(1, 100_000).default(64).describe('the largest search space that auto searches exhaustively'),
  patience: count(1, 100_000)
    .default(8)
    .describe('how many candidates in a row without a gain end a local or model search'),
  seed: count(0, 2 ** 32)
    .default(1)
    .describe("the seed of the search's random choices"),
  timing: z
    .enum(['device', 'end-to-end'])
    .default('device')
    .describe("whether to use the device's timestamps, or the time from encoding to completion"),
  warmups: count(0, 100).default(2).describe('how many untimed executions come before the first sample'),
  minSamples: count(3, 1000).default(7).describe('the fewest paired samples that can make a candidate the best'),
  maxSamples: count(3, 10_000).default(600).describe('the most paired samples in one comparison'),
  confidence: z
    .number()
    .min(0.5)
    .max(0.9999)
    .default(0.95)
    .describe("the confidence level of a paired comparison's interval"),
  maxNoise: z
    .number()
    .min(0)
    .max(10)
    .default(0.15)
    .describe('the relative median absolute deviation above which a candidate is noisy'),
  pruneRatio: ratio
    .default(2)
    .describe('a candidate is pruned if its first sample takes this many times as long as the best'),
  finalists: count(1, 32).default(4).describe('how many of the fastest candidates are measured again at the end'),
  minSpeedup: ratio.default(1.05).describe('how many times as fast as the baseline a winner must be'),
  maxScratchBytes: count(0, 2 ** 40)
    .default(2 ** 28)
    .describe('the most bytes of scratch buffers and dense copies that a candidate may use, with its callees'),
  cacheEntries: count(1, 100_000)
    .default(1024)
    .describe('how many decisions the cache keeps, dropping the oldest first'),
  cacheDays: z.number().min(0).max(3650).default(7).describe('how many days a cached decision stays valid'),
  banWindow: count(1, 1000).default(7).describe("how many of a winner's latest ratios to the baseline are watched"),
  banRatio: ratio
    .default(1.15)
    .describe('a winner is banned once the median of its latest ratios to the baseline is above this'),
});

export type Policy = z.output<typeof POLICY>;

/** What is left out takes its default. */
export type PolicyInput = z.input<typeof POLICY>;

export const DEFAULT_POLICY: Policy = POLICY.parse({});

/** A stored value that the policy has no place for, or does not allow, gives way to the default. */
export function policyOf(changes: Record<string, unknown>): Policy {
  const sound = Object.entries(POLICY.shape).map(([name, field]) => [name, field.safeParse(changes[name]).data]);
  return POLICY.parse(Object.fromEntries(sound));
}
