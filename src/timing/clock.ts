// What is timed, and what times it. The sampler sees a device only through these.
import type { Caches, ClockKind } from './statistics.ts';

/** The dispatches of one execution from `start` up to `end`. */
export interface DispatchRange {
  start: number;
  end: number;
}

/** A kernel on its data, ready to be executed again and again. */
export interface Benchmark {
  /** In one execution. */
  dispatches: number;
  /** It can encode a range of its dispatches. */
  divisible: boolean;
  /** The most executions before `finish` has to restore its buffers. Infinite where it changes nothing that it reads. */
  perPass: number;
  caches: Caches;
  /** The time of one execution, as far as it can be told before there has been one. */
  guessNs: number;
  /** Makes what a pass of so many executions needs. Nothing that was encoded earlier may be submitted after it. */
  reserve(executions: number): void;
  encode(pass: GPUComputePassEncoder, executions: number, range?: DispatchRange): void;
  /** Follows the last pass of these executions. */
  finish(encoder: GPUCommandEncoder, executions: number): void;
}

/** Executions that are timed as one. */
export interface Batch {
  benchmark: Benchmark;
  size: number;
  /** How long each is expected to hold the device. Infinite where nothing is known. */
  costNs: number;
  /** These are timed apart. Together they are all the dispatches, in order. */
  ranges?: DispatchRange[];
}

export interface Reading {
  ns: number;
  /** For each of the batch's `ranges`. */
  rangeNs: number[];
  /** How long the batch held the device, with the restoring between its passes. */
  costNs: number;
}

export interface Clock {
  readonly kind: ClockKind;
  /** The least time that it has been seen to tell apart. */
  readonly resolutionNs: number;
  /** What a call of `time` takes beyond its batches. */
  readonly waitNs: number;
  /** The work that the device should do before a sample, since it slows down while it is idle. */
  readonly warmUpNs: number;
  maxBatch(benchmark: Benchmark): number;
  /** Runs the batches in order. Null for a reading that cannot be true. */
  time(batches: Batch[]): Promise<(Reading | null)[]>;
}
