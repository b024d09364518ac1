import type { AdapterDetails } from '../gpu/adapter.ts';

export type ClockKind = AdapterDetails['clock'];

/** Whether an execution may find its operands in the GPU's caches. */
export type Caches = 'warm' | 'cold';

/** The time of one execution, over several samples. */
export interface Timing {
  clock: ClockKind;
  medianNs: number;
  /** The interval that holds the true median with about 95% confidence; with few samples, their whole range. */
  lowNs: number;
  highNs: number;
  samples: number;
  /** Executions in each sample. */
  batch: number;
  /** The step that the clock was seen to take. */
  resolutionNs: number;
  /** Even the largest batch was too short for the clock, so the time is only rough. */
  coarse: boolean;
  caches: Caches;
}

export type Interval = [low: number, high: number];

export function median(values: number[]): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** The interval is from order statistics, which assume nothing about how the samples are spread. */
export function summarize(samples: number[]): Pick<Timing, 'medianNs' | 'lowNs' | 'highNs' | 'samples'> {
  const sorted = samples.toSorted((a, b) => a - b);
  const { length } = sorted;
  const skipped = Math.max(0, Math.floor((length - 1.96 * Math.sqrt(length)) / 2) - 1);
  return { medianNs: median(sorted), lowNs: sorted[skipped]!, highNs: sorted[length - 1 - skipped]!, samples: length };
}

/** The interval reaches as far from the median as the median is from zero. */
export function isNoisy({ medianNs, lowNs, highNs }: Pick<Timing, 'medianNs' | 'lowNs' | 'highNs'>): boolean {
  return medianNs > 0 && Math.max(highNs - medianNs, medianNs - lowNs) >= medianNs;
}

/** The stake is split between these beliefs about a bet's chance: timid ones find small leads, bold ones are quick. */
const BELIEFS = [0.6, 0.7, 0.85, 0.99];

function wealth(won: number, lost: number): number {
  const after = (belief: number): number => Math.exp(won * Math.log(2 * belief) + lost * Math.log(2 - 2 * belief));
  return BELIEFS.reduce((sum, belief) => sum + after(belief), 0) / BELIEFS.length;
}

/**
 * A confidence sequence for the median of positive samples: an interval that may be looked at after every sample.
 * A fixed-size interval may not, since sooner or later one look excludes the truth. Take a gambler who bets that each
 * sample will fall above m. If m is the true median the game is fair, so his chance of ever multiplying his stake by w
 * is at most 1/w (Ville's inequality). The interval is the values of m at which neither he nor his opposite has done
 * so. Outliers and rounded readings do it no harm. With too few samples (six, at 95%), it is from 0 to infinity.
 */
export function medianInterval(samples: number[], confidence: number): Interval {
  const sorted = Float64Array.from(samples).sort();
  // How many samples at each end lie outside: the fewest losses with which the gambler falls short.
  let outside = 0;
  let most = sorted.length >> 1;
  while (outside < most) {
    const lost = (outside + most) >> 1;
    if (wealth(sorted.length - lost, lost) >= 2 / (1 - confidence)) outside = lost + 1;
    else most = lost;
  }
  return outside === 0 ? [0, Infinity] : [sorted[outside - 1]!, sorted[sorted.length - outside]!];
}
