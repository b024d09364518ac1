export type ClockKind = 'timestamp' | 'wall';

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
}

/** Medians this close are a tie however steady the samples: where buffers happen to lie moves a time as much. */
export const TIE_MARGIN = 0.03;
/** In its place, where there are too few samples for their range to say anything. */
const FEW_SAMPLES_MARGIN = 0.25;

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

export function isTie(a: Timing, b: Timing): boolean {
  const margin = Math.min(a.samples, b.samples) < 3 ? FEW_SAMPLES_MARGIN : TIE_MARGIN;
  const [fast, slow] = a.medianNs <= b.medianNs ? [a, b] : [b, a];
  return slow.lowNs <= fast.highNs || slow.medianNs <= fast.medianNs * (1 + margin);
}
