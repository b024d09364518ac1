// What `check` finds out about one variant. Plain data. Its options, results and report are in run/check/types.ts, and
// `addCase` in contract/add-case.ts writes a counterexample into a contract.
import type { Diagnostic, Span } from '../base/diagnostic.ts';
import type { WrittenCase } from '../contract/edit/add-case.ts';
import type { Sanitized } from '../verify/sanitized.ts';

export type ClaimKind =
  | 'answers'
  | 'precision'
  | 'bounds'
  | 'races'
  | 'values'
  | 'order'
  | 'subgroups'
  | 'layouts'
  | 'dtypes'
  | 'tuning'
  | 'determinism'
  | 'aliasing'
  | 'cost';

/** One result of the variant. */
export interface Witness {
  case: string;
  dtypes: string[];
}

export interface Claim {
  kind: ClaimKind;
  /** For people: "No data race". */
  title: string;
  status: 'held' | 'broken' | 'not-tested';
  /** What it held on, what broke it, or why it was not tested. One or two sentences, with names in backticks. */
  detail: string;
  /** Where the contract makes it, or else the variant. */
  span: Span;
  /** The first result that broke it. */
  witness: Witness | null;
}

/** A failure of a generated case, made small. */
export interface Counterexample {
  /** The generated case that it was shrunk from. Its `dtypes` are those that this one fails with. */
  from: Witness;
  /** Those dtypes, for people: `x: F32 → out: F32`. */
  signature: string;
  /** For `addCase`. */
  case: WrittenCase;
  /** The same as one item of `cases`, without the dash. */
  text: string;
  config: Record<string, number>;
  /** The part of `config` that an untuned run would not pick: the case fails only with `--set`, or once adopted. */
  set: Record<string, number>;
  /** The errors on this small case. */
  findings: Diagnostic[];
}

/** Over the finite float elements of every result that had an answer. */
export interface PrecisionFigures {
  elements: number;
  measures: {
    name: 'max_ulp' | 'max_relative' | 'max_absolute';
    declared: number | null;
    worst: number;
    at: Witness;
  }[];
  /** Elements by their error in ULP, from `from` to `to`: 0, 1, 2, 3 to 4, 5 to 8 and so on, up to the worst. */
  histogram: { from: number; to: number; count: number }[];
}

/** Of the largest dense case that was measured. */
export interface Traffic extends Witness {
  /** What `bytes_moved` comes to; null where the contract has none. */
  declared: number | null;
  /** Each byte once, and each access in full. */
  distinct: number;
  accessed: number;
}

export interface CheckSummary {
  kernel: string;
  variant: string;
  /** The variant's revision when it was checked. With any other, all of this is stale. */
  revision: string;
  /** Only those that the contract makes, in the order of `ClaimKind`. */
  claims: Claim[];
  /** One for each kind of failure, up to a few. */
  counterexamples: Counterexample[];
  precision: PrecisionFigures | null;
  traffic: Traffic | null;
  /** Warnings: what WebGPU's default limits would refuse, and the optional features that it needs. */
  portability: Diagnostic[];
  /** The `debug_print` rows of each written case that has any. */
  prints: (Witness & Sanitized['prints'])[];
  /** What was left out, and why. */
  notes: string[];
}
