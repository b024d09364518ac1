// Which candidates a decision lists.
import { KEPT } from './entry.ts';
import { untried } from './results.ts';
import type { SearchResult } from './search.ts';
import { idOf, type Point, type Space } from './space.ts';
import type { CandidateResult } from './types.ts';

/** Of a space that is too large to list: the most candidates in a decision, and how few are filled up with untried ones. */
export const SHOWN = { most: 4096, least: 32 };

/** In the contract's order if the space is listed. `why` is the reason of those that are not in `tried`. */
export async function withUntried(
  space: Space,
  tried: CandidateResult[],
  why: (point: Point) => string | null,
): Promise<CandidateResult[]> {
  const known = new Map(tried.map((candidate) => [candidate.id, candidate]));
  const listed = await space.list();
  if (listed && listed.length <= KEPT) return listed.map((point) => known.get(point.id) ?? untried(point, why(point)));
  for await (const point of space.inOrder()) {
    if (known.size >= SHOWN.least) break;
    if (point && !known.has(point.id)) known.set(point.id, untried(point, why(point)));
  }
  return [...known.values()];
}

/** At most `count`, in their order. The slowest go first, and never the winner or the baseline. */
export function fewer({ candidates, winner, baseline }: SearchResult, count: number): CandidateResult[] {
  const ids = [winner, baseline].flatMap((choice) => (choice ? idOf(choice) : []));
  const rank = ({ id, ratio }: CandidateResult): number => (ids.includes(id) ? -1 : (ratio ?? Number.MAX_VALUE));
  const kept = new Set(candidates.toSorted((a, b) => rank(a) - rank(b)).slice(0, count));
  return candidates.filter((candidate) => kept.has(candidate));
}
