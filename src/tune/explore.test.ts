import { describe, expect, it } from 'vitest';
import { family, replay, searchIn } from './testing.ts';

/** A search in which `quick` is six times as fast as the baseline, but its first readings take `firstNs`. */
async function afterStalls(firstNs, policy = {}) {
  const quickNs = 3e6;
  const noise = () => {
    const readings = evaluator.log.filter(([what, id]) => what === 'time' && id === 'quick').length;
    return evaluator.log.at(-1)[1] === 'quick' ? (firstNs[readings - 1] ?? quickNs) / quickNs : 1;
  };
  const evaluator = replay(({ variant }) => (variant === 'quick' ? quickNs : 6 * quickNs), { noise });
  return searchIn([family('baseline'), family('quick')], evaluator, policy);
}

describe('one outlier does not prune a fast candidate', () => {
  it.each([0, 1, 2])('in reading %i', async (reading) => {
    const { winner } = await afterStalls([3e6, 3e6, 3e6].with(reading, 2e8));
    expect(winner.variant).toBe('quick');
  });

  it('after a first execution so slow that the warm-up is cut short', async () => {
    expect((await afterStalls([2e8, 5e7])).winner.variant).toBe('quick');
  });

  it.each([5e7, 2e8])('of %i ns, with no warm-up', async (ns) => {
    expect((await afterStalls([ns], { warmups: 0 })).winner.variant).toBe('quick');
  });
});
