// From a request to a decision: by the cache, by a search, or by taking the first eligible candidate.
import type { Arena } from './arena.ts';
import { isBanned, type Access, type Held, type TuningCache } from './cache.ts';
import { ENTRY_VERSION, KEPT, keyOn, LONGEST_REASON, type Entry } from './entry.ts';
import { untried } from './field.ts';
import { search, type Found } from './search.ts';
import { fewer, SHOWN, withUntried } from './shown.ts';
import { idOf, type Point, type Space } from './space.ts';
import type { Setting } from './trials.ts';
import type { Candidate, Decision, Source } from './types.ts';

export interface Problem {
  key: string;
  /** Names the inputs and answers, which the key leaves out. Null where nothing gives the right answer. */
  data: string | null;
  space: Space;
  arena: Arena;
  /** Whether it could run here, as far as can be told without running it. */
  isEligible(point: Point): boolean;
}

export interface Request extends Access, Pick<Setting, 'signal' | 'stop' | 'tell'> {
  fresh?: boolean;
  /** Why the device may not be used now, if it may not. */
  barred?: 'busy' | 'nested';
  /** The budget that the entry is filed under, where `policy` has only a share of it. */
  wholeBudget?: number;
}

export interface Decided extends Pick<
  Decision,
  'source' | 'winner' | 'baseline' | 'speedup' | 'candidates' | 'search'
> {
  /** Its place in the cache, if it has one. */
  held: Held | null;
}

function entryOf(key: string, found: Found, budget: number, banned: string[]): Entry {
  const brief = (candidate: Candidate): Entry['candidates'][number] => ({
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

async function firstEligible({ space, isEligible }: Problem): Promise<Point | null> {
  for (const family of space.families) {
    let left = SHOWN.least;
    for await (const point of space.inOrder([family])) {
      if (point && isEligible(point)) return point;
      if (--left === 0) break;
    }
  }
  return null;
}

async function untuned(problem: Problem, source: Source): Promise<Decided> {
  const first = await firstEligible(problem);
  const winner = first && { variant: first.variant, config: first.config };
  const candidates = await withUntried(problem.space, first ? [untried(first)] : [], () => null);
  return { source, winner, baseline: null, speedup: null, candidates, search: null, held: null };
}

/** The key leaves out the data, so a winner is verified once on each set of it that this process meets. */
async function validate({ data, space, arena }: Problem, held: Held, { barred, warn }: Request): Promise<boolean> {
  if (held.validated.has(data!)) return true;
  if (barred) return false;
  const point = space.find(held.entry.winner);
  const checked = point && (await arena.check(point));
  if (checked?.status === 'right') return Boolean(held.validated.add(data!));
  const why = checked?.reason ?? 'It is not one of the candidates.';
  warn(`The cached winner, ${idOf(held.entry.winner)}, did not pass validation, and was not used. ${why}`);
  return false;
}

export async function decide(problem: Problem, cache: TuningCache, request: Request): Promise<Decided> {
  const { data, space, arena } = problem;
  const { policy, barred, wholeBudget: budget = policy.budget } = request;
  if (policy.mode === 'disabled') return untuned(problem, 'disabled');
  if (data === null) return untuned(problem, 'validation-unavailable');

  const ownKey = keyOn(problem.key, data);
  const warnings = new Set<string>();
  const reading: Access = { policy, warn: (message) => warnings.add(message) };
  const known = (await cache.get(ownKey, reading)) ?? (await cache.get(problem.key, reading));
  for (const message of warnings) request.warn(message);
  let key = known?.entry.key ?? problem.key;
  const banned = known?.entry.banned ?? [];
  const why = ({ id }: Point): string | null =>
    banned.includes(id) ? 'Banned: it won, then ran slower than the baseline.' : null;
  const outdone = policy.mode === 'explore' && (request.fresh || known?.entry.budget !== budget);
  if (known && !outdone && !isBanned(known.entry)) {
    const source = known.validated.size > 0 ? 'memory-cache' : 'disk-cache';
    if (await validate(problem, known, request)) {
      const { winner, baseline, speedup, search, candidates } = structuredClone(known.entry);
      return {
        source,
        winner,
        baseline,
        speedup,
        search,
        candidates: await withUntried(space, candidates, why),
        held: known,
      };
    }
    // It may still be the winner for the case that it was found on.
    if (space.find(known.entry.winner)) key = ownKey;
  }
  if (barred || policy.mode === 'cache-only') return untuned(problem, barred ?? 'cache-miss');

  const found = await search(space, { ...request, arena, banned });
  const lasting = found.winner !== null && found.search.ended !== 'device-lost';
  const held = lasting
    ? { entry: structuredClone(entryOf(key, found, budget, banned)), validated: new Set([data]), ratios: [] }
    : null;
  if (held) await cache.set(held, request);
  return { source: 'tuned', ...found, candidates: await withUntried(space, fewer(found, SHOWN.most), why), held };
}
