// One call of `tune` or `prepare`: its decisions one after another, and what went wrong on the way.
import { error, startOf, warning, type Diagnostic } from '../base/diagnostic.ts';
import type { Planned } from '../plan/planner.ts';
import { callsOf, type Choice } from '../verify/candidate.ts';
import type { TuningCache } from './cache.ts';
import { withCallees } from './callees.ts';
import type { Candidates } from './candidates.ts';
import { conditionsOf } from './conditions.ts';
import { decide, type Decided, type Request } from './decide.ts';
import { DeviceEvaluator } from './device-evaluator.ts';
import type { Decision, ProblemSummary, TuneEvent, TuneOptions } from './types.ts';

export interface Settled extends Pick<Decided, 'hit'> {
  decision: Decision;
  /** With the choices for its calls. */
  candidates: Candidates;
}

interface Reached extends Decided, Pick<Decision, 'sanitized'> {
  /** The winner's. */
  warnings: Diagnostic[];
}

/** The least share of the budget that a pipeline keeps, however long its kernels took. */
const OWN_SHARE = 0.5;

export class TuningSession {
  readonly diagnostics: Diagnostic[] = [];

  constructor(
    private readonly cache: TuningCache,
    private readonly options: TuneOptions,
    private readonly unavailable?: Request['unavailable'],
  ) {}

  readonly warn = (message: string): void => void this.diagnostics.push(warning('cache', message, startOf('')));

  /** Null if it was stopped before anything was found right. `adopted` is the plan of the problem's `chosen`. */
  async settle(
    plain: Candidates,
    problem: ProblemSummary,
    adopted: Planned | null,
    emit: (event: TuneEvent) => void,
  ): Promise<Settled | null> {
    const { stop, signal } = this.options;
    const { budget, mode } = plain.context.policy;
    const started = performance.now();
    const own = (): number => Math.max(OWN_SHARE * budget, budget - (performance.now() - started) / 1000);
    try {
      let candidates =
        mode === 'disabled' ? plain : await withCallees(plain, (callee, share) => this.choose(callee, share, emit));
      let decided = await this.decide(candidates, candidates === plain ? budget : own(), emit);
      // A kernel that is right on its own default data may be wrong on what the pipeline gives it.
      if (!decided.winner && candidates.calls.size > 0 && !stop?.aborted)
        decided = await this.decide((candidates = plain), own(), emit);
      if (!decided.winner && stop?.aborted) return null;
      if (!decided.search && adopted) {
        candidates = plain.withCallsOf(adopted);
        decided = {
          ...decided,
          source: 'chosen',
          winner: { variant: problem.chosen!.variant, config: adopted.plan.config },
        };
      }
      const { hit, warnings, ...rest } = decided;
      this.diagnostics.push(...warnings);
      this.explain(candidates, decided);
      const planned = rest.winner && candidates.plan(rest.winner);
      const calls = planned?.ok ? callsOf(planned.value) : [];
      const conditions = await conditionsOf(candidates, decided, !this.unavailable);
      return { hit, candidates, decision: { ...problem, ...rest, ...conditions, calls } };
    } catch (thrown) {
      signal?.throwIfAborted();
      if (stop?.aborted && thrown === stop.reason) return null;
      throw thrown;
    }
  }

  private async choose(callee: Candidates, share: number, emit: (event: TuneEvent) => void): Promise<Choice | null> {
    const { budget } = callee.context.policy;
    const { winner, hit } = await this.decide(callee, share * budget, (event) => {
      if (event.kind !== 'progress') return;
      const { label, secondsLeft } = event.progress;
      const progress = {
        label: `${callee.workload.kernel.name}: ${label}`,
        fraction: 0,
        secondsLeft: secondsLeft + OWN_SHARE * budget,
      };
      emit({ kind: 'progress', progress });
    });
    return hit && winner;
  }

  private async decide(candidates: Candidates, budget: number, emit: (event: TuneEvent) => void): Promise<Reached> {
    const { signal, stop, fresh } = this.options;
    const { policy } = candidates.context;
    const { warn, unavailable } = this;
    const evaluator = new DeviceEvaluator(candidates);
    const isEligible = (choice: Choice): boolean => candidates.isEligible(candidates.plan(choice));
    const searchProblem = { ...candidates.keys, data: evaluator.data, space: candidates.space, evaluator, isEligible };
    const request = {
      policy: { ...policy, budget },
      wholeBudget: policy.budget,
      signal,
      stop,
      fresh,
      unavailable,
      warn,
      emit,
    };
    const decided = await decide(searchProblem, this.cache, request);
    if (!decided.search || !decided.winner || unavailable) return { ...decided, sanitized: null, warnings: [] };
    const { coverage, warnings } = await evaluator.safety(decided.winner);
    return {
      ...decided,
      sanitized: coverage,
      warnings: [...(await evaluator.warningsOf(decided.winner)), ...warnings],
    };
  }

  private explain({ workload, context }: Candidates, { winner, candidates, search }: Decided): void {
    const { span, name } = workload.case;
    if (search?.ended === 'device-lost') {
      const message = `The GPU device was lost (${context.device.lost}), so this search ended early and is not cached.`;
      this.diagnostics.push(warning('device-lost', message, span));
    }
    if (winner) return;
    const tried = candidates.filter(({ atMs }) => atMs !== null);
    if (tried.every(({ status }) => status === 'not-tried')) {
      const why = tried[0] ? ` The first, ${tried[0].id}: ${tried[0].reason}` : '';
      this.diagnostics.push(
        error('nothing-ran', `No candidate of \`${workload.kernel.name}\` is eligible on \`${name}\`.${why}`, span),
      );
      return;
    }
    const causes = tried.flatMap(({ finding }) => (finding?.code === 'reference' ? finding : []));
    const none = search?.ended === 'exhausted' ? 'is right' : 'that was tried is right';
    const first = causes.length === 0 ? ` The first, ${tried[0]!.id}: ${tried[0]!.reason}` : '';
    this.diagnostics.push(
      ...causes,
      error('no-winner', `No candidate of \`${workload.kernel.name}\` ${none} on \`${name}\`.${first}`, span),
    );
  }
}
