// One module at many sizes: what it serves, what it refuses, and which of its Programs it picks.
import { describe, expect, it, vi } from 'vitest';
import { DOUBLE, engine, main, project } from '../engine/testing.ts';
import { each, exported, KINDS, loaded, RUNNABLE } from './testing.ts';

const dynamic = ['len'];
const ramp = (len, Elements = Float32Array) => Elements.from({ length: len }, (_, i) => 1 + ((i * i) % 17));

it.each([
  'accumulate',
  'in place',
  'struct heads, one of them written',
  'a swap that moves the output',
  'a swap in place',
  "a swap that leaves the output in the input's buffer",
  'calls',
])('serves other sizes at offsets, in an open pass too: %s', async (kind) => {
  const [parts, options] = KINDS[kind];
  const { call, operands } = await loaded(await exported({ ...parts, dynamic }, options));
  for (const len of [1, 7, 300]) {
    const x = ramp(len, parts.dtype === 'U32' ? Uint32Array : Float32Array);
    const out = x.slice();
    new Function('x', 'out', 'len', parts.js ?? 'out.set(x.map((v) => 2 * v))')(x, out, len);
    expect((await call({ x }, { len }, len === 7))[operands.out ? 'out' : 'x']).toEqual(out);
  }
});

it('repeats a dynamic number of times, with the output in place after odd and even counts of swaps', async () => {
  const [parts] = KINDS['a swap that moves the output'];
  const [copy, next] = parts.variants[0].steps;
  const { call } = await loaded(
    await exported({
      ...parts,
      variants: [{ ...parts.variants[0], steps: [copy, { ...next, repeat: 'times' }] }],
      cases: [{ dims: { len: 10, times: 3 } }],
      js: 'out.set(x.map((_, i) => x[(i + it.times) % len] + it.times))',
    }),
  );
  const x = ramp(10, Uint32Array);
  for (const times of [0, 1, 2, 5, 6])
    expect((await call({ x }, { times })).out).toEqual(x.map((_, i) => x[(i + times) % 10] + times));
});

it('takes outputs in one buffer where a step reads one of them and writes another', async () => {
  const outputs = ['out', 'more'].map((name) => ({ name, shape: ['len'] }));
  const { call } = await loaded(
    await exported({
      return: { outputs },
      variants: [{ variant: 'v', steps: [{ entry_point: 'k.wgsl' }, { entry_point: 'more.wgsl' }] }],
      files: { 'more.wgsl': each('more[i] = out[i] + 1;') },
      js: 'out.set(x.map((v) => 2 * v)); it.more.set(x.map((v) => 2 * v + 1))',
    }),
  );
  expect((await call({ x: ramp(10) })).more).toEqual(ramp(10).map((v) => 2 * v + 1));
});

it('refuses what it cannot serve, and names the value', async () => {
  const { bytes, kernel, device } = await loaded(
    await exported({
      wgsl: each('out[i] = gain * x[i];'),
      params: [['gain', 'f32', 2]],
      where: ['len % 2 == 0'],
      dynamic,
    }),
  );
  const buffer = (size) => device.createBuffer({ size, usage: GPUBufferUsage.STORAGE });
  const [x, out] = [buffer(2 ** 21), buffer(2 ** 21)];
  for (const [values, message] of [
    [{ gain: 3 }, '"gain" is 3, and can only be 2: `gain` is a constant in `k.wgsl`'],
    [{ len: 7 }, 'cannot serve len = 7, since it needs `len % 2 == 0`'],
    [{ len: -2 }, 'len = -2, since it needs `len` to be a whole number'],
    [{ len: 2.5 }, 'len = 2.5'],
    [{ len: NaN }, 'len = NaN'],
    [{ len: '8' }, '"len" must be a number'],
    [{ rows: 8 }, 'no value "rows". It has: len, gain'],
  ]) {
    expect(() => bytes(values)).toThrow(message);
    expect(() => kernel.bind({ x, out }, values)).toThrow(message);
  }
  expect(bytes({ len: 12, gain: 2 })).toEqual({ x: 48, out: 48 });
  const bind = (buffers, len) => () => kernel.bind({ x, out, ...buffers }, { len });
  expect(bind({}, 2 ** 18)).toThrow('with len = 262144, it needs maxComputeWorkgroupsPerDimension of 65536');
  expect(bind({ x: { buffer: x, size: 40 } }, 12)).toThrow('with len = 12, "x" needs 48 bytes, and its buffer has 40');
  expect(bind({ x: { buffer: x, offset: 4 } }, 12)).toThrow('the offset of "x" must be a multiple of');
  expect(bind({ x: { buffer: out, offset: 256 } }, 12)).toThrow(
    '"out" is written, so it cannot share a buffer with "x"',
  );
});

/** The workgroups of each call tell which variant served it. */
async function launched({ call }, len) {
  const spy = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  expect((await call({ x: ramp(len) }, { len })).out).toEqual(ramp(len).map((v) => 2 * v));
  const [[workgroups]] = spy.mock.calls;
  spy.mockRestore();
  return workgroups;
}

describe('a sweep', () => {
  const body = 'if (id.x < len) { out[id.x] = 2 * x[id.x]; }';
  const cases = [{ name: 'sizes', dims: { len: [8, 16, 1024] } }];
  const variants = [
    { variant: 'narrow', entry_point: 'narrow.wgsl' },
    { variant: 'wide', entry_point: 'wide.wgsl', where: ['len % 64 == 0'] },
  ];
  const parts = { wgsl: { narrow: main(body, 1), wide: main(body, 64) }, variants, cases };
  const chosen = [{ variant: 'wide', case: 'sizes[len=1024]' }];
  const selection = { case: 'sizes' };

  it('is one module, which picks the eligible winner of the nearest size', async () => {
    const made = await exported({ ...parts, dynamic, chosen }, { selection });
    expect(made).toMatchObject({ stem: 'k-sizes', sweep: 'sizes', among: 1 });
    expect(made.programs.map(({ variant, cases }) => [variant, cases.length])).toEqual([
      ['narrow', 2],
      ['wide', 1],
    ]);
    const module = await loaded(made);
    const workgroups = [];
    for (const len of [3, 64, 192, 1000, 2048]) workgroups.push(await launched(module, len));
    expect(workgroups).toEqual([3, 64, 3, 1000, 32]);
  });

  it('serves just its own sizes where the dim is a constant, less those that nothing is eligible for', async () => {
    const { made, diagnostics } = await engine.export(project({ ...parts, chosen, where: ['len > 8'] }), {
      selection,
      policy: { mode: 'disabled' },
    });
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('sizes[len=8]') }]);
    const module = await loaded(made);
    expect([await launched(module, 16), await launched(module, 1024)]).toEqual([16, 16]);
    expect(() => module.bytes({ len: 64 })).toThrow('"len" is 64, and can only be 16 or 1024');
  });

  it('is refused at once where it has too many cases', async () => {
    const len = Array.from({ length: 65 }, (_, i) => i + 1);
    const { diagnostics } = await engine.export(project({ cases: [{ name: 'sizes', dims: { len } }] }), { selection });
    expect(diagnostics).toMatchObject([{ code: 'export-limit', severity: 'error' }]);
  });

  it('is not exported where one of its cases has no right candidate', async () => {
    const wgsl = main('if (id.x < min(len, 64)) { out[id.x] = 2 * x[id.x]; }');
    const { made } = await engine.export(project({ wgsl, cases }), { selection, policy: { mode: 'disabled' } });
    expect(made).toBeNull();
  });
});

describe.runIf(RUNNABLE.includes('subgroups'))('a choice that needs a feature', () => {
  const fancy = `enable subgroups; ${main('let two = subgroupMax(2.0); if (id.x < len) { out[id.x] = two * x[id.x]; }', 8)}`;

  it('comes with the best right candidate that does not, and `create` chooses', async () => {
    const made = await exported({ wgsl: { fancy, wrong: each('out[i] = x[i];'), plain: DOUBLE }, dynamic });
    expect(made.programs.map(({ variant }) => variant)).toEqual(['fancy', 'plain']);
    expect(made.files.map(({ name }) => name.replace(made.stem, ''))).toEqual(['.wgsl', '.alt1.wgsl', '.ts', '.html']);
    const bare = await loaded(made);
    expect([bare.requiredFeatures, bare.optionalFeatures]).toEqual([[], ['subgroups']]);
    expect([await launched(bare, 32), await launched(await loaded(made, ['subgroups']), 32)]).toEqual([8, 4]);
  });

  it('requires it where the variant is given, and holds the device to its subgroup sizes', async () => {
    const variant = { subgroup_sizes: [4, 8, 16, 32] };
    const made = await exported({ wgsl: { fancy, plain: DOUBLE }, variant }, { selection: { variant: 'fancy' } });
    expect([made.requiredFeatures, made.programs.length]).toEqual([['subgroups'], 1]);
    const { create, device } = await loaded(made);
    const wide = {
      features: device.features,
      limits: device.limits,
      adapterInfo: { subgroupMinSize: 32, subgroupMaxSize: 64 },
    };
    await expect(create(wide)).rejects.toThrow('subgroups of 4 or 8 or 16 or 32 threads, and this adapter may use 64');
  });
});
