// The candidates that a search has met, and what is known of each.
import type { Diagnostic } from '../base/diagnostic.ts';
import type { Comparison } from '../timing/compare.ts';
import { summarize } from '../timing/statistics.ts';
import type { Checked } from './evaluator.ts';
import type { Policy } from './policy.ts';
import type { Point } from './space.ts';
import type { Scored } from './strategies/strategy.ts';
import type { CandidateResult, Lead, TuneEvent } from './types.ts';

export interface CandidateState extends Scored {
  /** Less its times, which `candidateOf` adds. */
  candidate: CandidateResult;
  samples: number[];
}

export function untried({ id, variant, config }: Point, reason: string | null = null): CandidateResult {
  const times = { medianNs: null, lowNs: null, highNs: null, samples: 0, spread: null, ratio: null, atMs: null };
  return { id, variant, config, status: 'not-tried', reason, finding: null, ...times, flops: null, bytes: null };
}

/** A cached candidate has no finding, so its reason keeps the sanitizer's code. */
export const reasonFor = ({ code, message }: Diagnostic): string => `${code}: ${message}`;

const percent = (share: number): string => `${Math.round(100 * share)}%`;

export class Results {
  readonly states = new Map<string, CandidateState>();
  readonly leads: Lead[] = [];
  best: CandidateState | null = null;

  constructor(
    private readonly policy: Policy,
    private readonly elapsedMs: () => number,
    private readonly emit: (event: TuneEvent) => void,
  ) {}

  /** One that is right stays `not-tried` until it is timed. */
  enter(point: Point, { status, reason, finding, flops, bytes }: Checked): CandidateState {
    const candidate = { ...untried(point, reason), finding, flops, bytes, atMs: this.elapsedMs() };
    const state: CandidateState = { point, score: null, samples: [], candidate };
    this.states.set(point.id, state);
    if (status === 'right') candidate.reason = 'It is right, but the search ended before it was timed.';
    else this.update(state, { status });
    return state;
  }

  /** One that a stopped search has placed already. It keeps its figures, and has no samples. */
  restore(point: Point, earlier: CandidateResult, score: number): void {
    const state: CandidateState = { point, score, samples: [], candidate: { ...earlier, atMs: this.elapsedMs() } };
    this.states.set(point.id, state);
    this.update(state);
  }

  /** Notes how `state` did against `other`. */
  score(state: CandidateState, other: CandidateState, { ratio, ratios, spread, noisy, plainly }: Comparison): void {
    state.score = ratio * other.score!;
    const few = ratios.length < this.policy.minSamples;
    const [status, reason] =
      few && plainly === 'slower'
        ? (['pruned', `It takes ${ratio.toPrecision(3)}× the time of ${other.point.id}.`] as const)
        : few && !plainly
          ? (['noisy', 'The budget ended before it had enough samples.'] as const)
          : noisy
            ? (['noisy', `Timing is noisy (±${percent(spread)}).`] as const)
            : (['measured', null] as const);
    this.update(state, { status, reason, spread: ratios.length < 3 ? null : spread });
    this.update(other);
  }

  fail(state: CandidateState, finding: Diagnostic): void {
    state.score = null;
    this.update(state, { status: 'error', reason: finding.message, finding, spread: null });
  }

  /** Its answers were right by luck. */
  disqualify(state: CandidateState, fault: Diagnostic): void {
    state.score = null;
    this.update(state, { status: 'wrong', reason: reasonFor(fault), finding: fault, spread: null });
  }

  lead(state: CandidateState): void {
    if (this.best === state) return;
    this.best = state;
    this.update(state);
    const { id, medianNs } = this.candidateOf(state);
    this.leads.push({ id, atMs: this.elapsedMs(), tried: this.states.size, medianNs: medianNs! });
    this.emit({ kind: 'lead', lead: this.leads.at(-1)! });
  }

  update(state: CandidateState, change: Partial<CandidateResult> = {}): void {
    Object.assign(state.candidate, change);
    this.emit({ kind: 'candidate', candidate: this.candidateOf(state) });
  }

  /** As it stands now. */
  candidateOf({ candidate, samples, score }: CandidateState): CandidateResult {
    return {
      ...candidate,
      ...(score !== null && samples.length > 0 && summarize(samples)),
      ...(score !== null && { ratio: score / (this.best?.score ?? score) }),
    };
  }
}
