// One call of `tune` or `prepare`: its decisions one after another, and what went wrong on the way.
import { error, startOf, warning, type Diagnostic } from '../base/diagnostic.ts';
import type { Planned } from '../plan/planner.ts';
import { callsOf } from '../verify/chosen.ts';
import type { Bench } from '../verify/verifier.ts';
import type { TuningCache } from './cache.ts';
import { withCallees } from './callees.ts';
import type { Roster } from './candidates.ts';
import { decide, type Decided, type Request } from './decide.ts';
import { DeviceArena } from './device-evaluator.ts';
import type { Choice, Decision, Topic, TuneEvent, TuneOptions } from './types.ts';

export interface Settled extends Pick<Decided, 'held'> {
  decision: Decision;
  /** With the choices for its calls. */
  roster: Roster;
}

interface Reached extends Decided, Pick<Decision, 'sanitized'> {
  /** The winner's. */
  warnings: Diagnostic[];
}

/** The least share of the budget that a pipeline keeps, however long its kernels took. */
const OWN_SHARE = 0.5;

export class Session {
  readonly diagnostics: Diagnostic[] = [];

  constructor(
    private readonly bench: Bench,
    private readonly cache: TuningCache,
    private readonly options: TuneOptions,
    private readonly barred?: Request['barred'],
  ) {}

  readonly warn = (message: string): void => void this.diagnostics.push(warning('cache', message, startOf('')));

  /** Null if it was stopped before anything was found right. `adopted` is the plan of the topic's `chosen`. */
  async settle(
    plain: Roster,
    topic: Topic,
    adopted: Planned | null,
    tell: (event: TuneEvent) => void,
  ): Promise<Settled | null> {
    const { stop, signal } = this.options;
    const { budget, mode } = plain.venue.policy;
    const started = performance.now();
    const own = (): number => Math.max(OWN_SHARE * budget, budget - (performance.now() - started) / 1000);
    try {
      let roster =
        mode === 'disabled' ? plain : await withCallees(plain, (callee, share) => this.choose(callee, share, tell));
      let decided = await this.decide(roster, roster === plain ? budget : own(), tell);
      // A kernel that is right on its own default data may be wrong on what the pipeline gives it.
      if (!decided.winner && roster.calls.size > 0 && !stop?.aborted)
        decided = await this.decide((roster = plain), own(), tell);
      if (!decided.winner && stop?.aborted) return null;
      if (!decided.search && adopted) {
        roster = plain.withCallsOf(adopted);
        decided = {
          ...decided,
          source: 'chosen',
          winner: { variant: topic.chosen!.variant, config: adopted.plan.config },
        };
      }
      const { held, warnings, ...rest } = decided;
      this.diagnostics.push(...warnings);
      this.explain(roster, decided);
      const planned = rest.winner && roster.plan(rest.winner);
      return { held, roster, decision: { ...topic, ...rest, calls: planned?.ok ? callsOf(planned.value) : [] } };
    } catch (thrown) {
      signal?.throwIfAborted();
      if (stop?.aborted && thrown === stop.reason) return null;
      throw thrown;
    }
  }

  private async choose(callee: Roster, share: number, tell: (event: TuneEvent) => void): Promise<Choice | null> {
    const { budget } = callee.venue.policy;
    const { winner, held } = await this.decide(callee, share * budget, (event) => {
      if (event.kind !== 'progress') return;
      const { label, secondsLeft } = event.progress;
      const progress = {
        label: `${callee.workload.kernel.name}: ${label}`,
        fraction: 0,
        secondsLeft: secondsLeft + OWN_SHARE * budget,
      };
      tell({ kind: 'progress', progress });
    });
    return held && winner;
  }

  private async decide(roster: Roster, budget: number, tell: (event: TuneEvent) => void): Promise<Reached> {
    const { signal, stop, fresh } = this.options;
    const { policy } = roster.venue;
    const { warn, barred } = this;
    const arena = new DeviceArena(
      this.bench,
      roster,
      AbortSignal.any([signal, stop].filter((one) => one !== undefined)),
    );
    const isEligible = (choice: Choice): boolean => roster.isEligible(roster.plan(choice));
    const problem = { ...roster.keys, data: arena.data, space: roster.space, arena, isEligible };
    const request = {
      policy: { ...policy, budget },
      wholeBudget: policy.budget,
      signal,
      stop,
      fresh,
      barred,
      warn,
      tell,
    };
    const decided = await decide(problem, this.cache, request).finally(() => arena.clock.destroy());
    if (!decided.search || !decided.winner || barred) return { ...decided, sanitized: null, warnings: [] };
    const { coverage, warnings } = await arena.safety(decided.winner);
    return { ...decided, sanitized: coverage, warnings: [...(await arena.warningsOf(decided.winner)), ...warnings] };
  }

  private explain({ workload, venue }: Roster, { winner, candidates, search }: Decided): void {
    const { span, name } = workload.case;
    if (search?.ended === 'device-lost') {
      const message = `The GPU device was lost (${venue.device.lost}), so this search ended early and is not cached.`;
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
