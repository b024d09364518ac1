// What is said of one variant on one problem, as plain data.
import type { Diagnostic } from '../base/diagnostic.ts';
import type { TimedPart } from '../timing/breakdown.ts';
import type { LaunchTiming } from '../timing/launch.ts';
import type { Paired } from '../timing/rounds.ts';
import type { LargerCase } from './larger.ts';
import type { Problem, Verified } from './problem.ts';
import type { Sanitized } from './sanitized.ts';

/** Names one variant on one case and key. */
export interface Subject {
  kernel: string;
  variant: string;
  case: string;
  dtypes: string[];
}

export type Verdict = 'pass' | 'fail' | 'error' | 'unverified' | 'skipped';

/** On the result of a run whose variant and configuration came from the tuning cache. */
export interface TunedMark {
  source: 'memory-cache' | 'disk-cache';
  speedup: number | null;
  /** When it was tuned, in milliseconds since 1970. */
  at: number;
}

export interface Result extends Subject {
  config: Record<string, number>;
  verdict: Verdict;
  findings: Diagnostic[];
  /** Set where the simulator took the adapter's place. Such a result is never timed. */
  simulated?: true;
  /** Null unless the verdict is `pass` or `unverified`, and until timing ends; so is all below. */
  medianNs: number | null;
  /** The part of `medianNs` that goes on dense copies of inputs; null with no copy. */
  contiguizeNs: number | null;
  /** How `medianNs` divides among dense copies and steps, in order. Empty for a lone step. */
  parts: TimedPart[];
  timing: LaunchTiming | null;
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
  /** Where its time is bound by the launch: a size at which it would not be, if there is one. */
  larger?: LargerCase;
  /** Under `--against`, its time over the other version's, with the 95% interval. Null where they were not compared. */
  against?: (Pick<Paired, 'verdict' | 'low' | 'high' | 'pairs'> & { ratio: number }) | null;
  /** Set where it runs as the tuning cache's winner. */
  tuned?: TunedMark;
  /** Set where it runs as the section's `chosen` says. */
  chosen?: true;
  /** In a run, the first calls of `debug_print`, if there are any. `stopped` says why the simulation did not end. */
  prints?: Sanitized['prints'] & { stopped?: string };
  /** In a run, the first lines that the reference logged on this case, if there are any. */
  logs?: string[];
}

export interface Progress {
  /** What is going on, for people: "Verifying tiled". */
  label: string;
  /** From 0 to 1, over the whole run. */
  fraction: number;
}

/** A result before any timing. */
export function untimed(problem: Problem, { candidate, verdict, findings, plan, simulated }: Verified): Result {
  const times = { medianNs: null, contiguizeNs: null, parts: [], timing: null, gflops: null, gbps: null };
  const ranking = { baseline: null, speedup: null, paired: [], tiedWith: [] };
  const mark = candidate.chosen && { chosen: true as const };
  return {
    ...problem.subject(candidate.variant),
    config: plan?.config ?? {},
    verdict,
    ...(simulated && { simulated }),
    ...times,
    ...ranking,
    findings,
    ...mark,
  };
}

/** Only such a result is timed, or can be the baseline. */
export function isRight(verdict: Verdict): boolean {
  return verdict === 'pass' || verdict === 'unverified';
}

export function keyOf({ kernel, variant, case: name, dtypes }: Subject): string {
  return JSON.stringify({ kernel, variant, case: name, dtypes } satisfies Subject);
}

export function subjectOf(key: string): Subject {
  return JSON.parse(key) as Subject;
}

/** Why some results could not run. */
export function errorsOf(results: Result[]): Diagnostic[] {
  return results.flatMap(({ verdict, findings }) => (verdict === 'error' ? findings : []));
}
