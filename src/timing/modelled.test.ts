// The product's clocks, copies, sampler and tuner on modelled devices. All is seeded, and no real time is read.
import { describe, expect, it } from 'vitest';
import { launchNsOf, withLaunch } from './launch.ts';
import { Sampler } from './sampler.ts';
import { BROWSERS, DEVICES, Model } from './testing/model.ts';
import { FEATURES, run, trials } from './testing/trials.ts';
import { BUDGETS } from './timing.ts';

const MIB = 2 ** 20;
const { "Chrome's clock": chrome, "Firefox's waits": firefox } = BROWSERS;
const { phone, laptop, '3 TB/s card': card } = DEVICES;

describe.each(Object.entries(DEVICES))('on a %s', (_, device) => {
  describe.each(Object.entries(BROWSERS))('with %s', (_, browser) => {
    it.each(Object.keys(FEATURES))(
      '%s calls a copy a tie and 1.2 times the work slower, in place too',
      async (name) => {
        for (const inPlace of [false, true]) {
          const { ties, slower, error, longestSubmitMs } = await trials(FEATURES[name], device, browser, inPlace);
          expect(Math.min(ties, slower)).toBeGreaterThanOrEqual(19);
          expect(error).toBeLessThan(0.02);
          expect(longestSubmitMs).toBeLessThan(1500);
        }
      },
    );

    it('a live run finds the time from memory at full speed, in a few waits for any number of variants', async () => {
      for (const variants of [1, 12]) {
        await Model.run(device, browser, variants, async (model) => {
          const kernel = { bytes: 2 * MIB };
          const [{ medianNs, caches }] = await run(model, Array(variants).fill(kernel), BUDGETS.live);
          expect(caches).toBe('cold');
          // The model's own speed swings by 5%.
          expect(Math.abs(medianNs / model.trueNs(kernel) - 1)).toBeLessThan(0.08);
          expect(model.waits).toBeLessThanOrEqual(7);
        });
      }
    });

    it('a small case is bound by the launch, and a large one is not', async () => {
      await Model.run(device, browser, 1, async (model) => {
        const empty = new Sampler(model.benchmark({ bytes: 0, dispatches: 16 }), model.clock);
        const timings = await run(model, [{ bytes: 2 ** 14 }, { bytes: 128 * MIB }], BUDGETS.live, [empty]);
        expect(timings.map((timing) => withLaunch(timing, launchNsOf(empty)).launchBound)).toEqual([true, false]);
        expect(Math.abs(launchNsOf(empty) / device.launchNs - 1)).toBeLessThan(0.15);
      });
    });
  });
});

it('times the cache only where the contract asks for that', async () => {
  await Model.run(laptop, chrome, 1, async (model) => {
    const [warm] = await run(model, [{ bytes: 16 * MIB, caches: 'warm' }]);
    const [cold] = await run(model, [{ bytes: 16 * MIB }]);
    expect([warm.caches, cold.caches]).toEqual(['warm', 'cold']);
    expect(cold.medianNs / warm.medianNs).toBeGreaterThan(2.3);
  });
});

it('counts the waits against the budget', async () => {
  const slow = { ...firefox, timerMs: 1000 };
  await Model.run(laptop, slow, 1, async (model) => {
    const [{ samples }] = await run(model, [{ bytes: 16 * MIB }], { samples: 1000, ms: 1000, decidingMs: 0 });
    // The first wait has half the budget's samples, and takes all of its time.
    expect(samples).toBeLessThanOrEqual(250);
  });
});

it('cuts an execution of several seconds into short submits, from the first on', async () => {
  await Model.run(phone, chrome, 1, async (model) => {
    const kernel = { bytes: 64 * MIB, work: 2000, dispatches: 100 };
    const [{ medianNs }] = await run(model, [kernel]);
    expect(medianNs / model.trueNs(kernel)).toBeCloseTo(1, 0);
    expect(medianNs).toBeGreaterThan(4e9);
    expect(model.longestSubmitMs).toBeLessThan(500);
  });
});

describe.each([
  ['Chrome', chrome],
  ['Firefox', firefox],
])('where the timestamps of %s are all zero', (name, browser) => {
  const runs = (device, kernel) =>
    Model.run(device, { ...browser, stepNs: 0 }, 1, async (model) => {
      const kernels = [kernel, kernel, { ...kernel, work: 1.2 }, { ...kernel, work: 4 }];
      return { model, truths: kernels.map((one) => model.trueNs(one)), timings: await run(model, kernels) };
    });

  it.each([
    [phone, false],
    [laptop, true],
    [card, false],
    [card, true],
  ])('the wall clock gives about the true times, and no false verdict (%#)', async (device, inPlace) => {
    const { model, truths, timings } = await runs(device, { bytes: 64 * MIB, inPlace });
    timings.forEach(({ clock, medianNs }, i) => {
      expect(clock).toBe('wall');
      expect(Math.abs(medianNs / truths[i] - 1)).toBeLessThan(name === 'Chrome' ? 0.15 : 0.3);
    });
    const [copy, more, fourfold] = timings.slice(1).map(({ against }) => against[0].verdict);
    expect(copy).toMatch(/tie|undecided/);
    expect(more).toMatch(/slower|undecided/);
    expect(fourfold).toBe('slower');
    expect(model.longestSubmitMs).toBeLessThan(1500);
  });

  it('a kernel of microseconds never reads as 0, and its interval holds its time', async () => {
    const { truths, timings } = await runs(card, { bytes: 2 ** 10 });
    expect(timings[0].medianNs).toBeGreaterThan(truths[0] / 2);
    expect(timings[0].lowNs).toBeLessThan(1.15 * truths[0]);
    expect(timings[0].highNs).toBeGreaterThan(truths[0] / 1.15);
  });
});
