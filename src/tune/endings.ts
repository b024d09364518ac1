import type { Ending } from './types.ts';

/** For people. */
export const WHY_ENDED: Record<Ending, string> = {
  exhausted: 'none was left',
  converged: 'it had stopped gaining',
  budget: 'the budget ended',
  stopped: 'it was stopped',
  'device-lost': 'the device was lost',
};
