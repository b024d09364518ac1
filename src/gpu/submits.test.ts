// The guard's tries on a GPU, whose driver resets it after 2 s. The adapter is real, and its clock is a model.
import { afterAll, afterEach, expect, it, vi } from 'vitest';
import { captureAsync, unwrap } from '../base/outcome.ts';
import { gpu, main, project } from '../engine/testing.ts';
import { problemsOf } from '../verify/select.ts';
import { STATE } from '../wgsl/guard/runtime.ts';
import { GpuBackend } from './backend.ts';
import { Device } from './device.ts';

const device = await Device.open(gpu);
device.details.software = false;
afterAll(() => device.gpu.destroy());
afterEach(() => vi.restoreAllMocks());

/** The charges of one dispatch: 4 threads, with 6,400 iterations each. */
const CHARGES = 400;

/** Runs `repeat` dispatches of `seconds` each, and gives the seconds of each submit. One that is stopped takes less. */
async function submitsOf(repeat, seconds) {
  const wgsl = main('var s = 0u; for (var i = 0; i < 6400; i++) { s += x[i % 4] | 1; } out[id.x] = s | 1;');
  const variants = [{ variant: 'k', steps: [{ entry_point: 'k.wgsl', repeat }] }];
  const [problem] = problemsOf(project({ wgsl, len: 4, dtype: 'U32', variants }), {});
  const { plan } = unwrap(problem.plan(problem.variants[0]));
  const backend = new GpuBackend(device);
  const compiled = await backend.compile(plan, { seconds: 10, advice: 'Be patient.' });
  // So that the first try has 32 charges.
  plan.shaders[0] = { ...plan.shaders[0], inlinedSize: 2 ** 20 };

  const submits = [];
  let [now, dispatches, charges] = [0, 0, 0];
  const spy = (object, name, before) => {
    const real = object[name];
    vi.spyOn(object, name).mockImplementation(function (...args) {
      before(...args);
      return real.apply(this, args);
    });
  };
  vi.spyOn(performance, 'now').mockImplementation(() => 1000 * now);
  spy(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', () => dispatches++);
  spy(
    GPUQueue.prototype,
    'writeBuffer',
    (_, __, data) => data instanceof Int32Array && (charges = data[STATE.charges]),
  );
  spy(GPUQueue.prototype, 'submit', () => {
    now += submits[submits.push(seconds * Math.min(dispatches, charges / CHARGES)) - 1];
    dispatches = 0;
  });
  const contents = plan.buffers.map(() => null);
  const ran = await captureAsync(async () => [await compiled.execute(contents), await compiled.execute(contents)]);
  return { ran, longest: Math.max(...submits) };
}

it('runs 6 s of short launches in submits of at most 1.5 s', async () => {
  const { ran, longest } = await submitsOf(20, 0.3);
  for (const after of unwrap(ran)) expect([...new Uint32Array(after[1].buffer)]).toEqual(Array(4).fill(6401));
  expect(longest).toBeLessThan(1.51);
});

it('stops one launch of 3 s after 1.5 s, and says why', async () => {
  const { ran, longest } = await submitsOf(1, 3);
  expect(ran.diagnostics).toMatchObject([{ code: 'loop-limit', message: expect.stringContaining('resets a GPU') }]);
  expect(longest).toBeLessThan(1.51);
});

it('stops short launches that are not over in the time allowed', async () => {
  const { ran, longest } = await submitsOf(100, 0.3);
  expect(ran.diagnostics).toMatchObject([{ code: 'loop-limit', message: expect.stringContaining('Be patient.') }]);
  expect(longest).toBeLessThan(1.51);
});
