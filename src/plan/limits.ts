import { formatNumber } from '../base/count.ts';
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { MOST } from '../runtime/program.ts';

/** Iterations of all its loops together that a thread may run, unless the contract has a `loop_limit`. */
export const DEFAULT_LOOP_LIMIT = 500_000;

/** What one Plan may hold, callees included. A few lines of steps can ask for any amount of each. */
const LIMITS = {
  iterations: {
    most: MOST.iterations,
    of: 'iterations of its steps',
    advice: 'Repeat less, or loop inside the kernel.',
  },
  dispatches: { most: MOST.dispatches, of: 'dispatches', advice: 'Repeat less, or loop inside the kernel.' },
  shaders: {
    most: 256,
    of: 'different shaders',
    advice: 'Each value of a constant makes another: give what changes between iterations to a uniform.',
  },
  calls: { most: 4096, of: 'different calls of kernels', advice: 'Repeat less.' },
};

export function checkCount(what: keyof typeof LIMITS, count: number, at: Span): void {
  const { most, of, advice } = LIMITS[what];
  if (count > most) fail('launch-limit', `This variant needs over ${formatNumber(most)} ${of}. ${advice}`, at);
}

/** What either Backend says at the loop of a thread that has passed its `loop_limit`. */
export function loopLimitText(limit: number): string {
  const stopped = `A thread was stopped after ${formatNumber(limit)} iterations, most of them in this loop.`;
  return `${stopped} If it does end, raise \`loop_limit\` in the contract.`;
}
