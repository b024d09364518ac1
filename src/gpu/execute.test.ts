import { expect, it } from 'vitest';
import { captureAsync, unwrap } from '../base/outcome.ts';
import { context, gpu, main, project } from '../engine/testing.ts';
import { problemOf, problemsOf } from '../verify/select.ts';
import { compile, withGuards } from './compile.ts';
import { Device } from './device.ts';
import { execute } from './execute.ts';

/** Executes `threads` threads that each count `rounds` rounds, which is within a thread's own limit. */
async function count(threads, rounds, seconds) {
  const wgsl = main(`var s = 0u; for (var i = 0; i < ${rounds}; i++) { s = s * s + id.x; } out[id.x] = s | 1;`, 64);
  const [problem] = problemsOf(project({ wgsl, len: threads, dtype: 'U32' }), {});
  const { plan } = unwrap(problem.plan(problem.variants[0]));
  const device = await Device.open(gpu);
  const programs = await withGuards(device, plan, (await compile(device, plan)).programs, false);
  const ran = await captureAsync(() =>
    execute(device, plan, programs, [null, null], { seconds, advice: 'Be patient.' }),
  );
  device.gpu.destroy();
  return ran;
}

it('stops threads that would each end, but not all in the time allowed', async () => {
  const { diagnostics } = await count(4e6, 4e5, 0.1);
  expect(diagnostics).toMatchObject([{ code: 'loop-limit', line: 3, message: expect.stringContaining('Be patient.') }]);
});

it('tries again with a larger budget, and finishes, where there is time', async () => {
  const { value } = await count(1024, 1e5, 1000);
  expect(new Uint32Array(value[1].buffer).every((word) => word % 2 === 1)).toBe(true);
});

it('never runs a loop that waits for another thread without a bound', async () => {
  const wgsl = `@group(0) @binding(7) var<storage, read_write> posted: array<atomic<u32>>;
    ${main('while (x[0] != 0 && atomicLoad(&posted[0]) == 0) {}\nif (id.x < len) { out[id.x] = 2 * x[id.x]; }')}`;
  const variant = { scratch: [{ name: 'posted', shape: [1] }] };
  const problem = problemOf(project({ wgsl, variant, loop_limit: 1000 }), {}, context);
  const { plan } = unwrap(problem.plan(problem.variants[0]));
  // Nothing ever posts, as when the adapter does not run the workgroup that would.
  await problem.executeOnAdapter(plan, async ({ backend, contents, timeout }) => {
    const { executePlain } = await backend.compile(plan, timeout);
    expect((await captureAsync(() => executePlain(contents()))).diagnostics).toMatchObject([{ code: 'loop-limit' }]);
    const timed = await compile(backend.device, plan);
    const after = await execute(backend.device, plan, timed.programs, contents(), timeout);
    const out = plan.buffers.findIndex(({ tensor }) => tensor?.output === 'out');
    expect(after[out]).not.toEqual(contents()[out]);
  });
});
