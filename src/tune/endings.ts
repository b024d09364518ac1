import type { Ending, SearchSummary } from './types.ts';

/** For people. */
export const WHY_ENDED: Record<Ending, string> = {
  exhausted: 'none was left',
  converged: 'it had stopped gaining',
  budget: 'the budget ended',
  stopped: 'it was stopped',
  'device-lost': 'the device was lost',
};

/** Such a search held no finals, so it has only a best so far, and the next one goes on searching. */
export function isCutShort({ ended }: SearchSummary): boolean {
  return ended === 'stopped' || ended === 'device-lost';
}
