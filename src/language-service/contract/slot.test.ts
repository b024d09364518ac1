import { describe, expect, test } from 'vitest';
import { cpu, FRONT } from '../../contract/testing.ts';
import { complete, outline } from '../service.ts';
import { contract, CONTRACT, definition, hover, offers, queryOf } from '../testing.ts';

describe('completion', () => {
  test.each([
    [
      'a new top-level key',
      'reference:',
      'prec‸\nreference:',
      ['precision', 'cost'],
      ['kernel', 'reference', 'threads'],
    ],
    [
      'a key on an empty line of an item',
      '      optional: true',
      '      ‸',
      ['optional', 'range'],
      ['dtypes', 'kernel'],
    ],
    ['a key in a flow mapping', 'same_as(x) }', 'same_as(x), ‸ }', ['aliasing'], ['name', 'dtypes']],
    ['a key in an unclosed one', 'same_as(x) }', 'same_as(x), al‸', ['aliasing'], ['shape_rule']],
    [
      'a key after a dash',
      '  - variant: tiled',
      '  - ‸\n  - variant: tiled',
      ['variant', 'entry_point', 'steps', 'scratch', 'include', 'layouts'],
      ['dims', 'repeat'],
    ],
    ['a key of a list at its own indentation', 'cases:\n', 'cases:\n- name: a\n  ‸\nnotes:\n', ['dims'], ['name']],
    ['a key in a flow of several lines', '{ gain: 2 } }', '{ gain: 2 },\n      ‸ }', ['seed'], ['params']],
    ["a param's key", 'kind: f32', 'kind: f32, ‸', ['range'], ['kind', 'dtypes']],
    ["a name in a param's range", 'kind: f32', 'kind: f32, range: [0, ‸]', ['rows'], ['TILE']],
    ['a dtype', '[F32]', '[F32, ‸', ['F16', 'U32'], ['name']],
    ['a nested word', 'optional: true', 'layout: { strided: ‸ }', ['accepted'], ['F32']],
    ['a boolean', 'optional: true', 'optional: ‸', ['true', 'false'], []],
    ['a rule', 'same_as(x)', '‸', ['same_as', 'matmul'], ['x', 'passthrough']],
    ["a rule's operand", 'same_as(x)', '"matmul(x, ‸"', ['x', 'bias'], ['out', 'rows']],
    [
      'a name in an expression',
      'threads: [cols, rows]',
      'threads: [cols / ‸',
      ['rows', 'TILE', 'gain', 'has_bias', 'n', 'ceil'],
      [],
    ],
    ["no variant's tune value outside it", 'reference:', 'where: ["‸"]\nreference:', ['rows'], ['TILE']],
    ['a dim, but not the one being named', 'shape: [cols]', 'shape: [ro‸]', ['rows'], ['ro', 'x']],
    ["an operand's parts", 'threads: [cols, rows]', 'threads: x.‸', ['dim', 'stride'], ['rows']],
    ['the dims that a case lacks', 'rows: 2, cols: 3', 'rows: 2, ‸', ['cols'], ['rows']],
    ["a case's input", 'name: small,', 'inputs: { ‸ },', ['x', 'bias'], ['out']],
    ['its data', 'name: small,', 'inputs: { x: { ‸ } },', ['uniform', 'file'], ['x']],
    ['a WGSL file', 'k.wgsl::main', '‸', ['k.wgsl'], ['ref.js']],
    ['an entry point', 'k.wgsl::main', 'k.wgsl::‸', ['main'], ['helper']],
    ['a reference or a variant', 'ref.js', '‸', ['ref.js', 'tiled'], ['k.wgsl']],
    ['an export', 'ref.js', 'ref.js::‸', ['other'], []],
    ['a WGSL name to bind', 'src: x,', '‸,', ['width'], ['main']],
  ])('%s', (_, old, text, wanted, unwanted) => {
    const names = offers(contract(old, text));
    expect(names).toEqual(expect.arrayContaining(wanted));
    expect(names.filter((name) => unwanted.includes(name))).toEqual([]);
  });

  test.each([
    ['# Scale', '# Sca‸le'],
    ['kernel: scale', 'kernel: sca‸'],
    ['kernel: scale', 'kernel: scale # ke‸'],
    ['kernel: scale', 'notes: >\n  ke‸'],
    ['rows: 2,', 'rows: ‸,'],
    ['threads: [cols, rows]', 'threads: [1.‸]'],
    ['rows]\n```', 'rows]\n```‸'],
  ])('nothing in place of %j at %j', (old, text) => expect(offers(contract(old, text))).toEqual([]));

  test.each([
    ['reference:', '‸\nreference:', 'cost', 'cost:\n  ‸'],
    ['same_as(x) }', 'same_as(x), ‸ }', 'range', 'range: [‸]'],
    ['variants:\n', 'variants:\n  ‸\n', 'variant', '- variant: ‸'],
    ['optional: true', 'opt‸: true', 'optional', undefined],
  ])('a key brings its punctuation: %j %j', (old, text, key, written) => {
    const { entries } = complete(queryOf(contract(old, text)))!;
    expect(entries.find(({ name }) => name === key)!.insert?.join('‸')).toBe(written);
  });

  test('another backend has only its own keys, and front matter has its own', () => {
    const names = offers({ 'c.fkc.md': FRONT + cpu().replace('blurb', '‸\nblurb') });
    expect(names).toContain('caps');
    expect(names).not.toContain('cases');
    expect(offers({ 'c.fkc.md': FRONT.replace('Cpu', '‸') })).toContain('Cuda');
  });
});

test('hover explains keys, and gives names their values in the chosen case', () => {
  expect(hover(contract('threads', 'thr‸eads'))).toContain('rounded up');
  expect(hover(contract('threads: [cols', 'threads: [c‸ols'), { case: 'big' })).toContain('In the case `big`: 300.');
  expect(hover(contract('same_as(x)', 'same_as(‸x)'))).toContain('F32, 2×3, 6 elements');
});

test.each([
  ['k.wgsl', 'k.w‸gsl', 'k.wgsl main() { out[0] = src[size.x]; }'],
  ['::main', '::ma‸in', 'k.wgsl main() { out[0] = src[size.x]; }'],
  ['ref.js', 're‸f.js', 'ref.js default function ({ x, out }) {}'],
  ['ref.js', 'til‸ed', 'c.fkc.md tiled'],
  ['src: x', 'src: ‸x', 'c.fkc.md x, dtypes: [F32, F16], shape: [rows, cols] }'],
  ['rows: 2', 'ro‸ws: 2', 'c.fkc.md rows, cols] }'],
])('the definition of %s at %s', (old, text, found) => expect(definition(contract(old, text))).toBe(found));

test('the outline survives a broken line', () => {
  const [section] = outline(
    new Map([['c.fkc.md', CONTRACT.replace('same_as(x) }', '[').replace('name: big, ', '')]]),
    'c.fkc.md',
  );
  expect([section.name, section.lines]).toEqual(['scale', [3, 28]]);
  expect(section.children.map(({ name, detail }) => `${detail} ${name}`).join('; ')).toBe(
    'input x; input bias; param gain; output out; case small; case rows=20,cols=300; variant tiled',
  );
});
