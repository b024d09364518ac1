import { expect, it } from 'vitest';
import { exported, loaded } from '../export/testing.ts';
import { debugged, reported } from '../threads/testing.ts';
import { DOUBLE, engine, engineOn, main, outcome, project } from './testing.ts';

const simulator = engineOn({ gpu: null, simulation: 'always' });

const counting = (counts) => main(`groups[0] = ${counts}; groups[1] = 1; groups[2] = 1;`, 1);

/** A first step counts the workgroups of `wgsl`. */
const options = ({ plan = counting('(len + 3) / 4'), wgsl = DOUBLE, scratch = {}, step = {}, ...rest } = {}) => ({
  variants: [
    {
      variant: 'v',
      scratch: [{ name: 'groups', shape: [3], dtype: 'U32', ...scratch }],
      steps: [
        { entry_point: 'plan.wgsl', workgroups: [1] },
        { entry_point: 'work.wgsl', indirect: 'groups', ...step },
      ],
    },
  ],
  files: { 'plan.wgsl': plan, 'work.wgsl': wgsl },
  ...rest,
});

const HEADED = `struct S { len: u32, v: array<u32> } var<storage, read_write> groups: S;
  ${main('groups.v[0] = (groups.len + 3) / 4; groups.v[1] = 1; groups.v[2] = 1;', 1)}`;
/** Each round launches a workgroup more, and each thread adds to one element. */
const GROWING = {
  plan: counting('1'),
  wgsl: main('if (id.x < len) { out[id.x] += 1; } if (id.x == 0) { groups[0]++; }'),
  step: { repeat: 3 },
  output: { aliasing: 'accumulate(out)' },
  js: 'out.set(x.map((_, i) => Math.max(0, 3 - (i >> 2))))',
};

it.each([
  ['counts from an earlier step', {}, /^pass$/],
  ['counts behind the head of a struct', { plan: HEADED }, /^pass$/],
  ['counts that the launch itself changes', GROWING, /^pass$/],
  [
    '`num_workgroups`',
    {
      wgsl: DOUBLE.replace('(@builtin', '(@builtin(num_workgroups) all: vec3u, @builtin').replace(
        '2 *',
        'f32(all.x - 1) *',
      ),
    },
    /^pass$/,
  ],
  ['too few workgroups', { plan: counting('len / 4') }, /^fail\nunwritten .* 2 of 10/],
  ['none', { plan: counting('0') }, /^fail\nunwritten .* 10 of 10/],
  ['more than WebGPU launches', { plan: counting('70000') }, /^error\nlaunch-limit .* 70,000 workgroups along x/],
  [
    'a launch that would never end',
    { plan: main('groups[0] = 60000; groups[1] = 60000; groups[2] = 9;', 1) },
    /^(error\nlaunch-limit|skipped\nnot-simulated) .* 129,600,000,000 threads/,
  ],
  [
    'an endless loop before it',
    { plan: main('groups[0] = 99999; while (groups[1] == 0) { groups[2]++; }', 1), loop_limit: 99 },
    /^error\nloop-limit plan.wgsl/,
  ],
  ['a float buffer', { scratch: { dtype: 'F32' } }, /^error\nbinding .* `groups` is F32 \[3\]/],
  ['a short buffer', { scratch: { shape: [2] } }, /^error\nbinding .* at least 3 elements/],
  ['`threads` beside it', { step: { threads: [1] } }, /^error\nbinding .* `threads` or `indirect`, not both/],
])('an indirect launch with %s', async (_, parts, said) => {
  for (const on of [engine, simulator]) expect((await outcome(options(parts), on)).said).toMatch(said);
});

it('takes its counts from a strided input', async () => {
  const { said } = await outcome({
    dtype: 'U32',
    wgsl: `var<storage, read_write> out: array<atomic<u32>>; ${main('atomicAdd(&out[0], 1u);')}`,
    variant: { indirect: 'x', layouts: { x: { strided: 'accepted' } } },
    cases: [{ dims: { len: 4 }, inputs: { x: { values: [5, 3, 2, 9], strides: [2] } } }],
    output: { aliasing: 'accumulate(out)' },
    js: 'out[0] = 120',
  });
  expect(said).toBe('pass');
});

it('is timed, sanitized and followed in the debugger', async () => {
  const { results } = await engine.run(project(options(GROWING)), { live: true });
  expect(results[0].medianNs).toBeGreaterThan(0);
  const stray = await engine.check(project(options({ wgsl: main('out[id.x] = 2 * x[id.x];') })), { bail: true });
  expect(stray.results[0].findings[0]).toMatchObject({
    code: 'out-of-bounds',
    message: expect.stringMatching(/thread 10/i),
  });
  const { threads, dispatches } = await debugged(options(), 'out[9]');
  expect([threads[0].thread, dispatches[1].launch.workgroups]).toEqual([9, [3, 1, 1]]);
  const { outcome: recorded } = await reported(options(), { dispatch: 1 });
  expect(recorded.value.trace.launch.workgroups).toEqual([3, 1, 1]);
});

it('is exported, and starts afresh on each call', async () => {
  const { call } = await loaded(await exported(options(GROWING)));
  for (const inOpenPass of [false, true])
    expect([...(await call({ x: new Float32Array(10) }, {}, inOpenPass)).out]).toEqual([3, 3, 3, 3, 2, 2, 2, 2, 1, 1]);
});

it("asks for the usage INDIRECT of the caller's buffer", async () => {
  const { call, operands } = await loaded(
    await exported({
      dtype: 'U32',
      wgsl: `var<storage, read_write> out: array<atomic<u32>>; ${main('atomicAdd(&out[0], 1u);')}`,
      variant: { indirect: 'x' },
      cases: [{ dims: { len: 3 }, inputs: { x: { values: [5, 3, 2] } } }],
      accept: { inputs: [{ name: 'x', dtypes: ['U32'], shape: ['len'], range: [1, 6] }] },
      output: { aliasing: 'accumulate(out)' },
      js: 'out[0] = 4 * x[0] * x[1] * x[2]',
    }),
  );
  expect(operands.x.usage).toBe(GPUBufferUsage.STORAGE | GPUBufferUsage.INDIRECT);
  expect((await call({ x: Uint32Array.of(2, 2, 7) })).out[0]).toBe(112);
});
