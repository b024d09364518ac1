// All that the tuner needs of a device. device-evaluator.ts has the real one, and testing.ts one that replays recorded times.
import type { Diagnostic } from '../base/diagnostic.ts';
import type { Benchmark, Clock } from '../timing/clock.ts';
import type { Choice } from '../verify/candidate.ts';
import type { CandidateResult } from './types.ts';

export interface Checked extends Pick<CandidateResult, 'reason' | 'finding' | 'flops' | 'bytes'> {
  status: 'right' | 'wrong' | 'error' | 'not-tried';
  /** The same would be said of the rest of its variant, or of every candidate. */
  alike?: 'variant' | 'all';
}

/** A candidate on buffers of its own. */
export interface OpenBenchmark {
  /** Null where it launches no threads. */
  benchmark: Benchmark | null;
  close(): void;
}

export interface Evaluator {
  readonly clock: Clock;
  readonly lost: boolean;
  /** In milliseconds. */
  now(): number;
  /** These are checked next, so their compiling may begin. */
  expect(choices: Choice[]): void;
  check(choice: Choice): Promise<Checked>;
  /** Of a candidate that was found right: a fault that the sanitizers find, if it has one. It costs several checks. */
  sanitize(choice: Choice): Promise<Diagnostic | null>;
  /** Of a candidate that was found right. It waits until nothing is compiling. It and its benchmark may fail. */
  open(choice: Choice): Promise<OpenBenchmark>;
}
