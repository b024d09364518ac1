import { describe, expect, it } from 'vitest';
import { DEFAULT_POLICY } from '../tune/policy.ts';
import { machine, replay, seeded } from '../tune/testing.ts';
import { compare, wins } from './compare.ts';
import { Sampler } from './sampler.ts';
import { warm } from './sampling.ts';
import { medianInterval } from './statistics.ts';

async function race(ours, theirs, options = {}, enough = (soFar) => soFar.verdict !== 'undecided') {
  const evaluator = replay(({ variant }) => ({ ours, theirs })[variant], options);
  const samplers = [];
  for (const variant of ['ours', 'theirs']) {
    samplers.push(new Sampler((await evaluator.open({ variant, config: {} })).benchmark, evaluator.clock));
    await warm(samplers.at(-1), 2);
  }
  evaluator.log.length = 0;
  return { ...(await compare(samplers[0], samplers[1], DEFAULT_POLICY, enough)), log: evaluator.log };
}

describe('the interval', () => {
  it('says nothing before 7 samples, and then spans them', () => {
    expect(medianInterval([1, 2, 3, 4, 5, 6], 0.95)).toEqual([0, Infinity]);
    expect(medianInterval([1, 2, 3, 4, 5, 6, 7], 0.95)).toEqual([1, 7]);
  });

  it('holds the median at every one of 150 looks, in 95% of series', () => {
    const random = seeded(1);
    let missed = 0;
    for (let series = 0; series < 300; series++) {
      const samples = [];
      const excludes = ([low, high]) => low > 0.5 || high < 0.5;
      while (samples.push(random()) < 150 && !excludes(medianInterval(samples, 0.95)));
      missed += Number(samples.length < 150);
    }
    expect(missed).toBeLessThanOrEqual(15);
  });
});

/** As for `--against`: a verdict may take only 7 pairs, and a ratio that is worth quoting takes 15. */
const quotable = ({ verdict, ratios }) => verdict !== 'undecided' && ratios.length >= 15;

describe.each([1, 65_536, 100_000])('with drift, outliers and a clock in steps of %i ns', (resolutionNs) => {
  const runs = (work) =>
    Promise.all(
      Array.from({ length: 20 }, (_, seed) =>
        race(work * 3e4, 3e4, { resolutionNs, noise: machine(seed, { jitter: 0.08 }) }, quotable),
      ),
    );

  it.each([
    [1, 'tie'],
    [1.2, 'slower'],
    [2, 'slower'],
    [1 / 1.2, 'faster'],
  ])('%f times the work is %s', async (work, verdict) => {
    const all = await runs(work);
    expect(all.filter((one) => one.verdict === verdict).length).toBeGreaterThanOrEqual(19);
    expect(Math.abs(all.map(({ ratio }) => ratio).sort()[10] / work - 1)).toBeLessThan(0.03);
  });
});

it('alternates who goes first, and takes 7 pairs of what is plain', async () => {
  const { log, ratios } = await race(1e6, 3e6);
  expect(ratios).toHaveLength(7);
  expect(log.slice(0, 6).map(([, id]) => id)).toEqual(['ours', 'theirs', 'theirs', 'ours', 'ours', 'theirs']);
});

it('sees no difference that the clock is too coarse to show', async () => {
  expect((await race(7e4, 1.2e5, { resolutionNs: 65_536, maxBatch: 1 })).verdict).toBe('undecided');
});

it('lets a noisy candidate win only by a lead beyond its noise', async () => {
  const noisy = (ns) => race(ns, 3e6, { noise: machine(2, { jitter: 0.3 }) }, () => false);
  const [near, far] = [await noisy(2.5e6), await noisy(1.5e6)];
  expect([near, far]).toMatchObject(Array(2).fill({ noisy: true, verdict: 'faster' }));
  expect([wins(near), wins(far)]).toEqual([false, true]);
});
