import { expect, it, vi } from 'vitest';
import { threadsOf } from '../plan/plan.ts';
import { DEVICES } from '../timing/testing/model.ts';
import { timeTogether } from '../timing/timing.ts';
import { measurePeaks } from './peaks.ts';

vi.mock('../timing/timing.ts', () => ({ timeTogether: vi.fn() }));

const FLOPS_A_THREAD = 3072;

it.each([
  ['a phone', DEVICES.phone, 100, 2 ** 24],
  ['a large card', DEVICES['3 TB/s card'], 80_000, 2 ** 28],
])('the probes fit %s, and find its peaks', async (_, { rate, launchNs }, gflops, mostBytes) => {
  const seen = [];
  vi.mocked(timeTogether).mockImplementation(async (_, [{ plan, caches }]) => {
    const bytes = plan.buffers.reduce((sum, { tensor, bytes }) => sum + (tensor ? bytes : 0), 0);
    const isCopy = bytes > 2 ** 12;
    const ns = launchNs + (isCopy ? bytes / rate : (FLOPS_A_THREAD * threadsOf(plan, plan.dispatches[0])) / gflops);
    seen.push({ bytes, ns });
    expect(caches).toBe(isCopy ? 'cold' : 'warm');
    return [{ lowNs: ns }];
  });
  const limits = { maxStorageBufferBindingSize: 2 ** 27 };
  const peaks = await measurePeaks({ details: { software: false }, gpu: { limits }, watchLoss: (_, work) => work() });
  expect(Math.min(peaks.gflops / gflops, peaks.gbps / rate)).toBeGreaterThan(0.95);
  expect(Math.max(...seen.map(({ bytes }) => bytes))).toBe(mostBytes);
  expect(Math.max(...seen.map(({ ns }) => ns))).toBeLessThan(1e7);
});
