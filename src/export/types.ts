import type { Project } from '../base/project.ts';
import type { Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
import type { Values } from '../tensor/values.ts';
import type { Precision } from '../verify/tolerance.ts';

export type Fact = [name: string, value: string];

/** A Plan that has been found right, and what it was found right on. */
export interface VerifiedPlan {
  project: Project;
  workload: Workload;
  planned: Planned;
  precision: Precision;
  /** Dense, in their dtypes. */
  inputs: ReadonlyMap<string, Uint8Array>;
  /** Of the outputs that have any. */
  expected: ReadonlyMap<string, Values>;
  /** The kernel's own outputs, where only `verify` has judged them. */
  accepted: ReadonlyMap<string, Values>;
  /** What the default tolerance adds for each element of an output. */
  slack: ReadonlyMap<string, Float32Array>;
}

/** A dim or a param of the exported case. */
export interface ExportedValue {
  name: string;
  kind: 'dim' | 'param';
  value: number;
  /** The module takes other values for it. */
  free: boolean;
  /** The contract's `dynamic` lists it. */
  listed: boolean;
  /** Why it is fixed; null if it is free. */
  reason: string | null;
  /** It is fixed, and the option `dynamic` could free it. */
  freeable: boolean;
}

/** One of the candidates among which a module picks. */
export interface ExportedProgram {
  variant: string;
  config: Record<string, number>;
  /** Those on which it is the choice, or the best without some optional feature. */
  cases: string[];
  features: string[];
  free: string[];
  /** By name, why. */
  fixed: Record<string, string>;
  /** The other values at which it was run, each with its verdict. */
  verifiedAt: { values: Record<string, number>; verdict: 'pass' | 'unverified' }[];
}

export interface ExportedFile {
  name: string;
  kind: 'wgsl' | 'module' | 'page';
  text: string;
}

/** The inputs and expected values that a page may carry, before compression. The page is at most a third larger. */
export const MAX_PAGE_BYTES = 2 ** 27;
