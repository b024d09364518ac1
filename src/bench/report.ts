// What a benchmark of a device found. A link holds this as it is, so it is a stored format, and a stranger's input.
// It holds only what was measured: shares, outcomes and notes are worked out by whoever shows it.
import * as z from 'zod/mini';
import { line, list } from '../share/extras.ts';

export const MOST = { rows: 64, misses: 32, settings: 16, knownRatios: 8, label: 80 };
/** In seconds. */
export const BUDGET = { least: 10, usual: 120, most: 3600 };

/** It can be no markup, so a note may quote it. */
const NAME = z.string().check(z.regex(/^[A-Za-z0-9][\w.-]{0,39}$/));
const COUNT = z.int().check(z.gte(0), z.lte(1e6));
const AMOUNT = z.number().check(z.gte(0), z.lte(1e18));
/** Others are divided by it. */
const POSITIVE = z.number().check(z.gte(1e-6), z.lte(1e18));
const SETTINGS = z
  .record(NAME, z.number().check(z.gte(-1e12), z.lte(1e12)))
  .check(z.refine((settings) => Object.keys(settings).length <= MOST.settings));

/** A variant that did not pass. `code` is that of its first finding. */
const MISS = z.object({ variant: NAME, case: NAME, verdict: z.enum(['fail', 'error', 'skipped']), code: NAME });

const BEST = z.object({
  case: NAME,
  dims: SETTINGS,
  /** A digest of the kernel's name, dims, params, dtypes and input data. */
  problem: z.string().check(z.regex(/^[0-9a-f]{8}$/)),
  /** The least that any variant's cost states. */
  flops: AMOUNT,
  bytes: AMOUNT,
  variant: NAME,
  config: SETTINGS,
  /** The candidates that the tuner tried. It is 0 where there was no time to tune. */
  tried: COUNT,
  medianNs: POSITIVE,
  lowNs: AMOUNT,
  highNs: AMOUNT,
  samples: COUNT,
  coarse: z.boolean(),
  launchBound: z.boolean(),
  caches: z.enum(['warm', 'cold']),
});

const ROW = z.object({
  /** Its folder in the gallery. */
  kernel: NAME,
  /** How many it has, and how many passed wherever they ran. */
  variants: COUNT,
  passed: COUNT,
  misses: list(MISS, MOST.misses),
  /** The fastest correct candidate. Null where none was timed. */
  best: z.nullable(BEST),
});

/** A kernel's time over that of one which does `1 / expected` of its work, with the 95% interval. */
const KNOWN_RATIO = z.object({
  expected: POSITIVE,
  ratio: AMOUNT,
  low: AMOUNT,
  high: AMOUNT,
  verdict: z.enum(['faster', 'slower', 'tie', 'undecided']),
});

export const REPORT = z.object({
  adapter: line(MOST.label),
  software: z.boolean(),
  /** The browser, or the build of Dawn. */
  runtime: line(MOST.label),
  clock: z.enum(['timestamp', 'wall']),
  date: z.iso.date(),
  budget: AMOUNT,
  seconds: AMOUNT,
  ended: z.enum(['done', 'budget', 'stopped', 'device-lost']),
  peaks: z.nullable(z.object({ gflops: POSITIVE, gbps: POSITIVE })),
  /** Empty where the test did not run. */
  selfTest: list(KNOWN_RATIO, MOST.knownRatios),
  rows: list(ROW, MOST.rows).check(z.refine((rows) => new Set(rows.map(({ kernel }) => kernel)).size === rows.length)),
});

export type BenchReport = z.infer<typeof REPORT>;
export type BenchRow = z.infer<typeof ROW>;
export type Best = z.infer<typeof BEST>;
export type Miss = z.infer<typeof MISS>;
export type KnownRatio = z.infer<typeof KNOWN_RATIO>;

/** Such an error says that the case is too much for this device, and not that the kernel is wrong. */
export const isOverLimit = (code: string): boolean => ['launch-limit', 'loop-limit', 'device-lost'].includes(code);

/** No measurement is good to more digits, and they would lengthen the link. */
export function rounded(value: number): number {
  return Number(value.toPrecision(4));
}

/** By kernel, the case that a report timed. Another benchmark that keeps to these can be compared with it. */
export function casesIn({ rows }: BenchReport): Record<string, string> {
  return Object.fromEntries(rows.flatMap(({ kernel, best }) => (best ? [[kernel, best.case]] : [])));
}
