import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { writeNpy } from '../../tensor/npy.ts';
import { contract, hover, offers } from '../testing.ts';

test.each([
  ['reference: ref.js', 'verify: ‸', 'ref.js'],
  ['reference: ref.js', 'verify: ref.js::‸', 'other'],
  ['name: x,', 'name: x, generate: ref.js::‸,', 'other'],
  ['name: out,', 'name: out, valid: ‸,', 'out'],
  ['name: out,', 'name: out, order: ‸,', 'any'],
  ['name: small,', 'reference: ‸,', 'tiled'],
])('%s: %s offers %s', (old, text, name) => expect(offers(contract(old, text))).toContain(name));

test('the tensors of an archive are offered, with their shapes', () => {
  const archive = { 't.npz': zipSync({ 'w.npy': writeNpy('F32', [1, 2], [3, 4]) }) };
  const naming = (tensor) => ({
    ...archive,
    ...contract('name: small,', `inputs: { x: { file: t.npz::${tensor} } },`),
  });
  expect(offers(naming('‸'))).toEqual(['w']);
  expect(hover(naming('‸w'))).toMatch(/of shape \[1.+2\]/);
});

test('a `generate` function gets `random` too, and a `verify` function fills nothing', () => {
  const script = (body) => ({ 'ref.js': `export const other = (${body}) => {};` });
  expect(offers({ ...contract('name: x,', 'name: x, generate: ref.js::other,'), ...script('{ ‸ }') })).toContain(
    'random',
  );
  const verified = contract('reference: ref.js', 'verify: ref.js::other');
  expect(offers({ ...verified, ...script('{ ‸ }') })).not.toContain('random');
  expect(hover({ ...verified, ...script('{ o‸ut }') })).toMatch(/Float64Array[^]*whatever its dtype/);
});
