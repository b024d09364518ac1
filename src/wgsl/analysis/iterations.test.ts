import { expect, it } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { compute } from '../../runtime/formula.ts';
import { parse } from '../syntax/parser.ts';
import { iterationBoundOf } from './iterations.ts';

const BEFORE = `
  struct Sizes { scale: f32, count: u32, signed: i32 }
  @group(0) @binding(0) var<uniform> sizes: Sizes;
  @group(0) @binding(1) var<storage> data: array<u32>;
  const N = 3;
  fn thrice() -> u32 { for (var k = 0; k < N; k++) {} return 1; }
  fn reset(p: ptr<function, u32>) -> bool { *p = 0; return true; }`;

it.each([
  ['for (var i = 0u; i < 10; i++) {}', 10],
  ['for (var i = -2; i <= 2; i++) {}', 5],
  ['for (var i = data[0]; i < 100; i += 8) {}', 13],
  ['let n = sizes.count; for (var i = 0u; data[i] > 0 && (i < n); i++) { if (i == 2) { continue; } }', 20],
  ['for (var i = 0; i < sizes.signed; i++) {}', 0],
  ['for (var i = 0u; i < 4; i++) { _ = thrice(); } _ = thrice();', 4 * (3 + 1) + 3 + 3],
  ['for (var i = 0u; i < 4; i++) { i = 0; }', null],
  ['for (var i = 0u; i < 4; i++) { let p = &i; *p = 0; }', null],
  ['for (var i = 0u; reset(&i) && i < 4; i++) {}', null],
  ['for (var i = 0u; i < 4 || true; i++) {}', null],
  ['for (var i = 0u; i < data[0]; i++) {}', null],
  ['var n = 4u; for (var i = 0u; i < n; i++) { n++; }', null],
  ['for (var i = i32(data[0]); i < 4; i++) {}', null],
  ['for (var i = 0u; i < 4; i += 0) {}', null],
  ['for (var i = 0u; i < 4294967295; i += 2147483648) {}', null],
  ['for (var i = 0.0; i < 4; i += 1) {}', null],
  ['for (var i = 0u; i < 4; i++) { while (true) {} }', null],
])('bounds %s', (body, expected) => {
  const module = unwrap(parse(`${BEFORE} fn main() { ${body} }`, 'k.wgsl'));
  const bound = iterationBoundOf(module, module.declarations.at(-1), (_, offset) => `at ${offset}`);
  const values = new Map(Object.entries({ 'at 4': 20, 'at 8': -5 }));
  expect(bound && compute(bound, values)).toBe(expected);
});
