import { expect, test } from 'vitest';
import { contract, definition, offers } from '../testing.ts';

const OTHER = `\`\`\`fkc
kernel: relu
accept: { inputs: [{ name: raw, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: cut, shape_rule: same_as(raw) }] }
variants: [{ variant: fast, entry_point: k.wgsl }]
\`\`\`
`;
const variant = (keys: string) => ({
  ...contract(
    'variants:\n',
    `variants:\n  - variant: piped\n    scratch: [{ name: part, shape: [rows] }]\n    ${keys}\n`,
  ),
  'relu.fkc.md': OTHER,
});

test.each([
  ['steps:\n      - ‸', ['entry_point', 'kernel', 'steps', 'repeat', 'swap'], ['tune']],
  ['steps: [{ steps: [{ entry_point: ‸ }] }]', ['k.wgsl'], ['ref.js']],
  ['steps: [{ kernel: ‸ }]', ['relu'], ['k.wgsl']],
  ['steps: [{ kernel: relu, variant: ‸ }]', ['fast'], ['tiled']],
  ['steps: [{ kernel: relu, bind: { ‸ } }]', ['raw', 'cut'], ['x', 'width']],
  ['steps: [{ kernel: relu, bind: { raw: ‸ } }]', ['x', 'part'], ['raw', 'iteration']],
  ['steps: [{ entry_point: k.wgsl, bind: { ‸ } }]', ['width'], ['raw']],
  ['steps: [{ repeat: 2, steps: [{ threads: [‸] }] }]', ['iteration', 'rows'], []],
  ['steps: [{ repeat: ‸ }]', ['rows', 'log2'], ['iteration']],
  ['steps: [{ swap: [out, ‸] }]', ['part'], ['rows']],
  ['include: [‸]', ['k.wgsl'], ['ref.js']],
  ['layouts: { ‸ }', ['x', 'bias'], ['out']],
  ['layouts: { x: { ‸ } }', ['strided', 'broadcast_stride0'], []],
])('in a variant, %j', (keys, wanted, unwanted) => {
  const names = offers(variant(keys));
  expect(names).toEqual(expect.arrayContaining(wanted));
  expect(names.filter((name) => unwanted.includes(name))).toEqual([]);
});

test("a case's input takes strides and an offset, which are expressions", () => {
  const input = (keys: string) => offers(contract('name: small,', `inputs: { x: { ${keys} } },`));
  expect(input('‸')).toEqual(expect.arrayContaining(['strides', 'offset']));
  expect(input('strides: [1, ‸]')).toContain('rows');
  expect(input('offset: ‸')).toContain('cols');
});

test('a called kernel and an included file can be gone to', () => {
  expect(definition(variant('steps: [{ kernel: re‸lu }]'))).toBe('relu.fkc.md relu');
  expect(definition(variant('include: [k.w‸gsl]'))).toMatch(/^k\.wgsl /);
});
