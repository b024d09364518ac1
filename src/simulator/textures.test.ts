// Every kind of format and every texture function, on the simulator and on the adapter.
import { afterAll, expect, it } from 'vitest';
import { engine, engineOn, main, outcome, project } from '../engine/testing.ts';
import { TEXTURE_FORMATS } from '../tensor/texture.ts';
import { problemsOf } from '../verify/select.ts';

const simulator = engineOn({ gpu: undefined, simulation: 'always' });
afterAll(() => simulator.dispose());

/** Each kind of channel, and each count of channels. */
const FORMATS = Object.entries(TEXTURE_FORMATS).filter(([name]) =>
  /^(rgba|bgra|rg?(8snorm|16float|32uint))/.test(name),
);
const shapeOf = ({ channels }) => (channels > 1 ? ['len', channels] : ['len']);
/** Past the format's own range, at both ends. */
const rangeOf = ({ channel: { least, most, normalized, bytes } }) =>
  normalized ? [-1.5, 1.5] : bytes === 4 || most === 65504 ? [Math.max(least, -1000), 1000] : [least, most + 1];

async function expectRight(parts) {
  for (const on of [engine, simulator]) expect((await outcome({ len: 64, ...parts }, on)).said).toBe('pass');
}

it.each(FORMATS)('loads %s as the reference sees it', async (texture, format) => {
  const { channels, channel, srgb } = format;
  await expectRight({
    accept: { inputs: [{ name: 'x', shape: shapeOf(format), texture, range: rangeOf(format) }] },
    output: { shape: ['len', 4] },
    variant: { threads: ['len'] },
    precision: { max_absolute: srgb ? 0.004 : 2e-7 },
    wgsl: `var<storage, read_write> out: array<vec4<${channel.dtype.toLowerCase()}>>; ${main('out[id.x] = textureLoad(x, id.x, 0);')}`,
    js: `out.forEach((_, i) => (out[i] = i % 4 < ${channels} ? x[(i >> 2) * ${channels} + (i % 4)] : +(i % 4 === 3)))`,
  });
});

it.each(FORMATS.filter(([, { supports }]) => supports.write))('stores %s to within a step', async (texture, format) => {
  const { channels, channel } = format;
  await expectRight({
    accept: { inputs: [{ name: 'x', dtypes: [channel.dtype], shape: ['len', 4], range: rangeOf(format) }] },
    output: { shape: shapeOf(format), texture },
    precision: { max_ulp: 1 },
    wgsl: `var<storage> x: array<vec4<T>>; ${main('textureStore(out, id.x, x[id.x]);')}`,
    js: `out.forEach((_, i) => (out[i] = x[4 * Math.floor(i / ${channels}) + (i % ${channels})]))`,
  });
});

const CALLS = {
  '1d': ['textureSampleLevel(t, s, p.x, 0)', 'vec4f(f32(textureDimensions(t)), f32(textureNumLevels(t)), 0, 0)'],
  '2d': [
    'textureSampleLevel(t, s, p.xy, 3)',
    'textureSampleLevel(t, s, p.xy, 0, vec2(-2, 3))',
    'textureSampleGrad(t, s, p.xy, p.zw, p.wz)',
    'textureSampleBaseClampToEdge(t, s, p.xy)',
    'textureGather(1, t, s, p.xy)',
    'textureGather(3u, t, s, p.xy, vec2(1, -1))',
    'vec4f(vec2f(textureDimensions(t, 0)), 0, 0)',
  ],
  '2d_array': [
    'textureSampleLevel(t, s, p.xy, i32(id.x % 6) - 1, 0)',
    'textureGather(0, t, s, p.xy, id.x % 3)',
    'textureLoad(t, vec2(id.x % 5, 1), id.x % 3, 0) + f32(textureNumLayers(t))',
  ],
  '3d': ['textureSampleLevel(t, s, p.xyz, 0, vec3(1, 0, -1))', 'vec4f(vec3f(textureDimensions(t)), 0)'],
};
const SAMPLERS = ['nearest', 'linear'].flatMap((filter) =>
  ['clamp', 'repeat', 'mirror'].map((address) => ({ filter, address })),
);

it.each(Object.entries(CALLS))('samples a texture_%s as the adapter does', async (dimension, calls) => {
  const stores = calls.map((call, i) => `out[${calls.length} * id.x + ${i}] = ${call};`);
  // The points lie in the middle of a sixteenth of a texel, where no GPU's rounding moves them to the next texel.
  const point = 'let p = (floor(x[id.x] * 16 * vec4f(5, 4, 3, 1)) + 0.5) / 16 / vec4f(5, 4, 3, 1);';
  const files = project({
    accept: {
      inputs: [
        { name: 'x', dtypes: ['F32'], shape: ['len', 4], range: [-2, 3] },
        { name: 'image', shape: [3, 4, 5, 4].slice({ '1d': 2, '2d': 1 }[dimension]), texture: 'rgba32float' },
      ],
    },
    output: { shape: ['len', 4 * calls.length] },
    len: 64,
    reference: undefined,
    variants: SAMPLERS.map((s, i) => ({ variant: `v${i}`, entry_point: 'k.wgsl', threads: ['len'], bind: { s } })),
    wgsl: `var<storage> x: array<vec4f>; var<storage, read_write> out: array<vec4f>; var image: texture_${dimension}<f32>;
      ${main(`let t = image; ${point} ${stores.join(' ')}`)}`,
  });
  const [real, simulated] = [engine, simulator].map(({ context }) => problemsOf(files, {}, context)[0]);
  for (const [i, variant] of real.variants.entries()) {
    const [theirs, ours] = [await real.verify(variant), await simulated.verify(variant)];
    expect([theirs.findings, ours.findings]).toEqual([[], []]);
    const errors = ours.views[0].got.map((value, at) => Math.abs(value - theirs.views[0].got[at]));
    const worst = errors.indexOf(Math.max(...errors));
    expect(errors[worst], `${JSON.stringify(SAMPLERS[i])} ${calls[(worst >> 2) % calls.length]}`).toBeLessThan(0.01);
  }
});
