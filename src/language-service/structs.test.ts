import { expect, test } from 'vitest';
import { contract, hover, offers } from './testing.ts';

const WGSL = `struct Box { low: vec2f } struct Body { mass: f32, box: Box }
  @compute @workgroup_size(TILE) fn main() { out[0] = src[0]; }`;
const withInput = (keys) => ({ 'k.wgsl': WGSL, ...contract('dtypes: [F32, F16]', keys) });
const reference = (body) => ({ ...withInput('element: Body'), 'ref.js': `export default ({ x }) => { ${body} }` });

test('a contract is offered the structs of its shaders, and their members', () => {
  expect(offers(withInput('element: ‸'))).toEqual(['Box', 'Body']);
  expect(offers(withInput('element: Body, members: { ‸ }'))).toEqual(['mass', 'box']);
});

test('a reference is offered the members, down to their arrays', () => {
  expect(offers(reference('x.‸'))).toEqual(['mass', 'box']);
  expect(offers(reference('x.box.low.‸'))).toContain('subarray');
  expect(hover(reference('x.box.lo‸w'))).toContain('low: Float64Array');
});

test('a shader sees an array of the struct', () => {
  const files = { ...withInput('element: Body'), 'k.wgsl': WGSL.replace('src', 'sr‸c') };
  expect(hover(files)).toContain('src: array<Body>');
});
