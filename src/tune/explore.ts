// A strategy's candidates are compared with the best so far, each for as few samples as will place it.
import { wins, type Comparison } from '../timing/compare.ts';
import { summarize } from '../timing/statistics.ts';
import type { Policy } from './policy.ts';
import type { CandidateState } from './results.ts';
import { idOf, type Point } from './space.ts';
import { BATCH, type Knowledge, type Strategy } from './strategies/strategy.ts';
import { Halt, type Setting, type Trials } from './trials.ts';
import type { Ending } from './types.ts';

/** Of the budget. The rest is for the confirmation. */
const EXPLORING = 0.85;
/** Times `minSamples`: the most that a new candidate gets. One that is still in doubt can be a finalist. */
const EFFORT = { steady: 3, noisy: 6 };
/** A steady new candidate with a higher ratio gets no more than `minSamples`. It too can be a finalist. */
const PROMISING = 0.98;
/** The fewest readings that prune, warm-ups included. The first may be cold, and any other may be a stall. */
const READINGS_TO_PRUNE = { quick: 3, slow: 2 };
/** `patience` is for a space of this size, and grows with the logarithm of a larger one. */
const USUAL_SPACE = 256;
/** A gain this large renews all of it, and a smaller one, which may be luck, its share. */
const FULL_GAIN = 0.15;
/** The first candidates are chosen blindly, so they do not count against it. */
const BLIND = 2 * BATCH;

function isPlaced(soFar: Comparison, { minSamples }: Policy): boolean {
  const { ratios, ratio, noisy, plainly, readings, slow } = soFar;
  if (plainly === 'slower') return readings >= READINGS_TO_PRUNE[slow ? 'slow' : 'quick'];
  if (wins(soFar)) return true;
  if (ratios.length < minSamples) return false;
  if (ratios.length >= minSamples * EFFORT[noisy ? 'noisy' : 'steady']) return true;
  // Giving up makes no winner, so it needs no proof.
  return noisy ? summarize(ratios).lowNs > 1 : ratio > PROMISING;
}

/** All are verified before any is timed, so that compiling overlaps with verifying and never with timing. */
async function evaluateBatch(trials: Trials, batch: Point[]): Promise<void> {
  const { results, policy } = trials;
  if (batch.length > 0) trials.throwIfCancelled(EXPLORING);
  trials.expect(batch);
  const right: (CandidateState | null)[] = [];
  for (const point of batch) if (trials.open(point) && !trials.past(EXPLORING)) right.push(await trials.check(point));
  for (const state of right.filter((one) => one !== null)) {
    const best = results.best!;
    const result = await trials.comparePaired(state, best, EXPLORING, (soFar) => isPlaced(soFar, policy));
    if (result) results.score(state, best, result);
    if (result && wins(result) && (await trials.isSafe(state))) results.lead(state);
    trials.release(results.best);
  }
  if (batch.some(trials.open)) throw new Halt('budget');
}

/**
 * What each variant runs untuned, so that no strategy can end with less. People add their best last, so the last goes
 * first and alone: slow ones then cannot use up the budget before it, and are dropped sooner beside it.
 */
async function* untuned({ space, open }: Knowledge): AsyncGenerator<Point[]> {
  const batch: Point[] = [];
  let size = 1;
  for (const family of space.families.toReversed()) {
    const { value } = await space.inOrder([family]).next();
    if (!value || !open(value) || batch.push(value) < size) continue;
    yield batch.splice(0);
    size = BATCH;
  }
  yield batch;
}

/** The leaders of a stopped search are compared again. If its best still stands, the others keep the places that they had. */
async function resume(
  trials: Trials,
  { space, open }: Knowledge,
  earlier: NonNullable<Setting['earlier']>,
): Promise<void> {
  const { results, policy } = trials;
  const timed = earlier.candidates.filter(({ ratio }) => ratio !== null).sort((a, b) => a.ratio! - b.ratio!);
  const leaders = timed.filter(({ status }) => status !== 'pruned').slice(0, policy.finalists);
  for (const leader of [earlier.winner, ...leaders]) {
    const point = space.find(leader);
    if (point && open(point)) await evaluateBatch(trials, [point]);
  }
  const unit = results.states.get(idOf(earlier.winner))?.score;
  for (const candidate of timed) {
    const point = space.find(candidate);
    if (unit && point && open(point)) results.restore(point, candidate, unit * candidate.ratio!);
  }
}

/** `size` is the number of candidates, or a bound on it. */
export async function explore(
  trials: Trials,
  strategy: Strategy,
  knowledge: Knowledge,
  size: number,
  earlier: Setting['earlier'],
): Promise<Ending> {
  const { states } = trials.results;
  const patience = Math.round(trials.policy.patience * Math.max(1, Math.log(size) / Math.log(USUAL_SPACE)));
  knowledge.space.throwIfCancelled = () => trials.throwIfCancelled(EXPLORING);
  if (earlier) await resume(trials, knowledge, earlier);
  for await (const batch of untuned(knowledge)) await evaluateBatch(trials, batch);
  // Blind draws go mostly to the variant with the most candidates, and a slow one could use up the budget.
  if (strategy.converges && knowledge.space.families.length > 1)
    await evaluateBatch(trials, await knowledge.draw(BATCH, [trials.results.best!.point.family]));
  const blind = states.size + BLIND;
  let least = Infinity;
  for await (const batch of strategy.propose(knowledge)) {
    if (states.size >= trials.goal) return 'converged';
    await evaluateBatch(trials, batch);
    const score = batch.reduce(
      (min, { id }) => Math.min(min, states.get(id)?.score ?? min),
      trials.results.best!.score!,
    );
    if (!strategy.converges || score >= least) continue;
    const earned = Math.round(patience * Math.min(1, (least / score - 1) / FULL_GAIN));
    const goal = Math.max(states.size, blind) + earned;
    trials.goal = Math.min(size, least === Infinity ? goal : Math.max(trials.goal, goal));
    least = score;
  }
  return 'exhausted';
}
