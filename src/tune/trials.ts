// What every stage of a search shares: its clock, its ways of ending early, and the candidates that hold buffers.
import { captureAsync } from '../base/outcome.ts';
import { compare, type Comparison } from '../timing/compare.ts';
import { Sampler } from '../timing/sampler.ts';
import { roundsInAWait, sampleRounds, warm } from '../timing/sampling.ts';
import type { Entry } from './entry.ts';
import type { Evaluator, OpenBenchmark } from './evaluator.ts';
import type { Policy } from './policy.ts';
import { Results, type CandidateState } from './results.ts';
import type { Family, Point } from './space.ts';
import type { Ending, TuneEvent } from './types.ts';

/** Unwinds a search, or a stage of it, that must end now. */
export class Halt extends Error {
  constructor(readonly ending: Ending) {
    super(ending);
  }
}

export interface Setting {
  evaluator: Evaluator;
  policy: Policy;
  /** The ids of candidates that may not be tried. */
  banned: string[];
  /** The search that was stopped, and that this one goes on from. */
  earlier?: Pick<Entry, 'winner' | 'candidates'>;
  signal?: AbortSignal;
  stop?: AbortSignal;
  emit(event: TuneEvent): void;
}

export class Trials {
  readonly results: Results;
  readonly policy: Policy;
  /** Variants of which no more is worth trying. */
  readonly closed = new Set<Family>();
  /** No candidate can be verified. */
  hopeless = false;
  /** How many will have been tried when the search ends, if it gains no more and has the time. */
  goal = Infinity;
  private readonly started: number;
  private readonly safe = new Set<CandidateState>();
  private readonly running = new Map<CandidateState, { runner: OpenBenchmark; sampler: Sampler }>();

  constructor(private readonly setting: Setting) {
    this.policy = setting.policy;
    this.started = setting.evaluator.now();
    this.results = new Results(setting.policy, () => this.seconds * 1000, setting.emit);
  }

  get seconds(): number {
    return (this.setting.evaluator.now() - this.started) / 1000;
  }

  /** Whether this share of the budget is spent. */
  past(share: number): boolean {
    return this.seconds >= share * this.policy.budget;
  }

  /** Throws if the search must not go on, or is past this share of the budget. */
  throwIfCancelled(share = Infinity): void {
    const { signal, stop, evaluator } = this.setting;
    signal?.throwIfAborted();
    if (evaluator.lost) throw new Halt('device-lost');
    if (stop?.aborted) throw new Halt('stopped');
    if (this.past(share)) throw new Halt('budget');
  }

  readonly open = ({ id, family }: Point): boolean =>
    !this.results.states.has(id) && !this.closed.has(family) && !this.setting.banned.includes(id);

  expect(points: Point[]): void {
    this.setting.evaluator.expect(points);
  }

  /** Null unless it is right. */
  async check(point: Point): Promise<CandidateState | null> {
    this.throwIfCancelled();
    this.say(`Verifying ${point.id}`);
    const checked = await this.setting.evaluator.check(point);
    const state = this.results.enter(point, checked);
    if (this.setting.evaluator.lost) this.throwIfCancelled();
    if (checked.alike === 'variant') this.closed.add(point.family);
    this.hopeless ||= checked.alike === 'all';
    return checked.status === 'right' ? state : null;
  }

  /** Asked only of one that is about to lead, so that the best so far is always safe and few pay for it. */
  async isSafe(state: CandidateState): Promise<boolean> {
    if (this.safe.has(state)) return true;
    this.say(`Sanitizing ${state.point.id}`);
    const fault = await this.setting.evaluator.sanitize(state.point);
    if (this.setting.evaluator.lost) this.throwIfCancelled();
    if (fault) this.results.disqualify(state, fault);
    else this.safe.add(state);
    return !fault;
  }

  /** Takes samples of one alone, up to `count`. False if it could not run. */
  async time(state: CandidateState, count: number): Promise<boolean> {
    const timed = await this.tryOn(state, async () => {
      const sampler = await this.samplerOf(state);
      const enough = (): boolean => (sampler.slow && this.past(1)) || this.setting.stop?.aborted === true;
      while (state.samples.length < count && !(state.samples.length > 0 && enough()))
        await sampleRounds([sampler], [Math.min(roundsInAWait([sampler]), count - state.samples.length)], 0);
    });
    return timed !== null;
  }

  /** Null if it could not run. Past `share` of the budget it takes the fewest samples, and of a slow pair fewer. */
  comparePaired(
    ours: CandidateState,
    theirs: CandidateState,
    share: number,
    enough: (soFar: Comparison) => boolean,
  ): Promise<Comparison | null> {
    return this.tryOn(ours, async () => {
      this.throwIfCancelled();
      this.say(`Timing ${ours.point.id} against ${theirs.point.id}`);
      return compare(await this.samplerOf(ours), await this.samplerOf(theirs), this.policy, (soFar) => {
        this.throwIfCancelled();
        return enough(soFar) || (this.past(share) && (soFar.slow || soFar.ratios.length >= this.policy.minSamples));
      });
    });
  }

  /** Frees the buffers of all but `kept`. */
  release(kept?: CandidateState | null): void {
    for (const [state, { runner }] of this.running) if (state !== kept && this.running.delete(state)) runner.close();
  }

  private say(label: string): void {
    const { seconds, goal } = this;
    const tried = this.results.states.size;
    // The confirmation takes about as long as a few more candidates.
    const byPace = tried === 0 ? Infinity : (seconds / tried) * (Math.max(0, goal - tried) + this.policy.finalists);
    const secondsLeft = Math.max(0, Math.min(byPace, this.policy.budget - seconds));
    this.setting.emit({
      kind: 'progress',
      progress: { label, secondsLeft, fraction: seconds / (seconds + secondsLeft || 1) },
    });
  }

  private async tryOn<T>(state: CandidateState, work: () => Promise<T>): Promise<T | null> {
    const outcome = await captureAsync(work);
    if (outcome.ok) return outcome.value;
    this.throwIfCancelled();
    this.results.fail(state, outcome.diagnostics[0]!);
    this.release(this.results.best === state ? null : this.results.best);
    return null;
  }

  private async samplerOf(state: CandidateState): Promise<Sampler> {
    if (!this.running.has(state)) {
      const { evaluator } = this.setting;
      const runner = await evaluator.open(state.point);
      const sampler = new Sampler(runner.benchmark, evaluator.clock, state.samples);
      this.running.set(state, { runner, sampler });
      await warm(sampler, this.policy.warmups);
    }
    return this.running.get(state)!.sampler;
  }
}
