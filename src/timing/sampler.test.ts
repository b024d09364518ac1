import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sampleInTurns } from './sampler.ts';
import { isTie } from './statistics.ts';

const BUDGET = { samples: 31, ms: 700 };

/** Times kernels of the given true durations on a model of a machine, whose `distort` spoils each reading. */
async function race(durations, { resolutionNs = 1, distort = (ns) => ns, maxBatch = 2 ** 14 } = {}) {
  const turns = [];
  let now = 0;
  const tick = (ns) => Math.floor(ns / resolutionNs) * resolutionNs;
  const benchmarks = durations.map((duration, i) => ({
    maxBatch,
    async time(batch) {
      const took = distort(duration * batch, turns.push(i));
      const start = (now += 12_345);
      return took === null ? null : tick((now += took)) - tick(start);
    },
  }));
  const timings = await sampleInTurns(benchmarks, { kind: 'timestamp', resolutionNs }, BUDGET, () => {});
  return { timings, turns, seconds: now / 1e9 };
}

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
  const { timings } = await race([1e5, 1e5, 2e5], { distort: (ns, turn) => ns * (1 + turn / 100) });
  expect(timings[0].medianNs / timings[1].medianNs).toBeCloseTo(1, 1);
  expect([isTie(timings[0], timings[1]), isTie(timings[0], timings[2])]).toEqual([true, false]);
});

it('drops impossible readings, shrugs off outliers, and gives up on a clock that only lies', async () => {
  const distort = (ns, turn) => (turn % 5 === 0 ? null : turn % 7 === 0 ? 20 * ns : ns);
  expect((await race([1e5], { distort })).timings[0]).toMatchObject({ medianNs: 1e5, samples: 31 });
  expect((await race([1e5], { distort: () => null })).timings).toBeNull();
});

it('spends few samples on a slow kernel, and no fewer on the others', async () => {
  const { timings, seconds } = await race([2.5e9, 3e8, 1e6]);
  expect(timings.map(({ samples }) => samples)).toEqual([3, 5, 31]);
  expect(seconds).toBeLessThan(10);
});
