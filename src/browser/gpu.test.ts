import { afterEach, expect, test, vi } from 'vitest';
import { browserGpu } from './gpu.ts';

afterEach(() => void vi.unstubAllGlobals().useRealTimers());

/** As in Firefox without its timer: a wait ends only at a submit, once the work is done. */
function gpuOf(browser) {
  const waiting = [];
  const state = { done: false, submits: 0 };
  const wait = () => new Promise((resolve, reject) => waiting.push(state.fails ? reject : resolve));
  const submit = () => (state.submits++, state.done && waiting.splice(0).forEach((end) => end()));
  const device = { queue: { submit, onSubmittedWorkDone: wait }, createBuffer: () => ({ mapAsync: wait }) };
  const gpu = { requestAdapter: async () => ({ requestDevice: async () => device }) };
  vi.stubGlobal('navigator', { gpu, userAgent: `Mozilla/5.0 (X11; Linux x86_64) ${browser}` });
  return { gpu, state };
}

test.each([
  ['the queue', (device) => device.queue.onSubmittedWorkDone(), false],
  ['a buffer', (device) => device.createBuffer({}).mapAsync(1), false],
  ['a buffer that is destroyed', (device) => device.createBuffer({}).mapAsync(1), true],
])('in Firefox, a wait for %s is polled until it ends, and a long one seldom', async (_, wait, fails) => {
  const { state } = gpuOf('Gecko/20100101 Firefox/153.0');
  Object.assign(state, { fails });
  vi.useFakeTimers();
  const device = await (await browserGpu().requestAdapter()).requestDevice();
  const [resolved, rejected] = [vi.fn(), vi.fn()];
  wait(device).then(resolved, rejected);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(state.submits).toBeLessThan(500);
  state.done = true;
  await vi.advanceTimersByTimeAsync(200);
  expect(fails ? rejected : resolved).toHaveBeenCalled();
  expect(vi.getTimerCount()).toBe(0);
});

test('another browser gets its WebGPU as it is', () => {
  const { gpu } = gpuOf('AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36');
  expect(browserGpu()).toBe(gpu);
});
