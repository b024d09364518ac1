// What the sanitizers tell of one execution. Plain data.
import type { Diagnostic, Span } from '../base/diagnostic.ts';

/** The ids of one thread. */
export interface Thread {
  workgroup: [number, number, number];
  local: [number, number, number];
  global: [number, number, number];
}

/** One `debug_print` call by one thread. */
export interface Print {
  site: Span;
  /** Counts the Plan's dispatches from 0. */
  dispatch: number;
  thread: Thread;
  /** Each argument as it is written, and its value. */
  values: { text: string; value: string }[];
}

/** Each is named after the code of its findings. */
export type Sanitizer = 'out-of-bounds' | 'race' | 'undefined-value' | 'order-dependent' | 'subgroup-size';

export interface Sanitized {
  /** Errors, one for each line or pair of lines. A race's other line is in `related`. */
  findings: Diagnostic[];
  /** Those of `findings` that are reads out of bounds, and were not seen to reach an output. */
  unusedReads: Diagnostic[];
  /** Waits that some GPUs may never end. */
  portability: Diagnostic[];
  /** The checks that did not cover the whole execution, and why. Such a check must never be shown as clean. */
  untested: Partial<Record<Sanitizer, string>>;
  /** How many schedules ran to their end; null for a kernel without atomics. */
  schedules: number | null;
  /** The sizes that were tried; null for a kernel that does not use subgroups. */
  subgroupSizes: number[] | null;
  /** Of the operands and scratch buffers: each byte once, and each access in full. Null where not measured. */
  bytes: { distinct: number; accessed: number } | null;
  /** The most bytes that one thread accesses, and the numbers that are read one after another. Null with `bytes`. */
  effort: { threadBytes: number; serialReads: number } | null;
  /** In order of thread, then of time. `dropped` counts those past the cap. */
  prints: { rows: Print[]; dropped: number };
}

/** What the sanitizers saw of a candidate. */
export interface Coverage {
  /** The case itself, or the dims of a smaller one that stood in for it. */
  case: string;
  /** Why they could not cover all of it; null where they did. */
  untested: string | null;
}
