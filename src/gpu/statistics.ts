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
