import { expect, test } from 'vitest';
import { handleType, TEXTURE_FUNCTIONS, textureSignature } from '../sema/textures.ts';
import { chooser, compare, words } from './testing.ts';

const TYPES = words(`texture_1d<f32> texture_2d<f32> texture_2d<u32> texture_2d_array<f32> texture_2d_array<i32>
  texture_3d<f32> texture_cube<f32> texture_cube_array<f32> texture_multisampled_2d<f32> texture_external
  texture_depth_2d texture_depth_2d_array texture_depth_cube texture_depth_cube_array texture_depth_multisampled_2d
  texture_storage_1d<r32float,write> texture_storage_2d<rgba8uint,read> texture_storage_2d_array<r32sint,read_write>
  texture_storage_3d<rgba16float,write>`);
const STRAYS = words('0 1u 0.5 vec2(0) vec2u() vec2f() vec3(0) vec3f() vec4(0) vec4f() s t');

function typeOf(text) {
  const [name, ...inner] = text.split(/[<,>]/).filter(Boolean);
  const template = inner.map((word) => ({ kind: 'name', name: word, template: [] }));
  return handleType(name, template, inner.length === 1 ? inner[0] : undefined);
}

test('each texture function takes what Dawn takes, on each type of texture', async () => {
  const { pick, below } = chooser(1);
  const verdicts = { accepted: 0, rejected: 0 };
  const argument = ({ name, scalars, size }) =>
    scalars.length === 0 ? name : size > 1 ? `vec${size}<${pick(scalars)}>()` : `${pick(scalars)}()`;
  for (const name of TEXTURE_FUNCTIONS) {
    for (const text of TYPES) {
      // Where we know no signature, that of a texture which has one shows whether Dawn knows none either.
      const others = [text, ...TYPES.filter((one) => typeOf(one).dimension === typeOf(text).dimension), ...TYPES];
      const { params } = others.map((one) => textureSignature(name, typeOf(one))).find(Boolean);
      const args = params.map(argument);
      for (const given of [args, args.slice(0, -1), args.with(below(args.length), pick(STRAYS))]) {
        const code = `@group(0) @binding(0) var t: ${text}; @group(0) @binding(1) var s: sampler;
          @group(0) @binding(2) var s_comparison: sampler_comparison;
          @compute @workgroup_size(1) fn main() { ${name === 'textureStore' ? '' : '_ = '}${name}(${given}); }`;
        const { verdict, ours, theirs } = await compare(code);
        expect.soft(verdict, `${name}(${given}) on ${text}: ${ours?.message ?? theirs}`).toMatch(/accepted|rejected/);
        verdicts[verdict]++;
      }
    }
  }
  expect(Math.min(verdicts.accepted, verdicts.rejected)).toBeGreaterThan(100);
});
