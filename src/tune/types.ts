// What a host asks of the tuner and gets back. All but callbacks, signals and the store is plain data.
import type { Diagnostic } from '../base/diagnostic.ts';
import type { Caches } from '../timing/statistics.ts';
import type { CallChoice, Choice } from '../verify/candidate.ts';
import type { LargerCase } from '../verify/larger.ts';
import type { Coverage } from '../verify/sanitized.ts';
import type { PolicyInput } from './policy.ts';

export const STATUSES = ['measured', 'noisy', 'pruned', 'wrong', 'error', 'not-tried'] as const;
export type CandidateStatus = (typeof STATUSES)[number];

export interface CandidateResult extends Choice {
  /** Distinct within a decision, and readable: `tiled TILE=16 LANES=8`. */
  id: string;
  status: CandidateStatus;
  /** Why it has that status, for people; null for a plain `measured`. */
  reason: string | null;
  /** Where a `wrong` or `error` points in the user's files. Null in a decision from the cache. */
  finding: Diagnostic | null;
  /** One execution, with the interval of that median. Null until it is timed. */
  medianNs: number | null;
  lowNs: number | null;
  highNs: number | null;
  samples: number;
  /** The relative median absolute deviation of its paired ratios; null with too few. */
  spread: number | null;
  /** Its time over the best one's, from paired samples, so that the machine's drift cancels. Final only in a decision. */
  ratio: number | null;
  /** When it was first tried, in milliseconds from the start of its search; null if it never was. */
  atMs: number | null;
  /** From the contract's cost; null where it states none. */
  flops: number | null;
  bytes: number | null;
}

/** A step of the best-so-far curve. */
export interface Lead {
  /** A candidate's id. */
  id: string;
  atMs: number;
  /** How many candidates had been tried. */
  tried: number;
  medianNs: number;
}

/** `kernel`: variants of one kernel. `fusion`: some of them call other kernels. `pipeline`: all of them do. */
export type DecisionScope = 'kernel' | 'fusion' | 'pipeline';

/** What one decision is about: a kernel on one case and dtype key. */
export interface ProblemSummary {
  kernel: string;
  case: string;
  dtypes: string[];
  scope: DecisionScope;
  dims: Record<string, number>;
  /** The sweep that the case is part of, and the dims that it varies. */
  sweep: { name: string; dims: string[] } | null;
  /** The eligible variants, and their lists of tune values. */
  variants: { name: string; tune: { name: string; values: number[] }[] }[];
  /** How many combinations those lists make, before `where`. */
  combinations: number;
  /** What the section's `chosen` has adopted for this case and key. */
  chosen: (Choice & { calls: CallChoice[] }) | null;
}

export type DecisionSource =
  | 'tuned'
  | 'memory-cache'
  | 'disk-cache'
  | 'chosen'
  | 'cache-miss'
  | 'disabled'
  | 'busy'
  | 'nested'
  | 'validation-unavailable';

/** Why a search ended: nothing was left, nothing more was gained, time ran out, Stop, or the device was lost. */
export const ENDINGS = ['exhausted', 'converged', 'budget', 'stopped', 'device-lost'] as const;
export type Ending = (typeof ENDINGS)[number];

export interface SearchSummary {
  strategy: string;
  ended: Ending;
  tried: number;
  seconds: number;
  /** When it ended, in milliseconds since 1970. */
  at: number;
  leads: Lead[];
}

export interface Decision extends ProblemSummary {
  source: DecisionSource;
  /** The baseline, where nothing beats it; null only where nothing is right. */
  winner: Choice | null;
  /** The first eligible candidate that is right; null where none was checked. */
  baseline: Choice | null;
  /** The baseline's time over the winner's; null where nothing was timed. */
  speedup: number | null;
  /** Set where the winner's time is so near that of as many empty dispatches, `launchNs`, that it says little. */
  launchBound?: { launchNs: number; baselineToo: boolean; larger?: LargerCase };
  /** What the winner is timed with; absent where nothing was timed. */
  caches?: Caches;
  /** Every candidate of a small space; of a large one, a bounded number, those that were tried first. */
  candidates: CandidateResult[];
  /** The search that decided, now or earlier; null where there was none. */
  search: SearchSummary | null;
  /** The kernels that the winner calls, and what was chosen for each. */
  calls: CallChoice[];
  /** Of the winner; null where it was not verified. */
  sanitized: Coverage | null;
}

export interface TuneProgress {
  /** What is going on, for people: "Timing tiled TILE=16". */
  label: string;
  /** From 0 to 1, over all the decisions. */
  fraction: number;
  /** An estimate, over all the decisions. */
  secondsLeft: number;
}

/** Decisions are made one at a time. A `candidate` or `lead` belongs to the latest `problem`, which a `decision` ends. */
export type TuneEvent =
  | { kind: 'problem'; problem: ProblemSummary; index: number; count: number }
  /** It replaces any earlier one with its id. */
  | { kind: 'candidate'; candidate: CandidateResult }
  | { kind: 'lead'; lead: Lead }
  | { kind: 'progress'; progress: TuneProgress }
  | { kind: 'decision'; decision: Decision };

export interface TuneOptions {
  /** As a run's. `variant` narrows the candidates, and so changes the key. */
  selection?: {
    kernel?: string;
    variant?: string;
    variants?: string[];
    case?: string;
    sweep?: string;
    dtypes?: string[];
  };
  policy?: PolicyInput;
  /** Nobody asked for it, so after a lost device it gets no new one. */
  live?: boolean;
  /** Search even where the cache has a decision, and replace it. */
  fresh?: boolean;
  /** Aborting makes the call reject with the signal's reason. The search under way is lost. */
  signal?: AbortSignal;
  /** Aborting ends the search under way with its best so far, from which the next search goes on. Later cases get no decision. */
  stop?: AbortSignal;
  onEvent?: (event: TuneEvent) => void;
}

export interface TuneReport {
  decisions: Decision[];
  /** The project's problems, the winners' warnings, and the cache's (code `cache`, with no file). A broken candidate is at most a warning. */
  diagnostics: Diagnostic[];
}

/** The peaks of a roofline: the best that Assay's own probes reach on this adapter. */
export interface Peaks {
  /** f32 multiply-adds, each counted as two. */
  gflops: number;
  /** Bytes read and written. */
  gbps: number;
}

/**
 * Where decisions outlive the process. Values are JSON data, which the core versions, checks, expires and evicts.
 * Any method may reject: its message becomes a warning, and tuning goes on.
 */
export interface CacheStore {
  /** Undefined where there is none. */
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown): Promise<void>;
  delete(keys: string[]): Promise<void>;
  entries(): Promise<[key: string, value: unknown][]>;
}

/** For people. */
export const WHY_ENDED: Record<Ending, string> = {
  exhausted: 'none was left',
  converged: 'it had stopped gaining',
  budget: 'the budget ended',
  stopped: 'it was stopped',
  'device-lost': 'the device was lost',
};

/** Such a search was never confirmed, so it has only a best so far, and the next one goes on searching. */
export function isCutShort({ ended }: SearchSummary): boolean {
  return ended === 'stopped' || ended === 'device-lost';
}
