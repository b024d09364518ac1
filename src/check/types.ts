// What a host asks of `Engine.check` and gets back. All of it but the callbacks is plain data.
import type { Diagnostic } from '../base/diagnostic.ts';
import type { WrittenCase } from '../contract/edit/add-case.ts';
import type { Candidate } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';
import type { Progress, Result } from '../verify/result.ts';
import type { Sanitized } from '../verify/sanitized.ts';
import type { Selection } from '../verify/select.ts';
import type { CheckSummary } from './summary.ts';

export interface CheckResult extends Result {
  /** A generated case is never timed. Its name is distinct among the results of its variant and key. */
  generated: boolean;
  /** The sanitizers that did not cover this execution, and why. */
  untested: Sanitized['untested'];
  /** A generated case with findings, as a contract would write it. Only `onResult` has it, since it may be long. */
  written?: WrittenCase;
}

export interface CheckOptions {
  /** `case` narrows the written cases, which generated ones take their params from. */
  selection?: Selection;
  /** The same seed gives the same cases. Default: 1. */
  seed?: number;
  /** Ends at the first failure, and neither times nor shrinks. */
  bail?: boolean;
  /** As `test` has it: nothing is timed, and a variant that is unverified or ran on no case is an error. */
  strict?: boolean;
  /** Leaves out the generated cases that are too large for the sanitizers, and those that can only give a warning. */
  quick?: boolean;
  /** Nobody asked for it: it is `quick`, times nothing, and has the shorter limits of a run that follows an edit. */
  live?: boolean;
  /** Why a generated case may not run, if it may not. Such a case is left out. */
  objection?: (problem: Problem, candidate: Candidate) => string | undefined;
  /** Aborting makes the check reject with the signal's reason. */
  signal?: AbortSignal;
  /** Called once with each result: a kernel's written cases, then each variant's generated ones. */
  onResult?: (result: CheckResult) => void;
  /** Called once for each variant, after its last result. */
  onSummary?: (summary: CheckSummary) => void;
  onProgress?: (progress: Progress) => void;
}

export interface CheckReport {
  results: CheckResult[];
  audits: CheckSummary[];
  /** As a run's. */
  diagnostics: Diagnostic[];
}
