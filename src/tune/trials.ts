// What every stage of a search shares: its clock, its ways of ending early, and the candidates that hold buffers.
import { attemptAsync } from '../base/outcome.ts';
import { compare, type Comparison } from '../timing/compare.ts';
import { Meter } from '../timing/meter.ts';
import type { Entry } from './entry.ts';
import type { Arena, Runner } from './evaluator.ts';
import type { Policy } from './policy.ts';
import { Field, type Entrant } from './results.ts';
import type { Family, Point } from './space.ts';
import type { Ending, TuneEvent } from './types.ts';

/** Unwinds a search, or a stage of it, that must end now. */
export class Halt extends Error {
  constructor(readonly ending: Ending) {
    super(ending);
  }
}

export interface Setting {
  arena: Arena;
  policy: Policy;
  /** The ids of candidates that may not be tried. */
  banned: string[];
  /** The search that was stopped, and that this one goes on from. */
  earlier?: Pick<Entry, 'winner' | 'candidates'>;
  signal?: AbortSignal;
  stop?: AbortSignal;
  tell(event: TuneEvent): void;
}

export class Trials {
  readonly field: Field;
  readonly policy: Policy;
  /** Variants of which no more is worth trying. */
  readonly closed = new Set<Family>();
  /** No candidate can be judged. */
  hopeless = false;
  /** How many will have been tried when the search ends, if it gains no more and has the time. */
  goal = Infinity;
  private readonly started: number;
  private readonly safe = new Set<Entrant>();
  private readonly held = new Map<Entrant, { runner: Runner; meter: Meter }>();

  constructor(private readonly setting: Setting) {
    this.policy = setting.policy;
    this.started = setting.arena.now();
    this.field = new Field(setting.policy, () => this.seconds * 1000, setting.tell);
  }

  get seconds(): number {
    return (this.setting.arena.now() - this.started) / 1000;
  }

  /** Whether this share of the budget is spent. */
  past(share: number): boolean {
    return this.seconds >= share * this.policy.budget;
  }

  /** Throws if the search must not go on, or is past this share of the budget. */
  heed(share = Infinity): void {
    const { signal, stop, arena } = this.setting;
    signal?.throwIfAborted();
    if (arena.lost) throw new Halt('device-lost');
    if (stop?.aborted) throw new Halt('stopped');
    if (this.past(share)) throw new Halt('budget');
  }

  readonly open = ({ id, family }: Point): boolean =>
    !this.field.entrants.has(id) && !this.closed.has(family) && !this.setting.banned.includes(id);

  expect(points: Point[]): void {
    this.setting.arena.expect(points);
  }

  /** Null unless it is right. */
  async check(point: Point): Promise<Entrant | null> {
    this.heed();
    this.say(`Verifying ${point.id}`);
    const checked = await this.setting.arena.check(point);
    const entrant = this.field.enter(point, checked);
    if (this.setting.arena.lost) this.heed();
    if (checked.alike === 'variant') this.closed.add(point.family);
    this.hopeless ||= checked.alike === 'all';
    return checked.status === 'right' ? entrant : null;
  }

  /** Asked only of one that is about to lead, so that the best so far is always safe and few pay for it. */
  async isSafe(entrant: Entrant): Promise<boolean> {
    if (this.safe.has(entrant)) return true;
    this.say(`Sanitizing ${entrant.point.id}`);
    const fault = await this.setting.arena.sanitize(entrant.point);
    if (this.setting.arena.lost) this.heed();
    if (fault) this.field.disqualify(entrant, fault);
    else this.safe.add(entrant);
    return !fault;
  }

  /** Takes samples of one alone, up to `count`. False if it could not run. */
  async time(entrant: Entrant, count: number): Promise<boolean> {
    const timed = await this.attempt(entrant, async () => {
      const meter = await this.meterOf(entrant);
      const enough = (): boolean => (meter.slow && this.past(1)) || this.setting.stop?.aborted === true;
      while (entrant.samples.length < count && !(entrant.samples.length > 0 && enough())) await meter.sample();
    });
    return timed !== null;
  }

  /** Null if it could not run. Past `share` of the budget it takes the fewest samples, and of a slow pair fewer. */
  duel(
    ours: Entrant,
    theirs: Entrant,
    share: number,
    enough: (soFar: Comparison) => boolean,
  ): Promise<Comparison | null> {
    return this.attempt(ours, async () => {
      this.heed();
      this.say(`Timing ${ours.point.id} against ${theirs.point.id}`);
      return compare(await this.meterOf(ours), await this.meterOf(theirs), this.policy, (soFar) => {
        this.heed();
        return enough(soFar) || (this.past(share) && (soFar.slow || soFar.ratios.length >= this.policy.minSamples));
      });
    });
  }

  /** Frees the buffers of all but `kept`. */
  release(kept?: Entrant | null): void {
    for (const [entrant, { runner }] of this.held) if (entrant !== kept && this.held.delete(entrant)) runner.close();
  }

  private say(label: string): void {
    const { seconds, goal } = this;
    const tried = this.field.entrants.size;
    // The finals take about as long as a few more candidates.
    const byPace = tried === 0 ? Infinity : (seconds / tried) * (Math.max(0, goal - tried) + this.policy.finalists);
    const secondsLeft = Math.max(0, Math.min(byPace, this.policy.budget - seconds));
    this.setting.tell({
      kind: 'progress',
      progress: { label, secondsLeft, fraction: seconds / (seconds + secondsLeft || 1) },
    });
  }

  private async attempt<T>(entrant: Entrant, work: () => Promise<T>): Promise<T | null> {
    const outcome = await attemptAsync(work);
    if (outcome.ok) return outcome.value;
    this.heed();
    this.field.fail(entrant, outcome.problems[0]!);
    this.release(this.field.best === entrant ? null : this.field.best);
    return null;
  }

  private async meterOf(entrant: Entrant): Promise<Meter> {
    if (!this.held.has(entrant)) {
      const { arena } = this.setting;
      const runner = await arena.open(entrant.point);
      const meter = new Meter(runner.contender, arena.clock, entrant.samples);
      this.held.set(entrant, { runner, meter });
      await meter.warm(this.policy.warmups);
    }
    return this.held.get(entrant)!.meter;
  }
}
