import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { main, outcome } from '../../engine/testing.ts';
import { device, runBare } from '../../gpu/testing.ts';
import { parse } from '../syntax/parser.ts';
import { print } from '../syntax/printer.ts';
import { foldBuiltins } from './naga.ts';

test.each([
  'bitcast<f32>(0xff7fffffu)',
  'bitcast<f32>(1u)',
  'bitcast<i32>(0x80000000u)',
  'bitcast<vec2f>(vec2(0x3dcccccdu, 0x00800000u)).x',
  'mix(0.1, 0.7, 0.25)',
  '-mix(-1f, -3f, 0.5)',
  'smoothstep(0, 4, 1)',
  'ldexp(1.5, 3)',
  'frexp(12.0).exp',
  'modf(-2.5).fract',
  'determinant(mat2x2(1, 2, 3, 4))',
  'transpose(mat2x3f(1, 2, 3, 4, 5, 6))[2].x',
  'reflect(vec2f(1, -1), vec2f(0, 1)).y',
  'quantizeToF16(0.5f)',
  'extractBits(-256, 4, 8)',
  'insertBits(0u, 5u, 3, 4)',
  'pack2x16float(vec2f(1, -2))',
  'unpack4xI8(0xff80u).y',
])('%s keeps its bits', async (expression) => {
  const code = `@group(0) @binding(0) var<storage, read_write> out: array<u32>; const K = ${expression};
    @compute @workgroup_size(1) fn main() { let k = K; out[0] = bitcast<u32>(k); }`;
  const folded = print(foldBuiltins(unwrap(parse(code, '')))).text;
  expect(/const K = .*/.exec(folded)[0]).not.toContain(/\w+/.exec(expression)[0]);
  expect(await runBare(folded, [new Uint32Array(1)])).toEqual(await runBare(code, [new Uint32Array(1)]));
});

test('a negative zero is left to the compiler', () => {
  const module = unwrap(parse('const SIGN = bitcast<vec2f>(vec2(1u, 0x80000000u));', ''));
  expect(foldBuiltins(module)).toBe(module);
});

test.each([
  'const K = smoothstep(1, 1, 0.5);',
  'const K = bitcast<f32>(1u, 2u);',
  'const K = extractBits(1u, 30, 8);',
  'fn f(i: u32) -> u32 { loop { if i > 0 { break; } return 1; } }',
])('%s is still an error', async (top) => {
  expect((await outcome({ wgsl: `${top}\n${main('out[0] = 0;')}` })).said).toMatch(/^error\ncompile k.wgsl:1 /);
});

test('the added `return` brings no warning', async () => {
  const closed = readFileSync(new URL('__snapshots__/close.after.wgsl', import.meta.url), 'utf8');
  const code = closed.replace(/fn dead_code[^]*?\n\}/, '');
  expect((await device.createShaderModule({ code }).getCompilationInfo()).messages).toHaveLength(0);
});
