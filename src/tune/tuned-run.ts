// A run that uses the cached winner. The run verifies it as it does anything else, and never searches.
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { attemptAsync } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import { isRight } from '../engine/result.ts';
import type { Heat } from '../engine/select.ts';
import type { Result, RunOptions } from '../engine/types.ts';
import type { Verified, Verifier } from '../verify/verifier.ts';
import { isBanned, type Access, type Held } from './cache.ts';
import { withCallees } from './callees.ts';
import type { Roster } from './candidates.ts';
import { DeviceArena } from './device-evaluator.ts';
import { POLICY } from './policy.ts';
import { review } from './review.ts';
import { safetyOf } from './safety.ts';
import { idOf } from './space.ts';
import type { Tuner } from './tuner.ts';
import type { Choice, TunedMark } from './types.ts';

export class TunedRun {
  readonly variant: Variant;

  private constructor(
    private readonly tuner: Tuner,
    private readonly roster: Roster,
    private readonly held: Held,
    private readonly access: Access,
  ) {
    this.variant = roster.variantOf(held.entry.winner);
  }

  /** Null unless the cache has a winner for this heat. A damaged cache is for `tune` to report. */
  static async find(
    tuner: Tuner,
    project: Project,
    heat: Heat,
    { tuned, selection }: RunOptions,
  ): Promise<TunedRun | null> {
    const policy = tuned && POLICY.parse(tuned);
    if (!policy || policy.mode === 'disabled' || Object.keys(selection?.set ?? {}).length > 0) return null;
    const plain = await attemptAsync(() => tuner.rosterFor(project, heat, policy));
    if (!plain.ok) return null;
    const access = { policy, warn: () => {} };
    const heldFor = async ({ keys, space }: Roster): Promise<Held | null> => {
      const held = await tuner.cache.find(keys, access);
      return held && !isBanned(held.entry) && space.find(held.entry.winner) ? held : null;
    };
    const winnerOf = async (callee: Roster): Promise<Choice | null> => (await heldFor(callee))?.entry.winner ?? null;
    for (const roster of new Set([await withCallees(plain.value, winnerOf), plain.value])) {
      const held = await heldFor(roster);
      // What the contract has chosen for a variant goes before what the cache has.
      if (held)
        return held.entry.winner.variant === heat.chosen?.variant.name
          ? null
          : new TunedRun(tuner, roster, held, access);
    }
    return null;
  }

  get mark(): TunedMark {
    const { validated, entry } = this.held;
    return { source: validated.size > 0 ? 'memory-cache' : 'disk-cache', speedup: entry.speedup, at: entry.search.at };
  }

  /** Null if it is not right or not safe on this data, and the variant should run untuned. */
  async verify(verifier: Verifier, heat: Heat, signal?: AbortSignal): Promise<Verified | null> {
    const { winner } = this.held.entry;
    const verified = await this.roster.verifyIn(heat, verifier, winner);
    if (!isRight(verified.verdict)) return null;
    const safety = await attemptAsync(() => safetyOf(this.tuner.bench, this.roster.candidate(winner), signal));
    return safety.ok && safety.value.faults.length === 0 ? verified : null;
  }

  /**
   * Tells the cache how the winner did in a fresh timing. Where its baseline was not in the run, a run that was asked
   * for times the two apart. A warning if that bans it.
   */
  async watch(results: Result[], { live, signal }: RunOptions): Promise<Diagnostic | null> {
    const { tuner, roster, held, access } = this;
    const { winner, baseline } = held.entry;
    const [ours, theirs] = [winner, baseline].map(
      (choice) => results.find((result) => idOf(result) === idOf(choice))?.medianNs,
    );
    let banned = false;
    if (ours && theirs) banned = await tuner.cache.record(held, ours / theirs, access);
    else if (ours && !live) {
      const arena = new DeviceArena(tuner.bench, roster, signal);
      banned = await review(arena, tuner.cache, held, 1, access).finally(() => arena.clock.destroy());
    }
    const message = `This tuned winner has been running slower than the baseline, ${idOf(baseline)}, so it is banned. Tune again.`;
    return banned ? warning('banned', message, this.variant.span) : null;
  }
}
