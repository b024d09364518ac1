import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { benchmarkOf, clockOf, machine } from '../tune/testing.ts';
import { timeInRounds } from './rounds.ts';
import { Sampler } from './sampler.ts';
import { BUDGETS } from './timing.ts';

/**
 * Times kernels of the given true durations on a model of a machine, whose `distort` spoils each reading. After each of
 * its first readings, the clock's step seems the next of `overstated` times its true length.
 */
async function race(durations, options = {}) {
  const { resolutionNs = 1, distort = (ns) => ns, maxBatch = 2 ** 14, budget = BUDGETS.asked } = options;
  const { overstated = [] } = options;
  const clock = clockOf(resolutionNs, maxBatch);
  const turns = [];
  let now = 0;
  const tick = (ns) => Math.floor(ns / resolutionNs) * resolutionNs;
  const samplers = durations.map((duration, i) => {
    const time = (batch) => {
      clock.resolutionNs = resolutionNs * (overstated[turns.length] ?? 1);
      const took = distort(duration * batch, turns.push(i), now / 1e6);
      const start = (now += 312_345);
      return took === null ? null : tick((now += took)) - tick(start);
    };
    return new Sampler(benchmarkOf(time), clock);
  });
  vi.stubGlobal('performance', { now: () => now / 1e6 });
  const timings = await timeInRounds(samplers, budget, () => {}).finally(vi.unstubAllGlobals);
  return { timings, verdicts: timings.slice(1).map(({ against }) => against[0].verdict), seconds: now / 1e9 };
}

/** Twenty races, each on a machine that drifts, jitters and stalls in its own way. */
async function races(durations, noise, options) {
  const all = [];
  for (let seed = 0; seed < 20; seed++) {
    const factor = machine(seed, noise);
    all.push(await race(durations, { ...options, distort: (ns, _, ms) => ns * factor(ms) }));
  }
  return all;
}

const count = (all, index, verdict) => all.filter(({ verdicts }) => verdicts[index] === verdict).length;

it('finds a time far below the step of a rounded clock', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 500, max: 5e6 }),
      fc.constantFrom(65_536, 100_000),
      async (duration, resolutionNs) => {
        const [timing] = (await race([duration], { resolutionNs })).timings;
        expect(Math.abs(timing.medianNs / duration - 1)).toBeLessThan(0.025);
        expect(timing.coarse).toBe(false);
      },
    ),
    { seed: 5 },
  );
});

it('calls a time rough where no batch is long enough', async () => {
  const [timing] = (await race([1000], { resolutionNs: 65_536, maxBatch: 4 })).timings;
  expect(timing.coarse).toBe(true);
  expect(timing.highNs).toBeGreaterThan(1000);
});

it('is not misled by a slow first execution', async () => {
  const distort = (ns, turn) => (turn === 1 ? 5e7 : ns);
  const [timing] = (await race([2000], { resolutionNs: 65_536, distort })).timings;
  expect(timing.medianNs / 2000).toBeCloseTo(1, 1);
});

it('calls equals a tie while the machine slows down, and still sees twice the work', async () => {
  const { timings, verdicts } = await race([1e5, 1e5, 2e5], { distort: (ns, turn) => ns * (1 + turn / 100) });
  expect(timings[0].medianNs / timings[1].medianNs).toBeCloseTo(1, 1);
  expect(verdicts).toEqual(['tie', 'slower']);
  expect(timings[0].against[2]).toMatchObject({ verdict: 'faster', speedup: expect.closeTo(2, 1), noisy: false });
});

describe.each([1, 65_536])('with drift, outliers and a clock in steps of %i ns', (resolutionNs) => {
  it('calls a copy a tie, and 1.2 times the work slower, in 19 of 20 runs', async () => {
    const all = await races([2e6, 2e6, 2.4e6, 4e6], { jitter: 0.08 }, { resolutionNs });
    expect(count(all, 0, 'tie')).toBeGreaterThanOrEqual(19);
    expect(count(all, 1, 'slower')).toBeGreaterThanOrEqual(19);
    expect(count(all, 2, 'slower')).toBe(20);
  });

  it('cannot tell, and is never wrong, where a live run is too short for the noise', async () => {
    const all = await races([3e4, 3e4, 3.6e4], { jitter: 0.3 }, { resolutionNs, budget: BUDGETS.live });
    expect(count(all, 0, 'undecided')).toBe(20);
    expect(count(all, 1, 'undecided') + count(all, 1, 'slower')).toBe(20);
    expect(Math.max(...all.map(({ seconds }) => seconds))).toBeLessThan(0.6);
  });
});

it('calls equals a tie when a pass has a cost of its own, and a stall has left one with a smaller batch', async () => {
  const distort = (ns, turn) => (turn === 1 ? 5e6 : ns + 3e5);
  expect((await race([1.2e6, 1.2e6], { distort })).verdicts).toEqual(['tie']);
});

describe('where the first readings overstate the step of a rounded clock', () => {
  const resolutionNs = 65_536;

  it('calls a copy a tie in 19 of 20 runs', async () => {
    const all = await races([2.5e6, 2.5e6, 3e6, 5e6], { jitter: 0.08 }, { resolutionNs, overstated: [38] });
    expect(count(all, 0, 'tie')).toBeGreaterThanOrEqual(19);
    expect(count(all, 1, 'slower')).toBeGreaterThanOrEqual(19);
  });

  it.each([1, 2, 3, 4, 5, 6, 7, 8])('ends with the batches that the true step needs, after %i of them', async (n) => {
    const { timings } = await race([2.5e6, 2.5e6], { resolutionNs, overstated: Array(n).fill(4) });
    expect(timings.map(({ batch }) => batch)).toEqual([2, 2]);
  });
});

it('cannot tell what the clock is too coarse to show', async () => {
  expect((await race([7e4, 1.2e5], { resolutionNs: 65_536, maxBatch: 1 })).verdicts).toEqual(['undecided']);
});

it('quotes no speed-up over a noisy time', async () => {
  const { timings } = await race([1e6, 3e8], { distort: (ns, turn) => (ns > 1e8 && turn < 6 ? 2.5 * ns : ns) });
  expect(timings[0].against[1]).toMatchObject({ verdict: 'faster', noisy: true });
});

it('drops impossible readings, and shrugs off outliers', async () => {
  const distort = (ns, turn) => (turn % 5 === 0 ? null : turn % 7 === 0 ? 20 * ns : ns);
  expect((await race([1e5], { distort })).timings[0]).toMatchObject({ medianNs: 1e5, samples: 31 });
});

it('spends few samples on a slow kernel, and no fewer on the others', async () => {
  const { timings, verdicts, seconds } = await race([2.5e9, 3e8, 1e6]);
  expect(timings.map(({ samples }) => samples)).toEqual([3, 5, 31]);
  expect(verdicts).toEqual(['faster', 'faster']);
  expect(seconds).toBeLessThan(10);
});

it('decides between quick kernels beside slow ones that it cannot tell apart', async () => {
  const all = await races([1e5, 1e5, 1e9, 1e9], { jitter: 0.08 });
  expect(count(all, 0, 'tie')).toBeGreaterThanOrEqual(19);
});
