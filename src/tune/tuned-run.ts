// A run that uses the cached winner. The run verifies it as it does anything else, and never searches.
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync } from '../base/outcome.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { callStepsOf } from '../contract/steps.ts';
import type { Lockstep } from '../gpu/lockstep.ts';
import type { Choice } from '../verify/candidate.ts';
import type { Problem, Verified } from '../verify/problem.ts';
import { isRight, type Result, type TunedMark } from '../verify/result.ts';
import type { Selection } from '../verify/select.ts';
import { isBanned, type CacheAccess, type CacheHit } from './cache.ts';
import { withCallees } from './callees.ts';
import type { Candidates } from './candidates.ts';
import { DeviceEvaluator } from './device-evaluator.ts';
import { POLICY, type PolicyInput } from './policy.ts';
import { review } from './review.ts';
import { checkSafety } from './safety.ts';
import { idOf } from './space.ts';
import type { Tuner } from './tuner.ts';

/** Reading the cache would only delay the verdict. */
const hasNoChoice = ({ variants: [first, ...others] }: Kernel): boolean =>
  others.length === 0 && first?.tune.length === 0 && callStepsOf(first.steps).length === 0;

export class TunedRun {
  readonly variant: Variant;

  private constructor(
    private readonly tuner: Tuner,
    private readonly candidates: Candidates,
    private readonly hit: CacheHit,
    private readonly access: CacheAccess,
  ) {
    this.variant = candidates.variantOf(hit.entry.winner);
  }

  /** Null unless the cache has a winner for this problem. A damaged cache is for `tune` to report. */
  static async find(
    tuner: Tuner,
    problem: Problem,
    { tuned, selection }: { tuned?: PolicyInput; selection?: Selection },
  ): Promise<TunedRun | null> {
    const policy = tuned && POLICY.parse(tuned);
    if (!policy || policy.mode === 'disabled' || Object.keys(selection?.set ?? {}).length > 0) return null;
    if (hasNoChoice(problem.kernel)) return null;
    const plain = await captureAsync(() => tuner.candidatesFor(problem, policy));
    if (!plain.ok) return null;
    const access = { policy, warn: () => {} };
    const hitFor = async ({ keys, space }: Candidates): Promise<CacheHit | null> => {
      const hit = await tuner.cache.find(keys, access);
      return hit && !isBanned(hit.entry) && space.find(hit.entry.winner) ? hit : null;
    };
    const winnerOf = async (callee: Candidates): Promise<Choice | null> => (await hitFor(callee))?.entry.winner ?? null;
    for (const candidates of new Set([await withCallees(plain.value, winnerOf), plain.value])) {
      const hit = await hitFor(candidates);
      // What the contract has chosen for a variant goes before what the cache has.
      if (hit)
        return hit.entry.winner.variant === problem.chosen?.variant.name
          ? null
          : new TunedRun(tuner, candidates, hit, access);
    }
    return null;
  }

  get mark(): TunedMark {
    const { validated, entry } = this.hit;
    return { source: validated.size > 0 ? 'memory-cache' : 'disk-cache', speedup: entry.speedup, at: entry.search.at };
  }

  /** Null if it is not right or not safe on this data, and the variant should run untuned. */
  async verify(lockstep?: Lockstep): Promise<Verified | null> {
    const { problem } = this.candidates;
    const verified = await problem.verify(this.candidates.candidateOf(this.hit.entry.winner), { lockstep });
    if (!isRight(verified.verdict)) return null;
    const safety = await captureAsync(() => checkSafety(problem.with({ live: false }), verified.candidate));
    return safety.ok && safety.value.faults.length === 0 ? verified : null;
  }

  /**
   * Tells the cache how the winner did in a fresh timing. Where its baseline was not in the run, a run that was asked
   * for times the two apart. A warning if that bans it.
   */
  async watch(results: Result[]): Promise<Diagnostic | null> {
    const { tuner, candidates, hit, access } = this;
    const { winner, baseline } = hit.entry;
    const [ours, theirs] = [winner, baseline].map(
      (choice) => results.find((result) => idOf(result) === idOf(choice))?.medianNs,
    );
    let banned = false;
    if (ours && theirs) banned = await tuner.cache.record(hit, ours / theirs, access);
    else if (ours && !candidates.problem.context.live)
      banned = await review(new DeviceEvaluator(candidates), tuner.cache, hit, 1, access);
    const message = `This tuned winner has been running slower than the baseline, ${idOf(baseline)}, so it is banned. Tune again.`;
    return banned ? warning('banned', message, this.variant.span) : null;
  }
}
