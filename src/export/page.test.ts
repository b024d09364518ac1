// The page's code on Dawn, with the data of real exports. e2e/export.spec.ts opens the file itself.
import fc from 'fast-check';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { gpu } from '../engine/testing.ts';
import { decode } from '../tensor/dtype.ts';
import { toleranceFor } from '../verify/tolerance.ts';
import { createKernel } from '../runtime/kernel.ts';
import { time } from './embedded/time.ts';
import { allows, verify } from './embedded/verify.ts';
import { boundsOf } from './test-data.ts';
import { each, exported, KINDS, loaded, RUNNABLE } from './testing.ts';

const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
afterAll(() => device.destroy());

async function examine(html, on = device) {
  const { program, operands, testData, caches } = JSON.parse(/id="contents">(.*)<\/script>/.exec(html)[1]);
  const blocks = [...html.matchAll(/class="block">([^<]*)/g)].map(([, block]) => block);
  const kernel = await createKernel(on, [program]);
  const examined = await verify(on, kernel, operands, testData, blocks);
  return {
    ...examined,
    testData,
    time: () => time({ device: on, software: true }, kernel, { program, operands, caches }, examined.starts),
  };
}
const page = async (...args) => (await exported(...args)).text('page');

it.each(RUNNABLE)('finds nothing wrong with: %s', async (name) => {
  const compared = KINDS[name][0].len ?? 10;
  expect(await examine(await page(...KINDS[name]))).toMatchObject({ findings: [], compared });
});

it.each([
  ['2 * x[i]', '2.01 * x[i]', /^Wrong: 10 of 10 elements of out \(the default tolerance\)/],
  ['i < len', 'i < 9', /^Never written: 1 of 10 elements of out. The first is out\[9\]/],
  ['2 * x[i];', 'max(out[i], 2 * x[i]);', /^(Wrong|Never written)/],
  ['2 * x[i];', '2 * x[i]; x[i] = 7;', /^The kernel changed 10 of 10 elements of x/],
])('fails where %s becomes %s', async (right, wrong, finding) => {
  const wgsl = `@group(0) @binding(0) var<storage, read_write> x: array<f32>; ${each('out[i] = 2 * x[i];')}`;
  const { findings } = await examine((await page({ wgsl })).replace(right, wrong));
  expect(findings).toEqual([expect.stringMatching(finding)]);
});

it('allows a built-in the error that WGSL does, and no more', async () => {
  const html = await page({ wgsl: each('out[i] = sin(x[i]) + 0.0;'), js: 'out.set(x.map(Math.sin))' });
  expect((await examine(html.replaceAll('+ 0.0;', '+ 0.0003;'))).findings).toEqual([]);
  expect((await examine(html.replaceAll('+ 0.0;', '+ 0.01;'))).findings).toEqual([
    expect.stringMatching(/^Wrong: 10 of/),
  ]);
});

it('compares an integer member of a struct exactly', async () => {
  const wgsl = `struct P { v: f32, count: u32 } @group(0) @binding(1) var<storage, read_write> out: array<P>;
    ${each('if (i < 5) { out[i] = P(x[i], 1065353216); }')}`;
  const html = await page({ wgsl, js: 'out.set(x.map((_, i) => (i % 2 ? 1 : x[i / 2])))' });
  expect((await examine(html)).findings).toEqual([]);
  const { findings } = await examine(html.replaceAll('1065353216', '1065353217'));
  expect(findings).toEqual([expect.stringMatching(/^Wrong: 5 of 10/)]);
});

it('fails a kernel that writes in the gaps of a strided operand', async () => {
  const [options] = KINDS['strided, in place'];
  const html = await page({ ...options, wgsl: each('out_store(i, 2 * x_load(i)); if (i == 77) { out[1] = 0; }') });
  expect((await examine(html.replace('i == 77', 'i == 0'))).findings).toEqual([
    'The kernel wrote between the elements of x, at index 1 of its buffer.',
  ]);
});

it.each(['F32', 'F16', 'I32', 'U32'])("allows just what Assay's tolerance does, in %s", (dtype) => {
  const size = dtype === 'F16' ? 2 ** 16 : 2 ** 32;
  const valueOf = (bits) => decode(dtype, new Uint8Array(Uint32Array.of(bits).buffer))[0];
  const bound = (...values) => fc.constantFrom(null, null, 0, ...values);
  const precision = fc.record({
    maxUlp: bound(1, 5),
    maxRelative: bound(1e-6, 2e-3, Infinity),
    maxAbsolute: bound(1e-3),
  });
  const bits = fc.oneof(
    fc.nat(size - 1),
    fc.constantFrom(0, size / 2, 0x7c00, 0x3c00, 0x7f800000 % size, 0x3f800000 % size),
  );
  const step = fc.oneof(
    fc.integer({ min: -12, max: 12 }),
    fc.integer({ min: -2e4, max: 2e4 }),
    fc.constant(size / 2 + 1),
  );
  const agrees = fc.property(precision, bits, step, (precision, want, step) => {
    const [got, all] = [(want + step + size) % size, Float64Array.of(valueOf(want), 1)];
    const bounds = JSON.parse(JSON.stringify(boundsOf(dtype, precision, all)));
    return allows(dtype, bounds, got, want) === toleranceFor(dtype, precision, all).allows(valueOf(got), valueOf(want));
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
});

describe('the data', () => {
  const carried = async (dtype, x) => {
    const html = await page({ dtype, cases: [{ dims: { len: 2000 }, seed: 5, inputs: { x } }] });
    const { findings, testData } = await examine(html);
    expect(findings).toEqual([]);
    return testData[0].input;
  };

  it.each([
    ['F32', [-0.3, 1e6]],
    ['I32', [-50.5, 50]],
    ['U32', [3, 2 ** 31]],
  ])('is drawn again where it is uniform: %s in %j', async (dtype, uniform) => {
    expect(await carried(dtype, { uniform })).toHaveProperty('draw');
  });

  it('is deflated only where that pays', async () => {
    expect(await carried('F32', { constant: 3 })).toMatchObject({ deflated: true });
    expect(await carried('F32', { normal: [0, 1] })).toMatchObject({ deflated: false });
  });

  it("holds none of the project's JavaScript", async () => {
    expect(await page({ js: 'const aSecretName = 2; out.set(x.map((v) => aSecretName * v))' })).not.toContain(
      'aSecretName',
    );
  });
});

it('times by the wall clock where there are no timestamps, and never gives a kernel its own output', async () => {
  const bare = await (await gpu.requestAdapter()).requestDevice();
  const options = { wgsl: each('out[i] += 100;'), output: { aliasing: 'in_place(x)' } };
  const examined = await examine(await page({ ...options, js: 'out.set(x.map((v) => v + 100))' }), bare);
  // After each pass, the first element of each copy is kept, 256 bytes apart as they are.
  const { MAP_READ, COPY_DST, STORAGE } = GPUBufferUsage;
  const staging = bare.createBuffer({ size: 2 ** 18, usage: MAP_READ | COPY_DST });
  const [createBuffer, createEncoder] = [bare.createBuffer.bind(bare), bare.createCommandEncoder.bind(bare)];
  let copies;
  bare.createBuffer = (wanted) => {
    const buffer = createBuffer(wanted);
    if (wanted.usage & STORAGE && wanted.size > 256) copies = buffer;
    return buffer;
  };
  bare.createCommandEncoder = () => {
    const encoder = createEncoder();
    const begin = encoder.beginComputePass.bind(encoder);
    encoder.beginComputePass = () => {
      const pass = begin();
      const end = pass.end.bind(pass);
      const keep = () => copies && encoder.copyBufferToBuffer(copies, 0, staging, 0, copies.size);
      // The empty dispatch binds once.
      let groups = 0;
      const setBindGroup = pass.setBindGroup.bind(pass);
      return Object.assign(pass, {
        setBindGroup: (...args) => (groups++, setBindGroup(...args)),
        end: () => (end(), groups > 1 && keep()),
      });
    };
    return encoder;
  };
  expect(await examined.time()).toMatchObject({ clock: 'wall', caches: 'warm', launchNs: expect.any(Number) });
  await staging.mapAsync(GPUMapMode.READ);
  const firsts = new Float32Array(staging.getMappedRange()).filter((_, i) => i % 64 === 0);
  expect(Math.max(...firsts.map((value) => Math.round(value / 100)))).toBe(1);
  bare.destroy();
});

it('goes round copies of its operands where the contract says that its caches are cold', async () => {
  const small = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures: ['timestamp-query'] });
  const examined = await examine(await page({ len: 2 ** 14, caches: 'cold' }), small);
  // So that its copies take 1 MiB.
  Object.defineProperty(small, 'limits', { value: { maxBufferSize: 2 ** 21 } });
  const groups = vi.spyOn(small, 'createBindGroup');
  small.pushErrorScope('validation');
  expect(await examined.time()).toMatchObject({ clock: 'timestamp', caches: 'cold' });
  expect(await small.popErrorScope()).toBeNull();
  const operands = groups.mock.calls
    .flatMap(([{ entries }]) => entries)
    .filter(({ resource }) => resource.size === 2 ** 16);
  expect(new Set(operands.map(({ resource }) => resource.offset)).size).toBe(8);
  small.destroy();
});

const particles = (body, output) => ({
  accept: { inputs: [{ name: 'ps', element: 'P', shape: ['len'] }] },
  return: { outputs: [{ name: 'next', ...output }] },
  js: 'it.next.pos.set(it.ps.pos); it.next.age.set(it.ps.age.map((v) => v + 1))',
  wgsl: `struct P { age: u32, pos: vec3f, _pad: u32 } ${each(body)}`,
});

it.each([
  ['next', particles('next[i] = ps[i]; next[i].age++;', { shape_rule: 'same_as(ps)' })],
  ['ps', particles('ps[i].age++;', { aliasing: 'in_place(ps)' })],
])(
  'holds each member of the structs in `%s` against its own values, and the module takes their words',
  async (name, options) => {
    expect(await examine(await page(options))).toMatchObject({ findings: [], compared: 40 });
    const { operands, call } = await loaded(await exported(options));
    expect(operands.ps).toMatchObject({ struct: 'P', shape: [10, 8], bytes: 320 });
    const after = await call({ ps: Uint32Array.from({ length: 80 }, (_, i) => i) });
    expect([after[name][8], after[name][72]]).toEqual([9, 73]);
  },
);
