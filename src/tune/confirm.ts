// The fastest of many noisy scores is partly the luckiest. So the leaders are measured again, on fresh buffers and
// with none of their earlier samples, and only then does one of them meet the baseline.
import { wins, type Comparison } from '../timing/compare.ts';
import { medianInterval } from '../timing/statistics.ts';
import type { Policy } from './policy.ts';
import type { CandidateState } from './results.ts';
import { ranked } from './strategies/strategy.ts';
import type { Trials } from './trials.ts';

/** A finalist's score is within this of the least. */
const CONTENTION = 1.25;
/** Of the budget, after which finalists no longer meet each other. */
const RANKING_END = 0.93;
/** Of `maxSamples`, for two finalists: if that cannot part them, either will do. */
const RANKING_SAMPLES = 1 / 12;

/** Several finalists may meet the baseline, in every search, so each is allowed this share of the usual doubt. */
const DOUBT = 1 / 20;

function beatsBaseline(result: Comparison, { minSpeedup, confidence }: Policy): boolean {
  const [, high] = medianInterval(result.ratios, 1 - DOUBT * (1 - confidence));
  return wins(result, minSpeedup) && (result.plainly === 'faster' || high < 1);
}

/** In order of merit. */
async function rankFinalists(trials: Trials, finalists: CandidateState[]): Promise<CandidateState[]> {
  const { policy, results } = trials;
  const order = finalists.slice(0, 1);
  for (const other of finalists.slice(1)) {
    const enough = (soFar: Comparison): boolean =>
      soFar.verdict !== 'undecided' ||
      soFar.ratios.length >= Math.max(policy.minSamples, RANKING_SAMPLES * policy.maxSamples);
    const result = trials.past(RANKING_END) ? null : await trials.comparePaired(other, order[0]!, RANKING_END, enough);
    const complete = result !== null && result.ratios.length >= policy.minSamples;
    if (complete) results.score(other, order[0]!, result);
    // Between two that are both noisy, the one that happened to come first has no better claim.
    const doubted = complete && result.noisy && order[0]!.candidate.status !== 'noisy';
    if (complete && (doubted ? wins(result) : result.ratio < 1)) order.unshift(other);
    else if (other.score !== null) order.push(other);
    trials.release(order[0]);
  }
  return order;
}

/** The winner; null only if the baseline itself no longer runs. */
export async function confirm(trials: Trials, baseline: CandidateState): Promise<CandidateState | null> {
  const { policy, results } = trials;
  // One without samples was placed by a stopped search, behind leaders that have run again.
  const all = ranked([...results.states.values()].filter(({ samples }) => samples.length > 0));
  const close = all.filter(
    ({ score, candidate }) => score <= CONTENTION * all[0]!.score && candidate.status !== 'pruned',
  );
  const finalists = [...new Set([results.best!, ...close])]
    .filter((one) => one !== baseline)
    .slice(0, policy.finalists);
  const decided = (soFar: Comparison): boolean =>
    soFar.ratios.length >= policy.minSamples &&
    (soFar.low > 1 / policy.minSpeedup ||
      (beatsBaseline(soFar, policy) && (soFar.slow || soFar.high <= 1 / policy.minSpeedup)));

  trials.throwIfCancelled();
  trials.release();
  for (const [place, finalist] of (await rankFinalists(trials, finalists)).entries()) {
    // A runner-up has a chance only where the one before it was too noisy to win.
    if (place > 0 && (trials.past(1) || finalist.score! * policy.minSpeedup > baseline.score!)) break;
    const result = await trials.comparePaired(
      finalist,
      baseline,
      Infinity,
      (soFar) => decided(soFar) || outOfTime(trials, soFar),
    );
    trials.release(baseline);
    if (!result) continue;
    baseline.score = finalist.score! / result.ratio;
    results.score(finalist, baseline, result);
    // An unsafe one has lost its score, so the next confirmation is among the others.
    if (beatsBaseline(result, policy)) return (await trials.isSafe(finalist)) ? finalist : confirm(trials, baseline);
  }
  if (baseline.samples.length < policy.minSamples) await trials.time(baseline, policy.minSamples);
  return baseline.score === null ? null : baseline;
}

/** A true lead is given a little time past the budget, so as not to be lost for want of one more sample. */
function outOfTime(trials: Trials, soFar: Comparison): boolean {
  const { minSamples } = trials.policy;
  return (
    trials.past(1) && (beatsBaseline(soFar, trials.policy) || soFar.ratios.length >= (soFar.slow ? 1 : 6) * minSamples)
  );
}
