import type { Project } from '../base/project.ts';
import type { Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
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
  expected: ReadonlyMap<string, Float64Array>;
  /** What the default tolerance adds for each element of an output. */
  slack: ReadonlyMap<string, Float32Array>;
  /** What it is, how it was chosen and where it was verified. Every file opens with these. */
  facts: Fact[];
}

export interface ExportedFile {
  name: string;
  kind: 'wgsl' | 'module' | 'page';
  text: string;
}

/** The inputs and expected values that a page may carry, before compression. The page is at most a third larger. */
export const MAX_PAGE_BYTES = 2 ** 27;
