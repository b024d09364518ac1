// A sheet's candidates as every chart and table shows them.
import { idOf } from '../../tune/space.ts';
import { STATUSES, type CandidateResult } from '../../tune/types.ts';
import { formatSpeedup, formatTime } from '../../verify/format.ts';
import type { Sheet } from './sheets.ts';

export interface Ranked extends CandidateResult {
  /** Its time over the winner's, or while the search goes on over the best one's. Null if it was not timed. */
  slowdown: number | null;
  /** It is the winner, or the best so far. */
  best: boolean;
  baseline: boolean;
}

export type Timed = Ranked & { slowdown: number; medianNs: number; lowNs: number; highNs: number };

export const isTimed = (one: Ranked): one is Timed => one.slowdown !== null;

/** The fastest first, then those without a time, by status. */
export function rankingOf({ candidates, leads, found }: Pick<Sheet, 'candidates' | 'leads' | 'found'>): Ranked[] {
  const bestId = found ? found.search && found.winner && idOf(found.winner) : leads.at(-1)?.id;
  const baselineId = found ? found.baseline && idOf(found.baseline) : leads[0]?.id;
  const bestNs = candidates.find(({ id }) => id === bestId)?.medianNs;
  const ranking = candidates.map((one): Ranked => {
    // A ratio is paired, and so free of drift. But until the decision, each is to whichever led when it was taken.
    const slowdown = one.medianNs ? (found ? one.ratio : bestNs && one.medianNs / bestNs) : null;
    return { ...one, slowdown: slowdown || null, best: one.id === bestId, baseline: one.id === baselineId };
  });
  const rank = ({ slowdown }: Ranked): number => slowdown ?? Number.MAX_VALUE;
  return ranking.sort((a, b) => rank(a) - rank(b) || STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
}

/** For a tooltip. */
export function describe(one: Ranked): string {
  const time = isTimed(one) && `${formatTime(one.medianNs)}, ${formatSpeedup(one.slowdown)} the best time`;
  return [one.id, [one.status, time].filter(Boolean).join(': '), one.reason].filter(Boolean).join('\n');
}
