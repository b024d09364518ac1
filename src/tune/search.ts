// One search: find the baseline, let a strategy propose candidates to compare with the best so far, then confirm the leaders.
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { combinationsOf } from '../plan/config.ts';
import type { Choice } from '../verify/candidate.ts';
import { findBaseline } from './baseline.ts';
import { confirm } from './confirm.ts';
import { explore } from './explore.ts';
import type { CandidateState } from './results.ts';
import type { Space } from './space.ts';
import { exhaustive } from './strategies/exhaustive.ts';
import { local } from './strategies/local.ts';
import { model } from './strategies/model.ts';
import { random } from './strategies/random.ts';
import type { Knowledge } from './strategies/strategy.ts';
import { Halt, Trials, type Setting } from './trials.ts';
import type { Decision, Ending, SearchSummary } from './types.ts';

const STRATEGIES = { exhaustive, random, local, model };

/** Its candidates are those that were tried. */
export interface SearchResult extends Pick<Decision, 'winner' | 'baseline' | 'speedup' | 'candidates'> {
  search: SearchSummary;
}

function knowledgeOf(space: Space, { policy, results, open, closed }: Trials): Knowledge {
  const rng = xoroshiro128plus(policy.seed);
  // Neighbouring seeds start out alike.
  rng.jump();
  const random = (): number => uniformFloat64(rng);
  const draw: Knowledge['draw'] = (count, among = space.families) => {
    const families = among.filter((family) => !closed.has(family));
    return space.draw(count, random, open, families);
  };
  return { space, random, draw, open, scored: () => [...results.states.values()] };
}

const choiceOf = (state: CandidateState | null): Choice | null =>
  state && { variant: state.point.variant, config: state.point.config };

export async function search(space: Space, setting: Setting): Promise<SearchResult> {
  const listed = await space.list();
  const trials = new Trials(setting);
  const { policy, results } = trials;
  const size = (trials.goal = listed?.length ?? combinationsOf(space.families));
  const strategy = policy.strategy !== 'auto' ? policy.strategy : size <= policy.smallSpace ? 'exhaustive' : 'model';
  const knowledge = knowledgeOf(space, trials);
  const endingOf = (thrown: unknown): Ending => {
    setting.signal?.throwIfAborted();
    if (thrown instanceof Halt) return thrown.ending;
    if (setting.stop?.aborted && thrown === setting.stop.reason) return 'stopped';
    throw thrown;
  };

  let baseline: CandidateState | null = null;
  let winner: CandidateState | null;
  let ended: Ending = 'exhausted';
  try {
    baseline = await findBaseline(trials, knowledge);
    if (baseline) ended = await explore(trials, STRATEGIES[strategy], knowledge, size, setting.earlier).catch(endingOf);
    winner = baseline && (await confirm(trials, baseline));
  } catch (thrown) {
    ended = endingOf(thrown);
    // Each change of lead was beyond doubt, so their product stands in for the confirmation.
    const { best } = results;
    winner = best?.score && best.score * policy.minSpeedup <= (baseline?.score ?? 0) ? best : baseline;
  } finally {
    space.throwIfCancelled = undefined;
    trials.release();
  }
  if (winner) results.lead(winner);
  return {
    winner: choiceOf(winner),
    baseline: choiceOf(baseline),
    speedup: winner && baseline!.score! / winner.score!,
    candidates: [...results.states.values()].map((state) => results.candidateOf(state)),
    search: {
      strategy,
      ended,
      tried: results.states.size,
      seconds: trials.seconds,
      at: Date.now(),
      leads: results.leads,
    },
  };
}
