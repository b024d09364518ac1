// What a host asks of the core and gets back. All of it but the callbacks is plain data.
import type { Diagnostic } from '../base/diagnostic.ts';
import type { TimedPart } from '../timing/breakdown.ts';
import type { Paired } from '../timing/rounds.ts';
import type { Timing } from '../timing/statistics.ts';
import type { PolicyInput } from '../tune/policy.ts';
import type { TunedMark } from '../tune/types.ts';
import type { TypeRequest } from '../wgsl/generics/request.ts';
import type { SourceMap } from '../wgsl/syntax/printer.ts';

export type { OutputView } from '../verify/compare.ts';

/** Narrows the work. What is left out is not narrowed. */
export interface Selection {
  kernel?: string;
  variant?: string;
  /** A case, or else a sweep. */
  case?: string;
  /** A sweep, even where a case has its name. It takes the place of `case`. */
  sweep?: string;
  /** One key of the kernel. */
  dtypes?: string[];
  /** Tune values to use in place of the contract's lists. */
  set?: Record<string, number>;
}

/** Names one variant on one case and key. */
export interface Subject {
  kernel: string;
  variant: string;
  case: string;
  dtypes: string[];
}

export type Verdict = 'pass' | 'fail' | 'error' | 'unverified' | 'skipped';

export interface Result extends Subject {
  config: Record<string, number>;
  verdict: Verdict;
  findings: Diagnostic[];
  /** Null unless the verdict is `pass` or `unverified`, and until timing ends; so is all below. */
  medianNs: number | null;
  /** The part of `medianNs` that goes on dense copies of inputs; null with no copy. */
  contiguizeNs: number | null;
  /** How `medianNs` divides among dense copies and steps, in order. Empty for a lone step. */
  parts: TimedPart[];
  timing: Timing | null;
  /** From the contract's cost; null where it states none. */
  gflops: number | null;
  gbps: number | null;
  /** The variant that `speedup` is measured against: the first one that is right. */
  baseline: string | null;
  /** The baseline's median over this one's, whether or not they could be told apart. */
  speedup: number | null;
  /** What paired samples show against each other variant that was timed. */
  paired: (Paired & { variant: string })[];
  /** The variants whose time is shown to be within 5% of this one's. */
  tiedWith: string[];
  /** Set where it runs as the tuning cache's winner. */
  tuned?: TunedMark;
  /** Set where it runs as the section's `chosen` says. */
  chosen?: true;
}

export interface Progress {
  /** What is going on, for people: "Verifying tiled". */
  label: string;
  /** From 0 to 1, over the whole run. */
  fraction: number;
}

export interface RunOptions {
  selection?: Selection;
  /**
   * Nobody asked for this run: it follows an edit, or a link being opened. It reuses the verdicts of what did not
   * change, times briefly, and gives up sooner on a slow kernel.
   */
  live?: boolean;
  /** False gives verdicts only, each with a null `medianNs`. */
  timing?: boolean;
  /** Run the winner that the tuning cache holds under this policy, in place of its variant's first combination. */
  tuned?: PolicyInput;
  /** Aborting makes the run reject with the signal's reason. */
  signal?: AbortSignal;
  /** Called with each verdict as it is reached, and again for the same subject once it is timed. */
  onResult?: (result: Result) => void;
  onProgress?: (progress: Progress) => void;
}

export interface Report {
  results: Result[];
  /** Problems of the project, and of results that could not run. Other findings stay with their results. */
  diagnostics: Diagnostic[];
}

export interface LoweredModule extends Subject {
  config: Record<string, number>;
  /** Counts the variant's distinct shaders from 0, in the order of their first run. */
  step: number;
  /** What the step runs, for people: `passes.wgsl::finish`. */
  label: string;
  wgsl: string;
  map: SourceMap;
  requests: TypeRequest[];
}
