// From a request to a decision: by the cache, by a search, or by taking the first eligible candidate.
import { isBanned, type CacheAccess, type CacheHit, type CacheKeys, type TuningCache } from './cache.ts';
import { ENTRY_VERSION, KEPT, keyOn, LONGEST_REASON, type Entry } from './entry.ts';
import type { Evaluator } from './evaluator.ts';
import { reasonFor, untried } from './results.ts';
import { search, type SearchResult } from './search.ts';
import { fewer, SHOWN, withUntried } from './shown.ts';
import { idOf, type Point, type Space } from './space.ts';
import type { Setting } from './trials.ts';
import type { CandidateResult, Decision, DecisionSource } from './types.ts';

export interface SearchProblem extends CacheKeys {
  /** Names the inputs and expected outputs, which the key leaves out. Null where nothing gives the right answer. */
  data: string | null;
  space: Space;
  evaluator: Evaluator;
  /** Whether it could run here, as far as can be told without running it. */
  isEligible(point: Point): boolean;
}

export interface Request extends CacheAccess, Pick<Setting, 'signal' | 'stop' | 'emit'> {
  fresh?: boolean;
  /** Why the device may not be used now, if it may not. */
  unavailable?: 'busy' | 'nested';
  /** The budget that the entry is filed under, where `policy` has only a share of it. */
  wholeBudget?: number;
}

export interface Decided extends Pick<
  Decision,
  'source' | 'winner' | 'baseline' | 'speedup' | 'candidates' | 'search'
> {
  /** Its place in the cache, if it has one. */
  hit: CacheHit | null;
}

function entryOf(key: string, found: SearchResult, budget: number, banned: string[]): Entry {
  const brief = (candidate: CandidateResult): Entry['candidates'][number] => ({
    ...candidate,
    finding: null,
    reason: candidate.reason?.slice(0, LONGEST_REASON) ?? null,
  });
  return {
    ...{ version: ENTRY_VERSION, key, budget, banned },
    ...{ winner: found.winner!, baseline: found.baseline!, speedup: found.speedup! },
    candidates: fewer(found, KEPT).map(brief),
    search: { ...found.search, leads: found.search.leads.slice(-KEPT) },
  };
}

async function firstEligible({ space, isEligible }: SearchProblem): Promise<Point | null> {
  for (const family of space.families) {
    let left = SHOWN.least;
    for await (const point of space.inOrder([family])) {
      if (point && isEligible(point)) return point;
      if (--left === 0) break;
    }
  }
  return null;
}

async function untuned(searchProblem: SearchProblem, source: DecisionSource): Promise<Decided> {
  const first = await firstEligible(searchProblem);
  const winner = first && { variant: first.variant, config: first.config };
  const candidates = await withUntried(searchProblem.space, first ? [untried(first)] : [], () => null);
  return { source, winner, baseline: null, speedup: null, candidates, search: null, hit: null };
}

/**
 * The key leaves out the data, and a store may hold a winner that never met the sanitizers. So it is verified and
 * sanitized once on each set of data that this process meets.
 */
async function validate(
  { data, space, evaluator }: SearchProblem,
  hit: CacheHit,
  { unavailable, warn }: Request,
): Promise<'right' | 'not-here' | 'nowhere'> {
  if (hit.validated.has(data!)) return 'right';
  if (unavailable) return 'not-here';
  const point = space.find(hit.entry.winner);
  const checked = point && (await evaluator.check(point));
  const fault = checked?.status === 'right' ? await evaluator.sanitize(point!) : null;
  if (checked?.status === 'right' && !fault) {
    hit.validated.add(data!);
    return 'right';
  }
  const why = fault ? reasonFor(fault) : (checked?.reason ?? 'It is not one of the candidates.');
  warn(`The cached winner, ${idOf(hit.entry.winner)}, did not pass validation, and was not used. ${why}`);
  return point && !fault ? 'not-here' : 'nowhere';
}

export async function decide(searchProblem: SearchProblem, cache: TuningCache, request: Request): Promise<Decided> {
  const { data, space, evaluator } = searchProblem;
  const { policy, unavailable, wholeBudget: budget = policy.budget } = request;
  if (policy.mode === 'disabled') return untuned(searchProblem, 'disabled');
  if (data === null) return untuned(searchProblem, 'validation-unavailable');

  const ownKey = keyOn(searchProblem.key, data);
  const warnings = new Set<string>();
  const reading: CacheAccess = { policy, warn: (message) => warnings.add(message) };
  const own = { key: ownKey, formerKey: searchProblem.formerKey && keyOn(searchProblem.formerKey, data) };
  const known = (await cache.find(own, reading)) ?? (await cache.find(searchProblem, reading));
  for (const message of warnings) request.warn(message);
  let key = known?.entry.key ?? searchProblem.key;
  const banned = known?.entry.banned ?? [];
  const why = ({ id }: Point): string | null =>
    banned.includes(id) ? 'Banned: it won, then ran slower than the baseline.' : null;
  const earlier = !request.fresh && known?.entry.search.ended === 'stopped' ? known.entry : undefined;
  const outdone = policy.mode === 'explore' && (request.fresh || earlier || known?.entry.budget !== budget);
  if (known && !outdone && !isBanned(known.entry)) {
    const source = known.validated.size > 0 ? 'memory-cache' : 'disk-cache';
    const validity = await validate(searchProblem, known, request);
    if (validity === 'right') {
      const { winner, baseline, speedup, search, candidates } = structuredClone(known.entry);
      return {
        source,
        winner,
        baseline,
        speedup,
        search,
        candidates: await withUntried(space, candidates, why),
        hit: known,
      };
    }
    // It may still be the winner for the case that it was found on.
    if (validity === 'not-here') key = ownKey;
  }
  if (unavailable || policy.mode === 'cache-only') return untuned(searchProblem, unavailable ?? 'cache-miss');

  const found = await search(space, { ...request, evaluator, banned, earlier });
  // Stopped again before it had caught up, it must not replace what the earlier search found.
  const behind = earlier && found.search.ended === 'stopped' && found.search.tried < earlier.search.tried;
  const lasting = found.winner !== null && found.search.ended !== 'device-lost' && !behind;
  const hit = lasting
    ? { entry: structuredClone(entryOf(key, found, budget, banned)), validated: new Set([data]), ratios: [] }
    : null;
  if (hit) await cache.set(hit, request);
  return { source: 'tuned', ...found, candidates: await withUntried(space, fewer(found, SHOWN.most), why), hit };
}
