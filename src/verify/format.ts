// Figures as people read them, the same in the app and on the command line.
import { formatNumber } from '../base/count.ts';
import { isNoisy, type Timing } from '../timing/statistics.ts';
import type { LargerCase } from './larger.ts';
import type { Result } from './result.ts';
import type { Coverage } from './sanitized.ts';

const THREE_DIGITS = new Intl.NumberFormat('en-US', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const UNITS = [
  [1e9, 's'],
  [1e6, 'ms'],
  [1e3, 'µs'],
] as const;

export function formatTime(ns: number): string {
  const [size, unit] = UNITS.find(([size]) => ns >= size * 0.9995) ?? [1, 'ns'];
  return `${ns === 0 ? 0 : THREE_DIGITS.format(ns / size)} ${unit}`;
}

/** GFLOP/s or GB/s, without the unit. */
export function formatRate(rate: number): string {
  return THREE_DIGITS.format(rate);
}

/** How far the median may be off, as a share of it. */
export function formatSpread(timing: Pick<Timing, 'medianNs' | 'lowNs' | 'highNs' | 'samples' | 'coarse'>): string {
  const { medianNs, lowNs, highNs, samples, coarse } = timing;
  if (coarse) return 'rough';
  if (samples === 1) return '1 sample';
  if (isNoisy(timing)) return 'noisy';
  const percent = medianNs === 0 ? 0 : (100 * Math.max(highNs - medianNs, medianNs - lowNs)) / medianNs;
  return `±${percent.toFixed(percent < 10 ? 1 : 0)}%`;
}

/** A part's share of the time. */
export function formatShare(share: number): string {
  return share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

export function formatPart({ label, runs }: { label: string; runs: number }): string {
  return runs > 1 ? `${label} ×${formatNumber(runs)}` : label;
}

export function formatSpeedup(ratio: number): string {
  return `${ratio >= 1 || ratio < 0.1 ? THREE_DIGITS.format(ratio) : ratio.toFixed(2)}×`;
}

/** A ratio of times, with its interval. */
export function formatRatio({ ratio, low, high }: NonNullable<Result['against']>): string {
  return `${THREE_DIGITS.format(ratio)}× (${THREE_DIGITS.format(low)} to ${THREE_DIGITS.format(high)})`;
}

/** A result against its baseline. It is a number only where the samples bear one out. */
export function speedupText({ variant, baseline, paired, timing }: Result): string {
  if (timing?.launchBound) return 'launch-bound';
  if (variant === baseline) return 'baseline';
  const pair = paired.find((other) => other.variant === baseline);
  if (!pair) return '';
  if (pair.verdict === 'undecided') return 'cannot tell';
  return pair.verdict === 'tie' || pair.noisy ? pair.verdict : formatSpeedup(pair.speedup);
}

export function launchText(launchNs: number): string {
  return `An empty kernel would take ${formatTime(launchNs)}, so a launch-bound time says little of the code.`;
}

/** Why these results, of one case, are marked `launch-bound`. It is empty if none is. */
export function launchBoundText(results: Result[]): string {
  const launches = results.flatMap(({ timing }) => (timing?.launchBound ? timing.launchNs : []));
  return launches.length > 0 ? launchText(Math.min(...launches)) : '';
}

export function formatDims(dims: Record<string, number>): string {
  return Object.entries(dims)
    .map(([name, value]) => `${name}: ${value}`)
    .join(', ');
}

/** For the command line. */
export function largerCaseText(larger: LargerCase | undefined): string {
  if (!larger) return 'Use a larger case.';
  return 'case' in larger ? `Try --case ${larger.case}.` : `Add a case with \`dims: { ${formatDims(larger.dims)} }\`.`;
}

/** Which caches these results were timed with. It is empty if none was timed. */
export function cachesText(results: Result[]): string {
  const kinds = new Set(results.flatMap(({ timing }) => timing?.caches ?? []));
  if (kinds.size < 2) return [...kinds].map((kind) => `${kind} caches`).join();
  const warm = results.filter(({ timing }) => timing?.caches === 'warm').map(({ variant }) => variant);
  return `cold caches, but warm ones for ${[...new Set(warm)].join(', ')}`;
}

/** The variants that are shown to be neither faster than this result, nor slower, nor tied with it. */
export function undecidedText({ paired }: Result): string {
  return paired.flatMap(({ variant, verdict }) => (verdict === 'undecided' ? variant : [])).join(', ');
}

/** Of a candidate in which the sanitizers found no fault. `own` names the case that it is for. */
export function coverageText({ case: name, untested }: Coverage, own: string): string {
  if (untested !== null) return 'not tested in full: it may have a fault that this adapter hides, such as a race';
  return `no race and no write out of bounds, on ${name === own ? 'this case' : `the smaller case ${name}`}`;
}
