import { expect, test } from 'vitest';
import { CONTRACT, contract, hover, offers } from '../testing.ts';

test.each([
  ['name: out,', 'name: out, texture: ‸,', 'rgba16float'],
  ['src: x,', 'smp: { ‸ },', 'address'],
  ['src: x,', 'smp: { filter: ‸ },', 'nearest'],
  ['src: x,', 'src: ‸,', 'x'],
])('%s: %s offers %s', (old, text, name) => expect(offers(contract(old, text))).toContain(name));

test('`bind` offers the textures and samplers that the shader declares', () => {
  const wgsl = 'var image: texture_2d<f32>;\n@group(0) @binding(1) var smp: sampler;';
  expect(offers({ ...contract('src: x,', '‸,'), 'k.wgsl': wgsl })).toEqual(['image', 'smp']);
});

test('formats, samplers, textures and their functions are explained', () => {
  expect(hover(contract('name: out,', 'name: out, texture: ‸rg8snorm,'))).toMatch(/2 channels of 8 bits.*-1 to 1/);
  expect(hover(contract('src: x,', 'smp: { address: ‸mirror },'))).toMatch(/the edge is repeated/);
  const textured = { 'c.fkc.md': CONTRACT.replace('name: out,', 'name: out, texture: r32float,') };
  const main = (body) => ({ ...textured, 'k.wgsl': `@compute @workgroup_size(1) fn main() { ${body}; }` });
  expect(hover(main('textureStore(‸out)'))).toMatch(/^var out: texture_storage_2d<r32float, write>/);
  expect(hover(main('‸textureStore(out)'))).toMatch(/Writes one texel/);
});
