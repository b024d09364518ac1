// Kernels with textures, through a run on each back end, an exported page, a module and `prepare`.
import { afterAll, describe, expect, it } from 'vitest';
import { engine, engineOn, gpu, outcome, project } from '../engine/testing.ts';
import { createKernel } from '../runtime/kernel.ts';
import { sanitized } from '../verify/sanitizers/testing.ts';
import { time } from './embedded/time.ts';
import { verify } from './embedded/verify.ts';
import { exported, loaded } from './testing.ts';

const simulator = engineOn({ gpu: undefined, simulation: 'always' });
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
afterAll(() => (device.destroy(), simulator.dispose()));

const each = (body, name = 'main') => `@compute @workgroup_size(4, 4)
fn ${name}(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= w || id.y >= h) { return; }
  let at = id.xy;
  ${body}
}\n`;
const IMAGE = { shape: ['h', 'w', 4], texture: 'rgba8unorm' };
const PLANE = { shape: ['h', 'w'], texture: 'r32float' };

/** By default it inverts the image `x` into `out`. */
function kernel({ input = IMAGE, output = input, ...rest } = {}) {
  return {
    accept: { inputs: [{ name: 'x', ...input }] },
    return: { outputs: [{ name: 'out', ...output }] },
    cases: [{ dims: { h: 5, w: 7 } }],
    js: 'out.set(x.map((v) => 1 - v))',
    wgsl: each('textureStore(out, at, 1 - textureLoad(x, at, 0));'),
    ...rest,
  };
}

const stepped = (steps, scratch, rest) =>
  kernel({ variants: [{ variant: 'k', scratch: scratch.map((one) => ({ name: 'next', ...one })), steps }], ...rest });
const flip = (from, to, name) => each(`textureStore(${to}, at, 1 - textureLoad(${from}, at, 0));`, name);
const CALLEE = `\`\`\`fkc
kernel: add
accept: { inputs: [{ name: x, shape: [h, w], texture: r32float }] }
return: { outputs: [{ name: out, shape: [h, w], texture: r32float, aliasing: accumulate(out) }] }
cases: [{ dims: { h: 1, w: 1 } }]
entry_point: k.wgsl
\`\`\``;
const ADD = each('textureStore(out, at, textureLoad(out, at) + textureLoad(x, at, 0));');

const KINDS = {
  'names alone, and the default launch': kernel(),
  'a sampler through a parameter': kernel({
    output: { shape: ['h', 'w', 4], texture: 'rgba16float' },
    wgsl: `var s: sampler;
      fn right(t: texture_2d<f32>, by: sampler, at: vec2u) -> vec4f {
        return textureSampleLevel(t, by, (vec2f(at) + vec2(0.75, 0.5)) / vec2f(textureDimensions(t)), 0);
      } ${each('textureStore(out, at, right(x, s, at));')}`,
    variant: { bind: { s: { address: 'repeat' } } },
    js: 'x.forEach((v, i) => (out[i] = 0.75 * v + 0.25 * x[i + 4 - ((i >> 2) % it.w === it.w - 1 ? 4 * it.w : 0)]))',
  }),
  'in place, through two variables': kernel({
    output: { aliasing: 'in_place(x)' },
    wgsl: each('textureStore(out, at, textureLoad(x, vec2(w - 1 - at.x, at.y), 0));'),
    js: 'x.forEach((v, i) => (out[i + 4 * (it.w - 1 - 2 * ((i >> 2) % it.w))] = v))',
  }),
  'a sum into zeros': kernel({
    input: PLANE,
    output: { ...PLANE, aliasing: 'accumulate(out)' },
    wgsl: ADD,
    js: 'out.set(x)',
  }),
  'a swap that moves the output': stepped(
    [{ entry_point: 'k.wgsl::first' }, { entry_point: 'k.wgsl::again', repeat: 3, swap: ['out', 'next'] }],
    [IMAGE],
    { wgsl: flip('x', 'out', 'first') + flip('out', 'next', 'again'), js: 'out.set(x)' },
  ),
  'a swap in place': stepped([{ entry_point: 'k.wgsl', repeat: 3, swap: ['x', 'next'] }], [IMAGE], {
    output: { aliasing: 'in_place(x)' },
    wgsl: flip('x', 'next'),
  }),
  'a swap with the input': stepped(
    [{ entry_point: 'k.wgsl', repeat: 2, swap: ['x', 'out'] }, { entry_point: 'k.wgsl' }],
    [],
  ),
  'calls that start from zero': stepped([{ kernel: 'add', repeat: 2 }], [], {
    input: PLANE,
    wgsl: ADD,
    js: 'out.set(x)',
    files: { 'lib.fkc.md': CALLEE },
  }),
  'an array into a volume': kernel({
    input: { shape: [3, 'h', 'w', 2], texture: 'rg8sint', range: [-128, 128] },
    output: { shape: [3, 'h', 'w', 4], texture: 'rgba16sint' },
    wgsl: `var x: texture_2d_array<i32>; ${each('textureStore(out, id, textureLoad(x, at, id.z, 0));')}`,
    js: 'for (let i = 0; i < x.length / 2; i++) out.set([x[2 * i], x[2 * i + 1], 0, 1], 4 * i)',
  }),
};
const selection = { kernel: 'k' };

async function said(parts, on = engine, options = { timing: false }) {
  const { results, diagnostics } = await on.run(project(parts), { selection, ...options });
  const lines = [...diagnostics, ...results.flatMap(({ findings }) => findings)];
  return [
    ...results.map(({ verdict }) => verdict),
    ...lines.map((one) => `${one.code} ${one.file} ${one.message}`),
  ].join('\n');
}

describe.each(Object.entries(KINDS))('%s', (_, parts) => {
  it('passes on the adapter and on the simulator', async () => {
    expect([await said(parts), await said(parts, simulator)]).toEqual(['pass', 'pass']);
  });

  it('passes in its exported page', async () => {
    const made = await exported(parts, { selection });
    const html = made.text('page');
    const { program, operands, testData } = JSON.parse(/id="contents">(.*)<\/script>/.exec(html)[1]);
    const blocks = [...html.matchAll(/class="block">([^<]*)/g)].map(([, block]) => block);
    const examined = await verify(device, await createKernel(device, [program]), operands, testData, blocks);
    expect(examined.findings).toEqual([]);
    expect(examined.compared).toBeGreaterThanOrEqual(35);
    if (!operands.out) {
      const kernel = await createKernel(device, [program]);
      const timed = await time({ device, software: true }, kernel, { program, operands }, examined.starts);
      expect(timed.medianNs).toBeGreaterThan(0);
    }
  });
});

it('times a kernel that reads the texture that it writes', async () => {
  const { results } = await engine.run(project(KINDS['a sum into zeros']), {});
  expect(results).toMatchObject([{ verdict: 'pass', timing: { medianNs: expect.any(Number) } }]);
});

it("binds a caller's texture or view, and says what is wrong with one that does not fit", async () => {
  const { textures, device, kernel: made } = await loaded(await exported(kernel({ dynamic: ['h', 'w'] })));
  const values = { h: 2, w: 3 };
  const wanted = textures(values);
  const [x, out] = [device.createTexture(wanted.x), device.createTexture(wanted.out)];
  const levels = Uint8Array.from({ length: 24 }, (_, i) => 10 * i);
  device.queue.writeTexture({ texture: x }, levels, { bytesPerRow: 12 }, [3, 2]);
  const staging = device.createBuffer({ size: 512, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  made.bind({ x: x.createView(), out }, values).encode(encoder);
  encoder.copyTextureToBuffer({ texture: out }, { buffer: staging, bytesPerRow: 256 }, [3, 2]);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  expect(new Uint8Array(staging.getMappedRange(256, 12))).toEqual(levels.slice(12).map((v) => 255 - v));

  const bind =
    (given, at = values) =>
    () =>
      made.bind({ x, out, ...given }, at);
  expect(bind({}, { h: 2, w: 4 })).toThrow(/"x" needs a 2d rgba8unorm texture of 4 x 2 x 1, and gets .* 3 x 2 x 1/);
  expect(bind({ x: staging })).toThrow(/"x" needs a GPUTexture/);
  expect(bind({ out: device.createTexture(wanted.x) })).toThrow(/"out" needs the usage STORAGE_BINDING/);
  const both = device.createTexture({ ...wanted.x, usage: wanted.x.usage | wanted.out.usage });
  expect(bind({ x: both, out: both })).toThrow(/"out" is written, so it cannot share a texture with "x"/);
  expect(() => textures({ w: 0 })).toThrow(/empty|only be/);
});

describe('a mistake', () => {
  const declared = (text, rest) =>
    kernel({ wgsl: `${text}\n${each('_ = textureDimensions(x); textureStore(out, at, vec4f());')}`, ...rest });
  const sampled = (input, bind) =>
    kernel({
      input,
      output: IMAGE,
      variant: { bind },
      wgsl: `var s: sampler; ${each('textureStore(out, at, vec4f(textureGather(0, x, s, vec2f())));')}`,
    });
  const withData = (x) => kernel({ cases: [{ dims: { h: 1, w: 1 }, inputs: { x } }] });
  it.each([
    [kernel({ input: { ...IMAGE, texture: 'rgba8norm' } }), /not a texture format.*Did you mean `rgba8.norm`/],
    [kernel({ input: { ...IMAGE, dtypes: ['U8'] }, output: IMAGE }), /sees `rgba8unorm` as F32/],
    [kernel({ input: { ...IMAGE, shape: ['h', 'w', 3] } }), /is `\[w, 4\]`, `\[h, w, 4\]` or/],
    [kernel({ input: PLANE, output: { shape_rule: 'same_as(x)', texture: 'rgba8unorm' } }), /That of `out` is/],
    [
      kernel({
        output: { shape_rule: 'same_as(x)' },
        wgsl: `var out: texture_storage_2d<rgba8unorm, write>; ${flip('x', 'out')}`,
      }),
      /k.wgsl .*`out` is a buffer. Give that a `texture`/,
    ],
    [kernel({ output: { ...PLANE, aliasing: 'in_place(x)' } }), /cannot be in place of/],
    [declared('var x: texture_3d<f32>;'), /k.wgsl .*its shape must be `\[d, h, w, 4\]`/],
    [declared('var x: texture_2d<u32>;'), /k.wgsl .*declare a `texture_2d<f32>`/],
    [declared('var x: texture_depth_2d;'), /k.wgsl `x` is a `texture_depth_2d`, and Assay binds only/],
    [declared('var out: texture_storage_2d<rgba16float, write>;'), /k.wgsl .*is of `rgba8unorm`/],
    [declared('', { output: { ...IMAGE, texture: 'rgba8unorm-srgb' } }), /no storage texture of `rgba8unorm-srgb`/],
    [
      kernel({ wgsl: `var<storage> x: array<vec4f>; ${each('textureStore(out, at, x[0]);')}` }),
      /k.wgsl `x` is a buffer, but/,
    ],
    [sampled({ ...IMAGE, texture: 'rgba8uint' }, { s: { filter: 'linear' } }), /contract.fkc.md .*cannot be filtered/],
    [sampled(IMAGE, { s: { filter: 'cubic' } }), /`cubic` is not a value of `filter`/],
    [sampled(IMAGE, { s: { adress: 'repeat' } }), /Did you mean `address`/],
    [sampled(IMAGE, { s: 1 }), /`s` is a sampler, so bind it as/],
    [sampled(IMAGE, { z: { filter: 'nearest' } }), /has nothing called `z`/],
    [withData({ values: [0, 0, 200, 1] }), /holds values from 0 to 1, and not 200\. Divide levels by 255/],
    [withData({ strides: [8, 4, 1] }), /takes no strides/],
    [kernel({ cases: [{ dims: { h: 0, w: 1 } }] }), /^skipped.*a texture cannot be empty/s],
    [kernel({ cases: [{ dims: { h: 1, w: 2 ** 17 } }] }), /launch-limit .*131,072 texels along x in `x`/],
    [
      stepped([{ entry_point: 'k.wgsl', repeat: 1, swap: ['out', 'next'] }], [{ shape: IMAGE.shape }]),
      /cannot trade names/,
    ],
    [stepped([{ kernel: 'add' }], [], { files: { 'lib.fkc.md': CALLEE } }), /takes `x` as texture r32float here/],
  ])('is named: %#', async (parts, expected) => {
    expect(await said(parts)).toMatch(expected);
  });

  it('is no mistake where only the adapter lacks a feature', async () => {
    const { verdict, simulated } = await outcome(kernel({ input: { shape: ['h', 'w'], texture: 'r8unorm' } }));
    expect([verdict, !!simulated]).toEqual(['pass', !adapter.features.has('texture-formats-tier1')]);
  });
});

describe('a verdict', () => {
  it.each(['rgba8unorm', 'rgba8snorm', 'rgba16float', 'rgba8uint', 'rgba32float'])(
    'finds the texel of %s that is never stored, and no other whatever it holds',
    async (texture) => {
      const value = texture.endsWith('uint') ? 'vec4u(251)' : 'vec4f(93.0 / 255)';
      const parts = (test) =>
        kernel({
          output: { ...IMAGE, texture },
          wgsl: each(`if (${test}) { textureStore(out, at, ${value}); }`),
          js: `out.fill(${value.slice(5)})`,
        });
      expect(await said(parts('true'))).toBe('pass');
      expect(await said(parts('any(at != vec2(3, 2))'))).toMatch(
        /^fail\nunwritten .*4 of 140 .* first is out\[2, 3, 0\]/,
      );
    },
  );

  it('allows one step of the format, or as many as `max_ulp` says, and clamps what is expected as a store does', async () => {
    const off = (steps, rest) => said(kernel({ js: `out.set(x.map((v) => 1 - v + ${steps} / 255))`, ...rest }));
    expect(await off(1)).toBe('pass');
    expect(await off(2)).toMatch(/^fail\nmismatch/);
    expect(await off(2, { precision: { max_ulp: 2 } })).toBe('pass');
    expect(await off(3, { precision: { max_ulp: 2 } })).toMatch(/^fail\nmismatch/);
    expect(await said(kernel({ wgsl: each('textureStore(out, at, vec4f(7));'), js: 'out.fill(7)' }))).toBe('pass');
  });

  it('says where rounding between dispatches may explain an error', async () => {
    const steps = ['there', 'back'].map((name) => ({ entry_point: `k.wgsl::${name}` }));
    const wgsl = flip('x', 'next', 'there') + flip('next', 'out', 'back');
    const off = (by) => said(stepped(steps, [IMAGE], { wgsl, js: `out.set(x.map((v) => v + ${by} / 255))` }));
    expect(await off(2)).toMatch(/^fail\nmismatch.*Textures round between the dispatches/);
    expect(await off(3)).toMatch(/^fail\nmismatch.*3 ULP away\.$/m);
  });

  it.each([
    [
      'the edge',
      kernel({ wgsl: each('textureStore(out, at, 1 - textureLoad(x, at, 0) + 0 * textureLoad(x, at - 1, 0));') }),
      /out-of-bounds .*with x = 4294967295, and `x` ends at 6. As an i32/,
    ],
    [
      'a level',
      kernel({ wgsl: each('textureStore(out, at, 1 - textureLoad(x, at, at.x));') }),
      /out-of-bounds .*at level 1/,
    ],
    [
      'a race',
      kernel({
        input: PLANE,
        output: { aliasing: 'in_place(x)' },
        js: 'out[0] = 9',
        wgsl: each('textureStore(x, vec2(1, 0), textureLoad(x, vec2(1, 0)));'),
      }),
      /race .*`x\[0, 1\]`.*`textureBarrier\(\)`/,
    ],
  ])('of the sanitizers names %s', async (_, parts, expected) => {
    const { findings } = await sanitized(parts);
    expect(findings.map(({ code, message }) => `${code} ${message}`).join('\n')).toMatch(expected);
  });

  it.each([
    ['textureBarrier', []],
    ['storageBarrier', ['race']],
  ])('of the sanitizers knows whether `%s` orders a texture', async (barrier, codes) => {
    const wgsl = `@compute @workgroup_size(7, 5) fn main(@builtin(local_invocation_id) id: vec3u) {
      let v = textureLoad(x, vec2(6 - id.x, id.y)); ${barrier}(); textureStore(x, id.xy, v); }`;
    const js = 'x.forEach((v, i) => (out[i + 6 - 2 * (i % 7)] = v))';
    const { findings } = await sanitized(kernel({ input: PLANE, output: { aliasing: 'in_place(x)' }, wgsl, js }));
    expect(findings.map(({ code }) => code)).toEqual(codes);
  });
});
