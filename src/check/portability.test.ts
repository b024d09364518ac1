import { describe, expect, it } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { engineOn, gpuWith, main, outcome, project } from '../engine/testing.ts';
import { problemsOf } from '../verify/select.ts';
import { portabilityOf } from './portability.ts';

/** `before` is on line 1, and `body` starts on line 4. */
function warningsOf(body, before = '', more = {}) {
  const [problem] = problemsOf(project({ wgsl: `${before}\n${main(body)}`, ...more }), {});
  const { plan } = unwrap(problem.plan(problem.variants[0]));
  return [...portabilityOf(plan, 'case').values()].map(({ line, message }) => `${line}: ${message}`);
}

describe('a language extension', () => {
  const extensionsOf = (...parts) =>
    warningsOf(...parts).flatMap((text) => /^(\d+).* extension `(\w+)`/.exec(text)?.slice(1).join(' ') ?? []);
  const TAKES = 'fn f(p: ptr<function, f32>) {}';
  const BOUND = { variant: { bind: { u: [1, 2, 3, 4] } } };

  it.each([
    ['1 unrestricted_pointer_parameters', 'f(&x);', 'fn f(p: ptr<storage, array<f32>>) {}'],
    [
      '1 unrestricted_pointer_parameters',
      'f(&w);',
      'var<workgroup> w: u32; alias P = ptr<workgroup, u32>; fn f(p: P) {}',
    ],
    ['5 unrestricted_pointer_parameters', 'var a: array<f32, 2>; let p = &a[1];\nf(p);', TAKES],
    ['4 pointer_composite_access', 'let p = &x; out[0] = p[0];'],
    ['4 swizzle_assignment', 'var v: vec4f; v.zx += vec2f(1);'],
    ['4 packed_4x8_integer_dot_product', '_ = dot4U8Packed(lane, lane);'],
    ['4 subgroup_uniformity', 'if (subgroupAny(x[0] > 0)) { _ = subgroupAdd(1); }', 'enable subgroups;'],
    ['1 uniform_buffer_standard_layout', 'out[0] = u[0];', 'var<uniform> u: array<f32, 4>;', BOUND],
    ['1 linear_indexing', '', 'requires linear_indexing;'],
    ['4 pointer_composite_access', 'let p = &x; out[0] = p[0];', 'requires pointer_composite_access;'],
  ])('is found: %s in `%s`', (expected, ...parts) => expect(extensionsOf(...parts)).toEqual([expected]));

  it.each([
    ['var a: f32; f(&a); let p = &x; out[0] = (*p)[0];', TAKES],
    ['atomicAdd(&n[lane], 1u); _ = arrayLength(&x);', 'var<workgroup> n: array<atomic<u32>, 4>;'],
    ['var s: S; s.xy = 1; var v: vec4f; v.x = v.zw.y;', 'struct S { xy: f32 }'],
    ['let buffer = 1; let immediate = buffer; _ = pack4xU8(immediate);', 'fn pack4xU8(n: i32) -> i32 { return n; }'],
    ['out[0] = u[0].x;', 'var<uniform> u: array<vec4f, 1>;', BOUND],
    ['out_store(id.x, x_load(id.x));'],
    ['_ = subgroupAdd(1);', 'enable subgroups;'],
  ])('is not found in `%s`', (...parts) => expect(extensionsOf(...parts)).toEqual([]));

  it('keeps a variant off an adapter that lacks it, unless its compiler may accept the use', async () => {
    const bare = engineOn({ gpu: { ...gpuWith({}), wgslLanguageFeatures: new Set() } });
    const store = 'if (id.x < len) { out[id.x] = 2 * x[id.x]; }';
    const swizzle = await outcome({ wgsl: main(`var v: vec4f; v.xy = vec2f(); ${store}`) }, bare);
    const part = await outcome({ wgsl: TAKES + main(`var a: array<f32, 2>; f(&a[1]); ${store}`) }, bare);
    bare.dispose();
    expect([swizzle.simulated, part.verdict, !!part.simulated]).toEqual([true, 'pass', false]);
  });
});

describe('a NaN test', () => {
  const HELPERS =
    'var<private> seed: f32; fn next() -> f32 { seed += 1; return seed; } fn id2(v: f32) -> f32 { return v; }';
  const warned = (test) =>
    warningsOf(`let v = x[lane]; let w = v; let d = v - v; var m = v; let old = m; m += 1;\n_ = ${test};`, HELPERS);

  it.each([
    'v != v',
    '!(x[lane] == (x[lane]))',
    'any(vec2(v) != vec2(v))',
    'v >= v',
    'v != w',
    'id2(v) != id2(v)',
    'v - v != 0',
    'd == 0.0',
    '0 == v * 0.0',
    '!(v < 0 || v >= 0)',
    'v < 0.0 || v > 0.0 || v == 0.0',
    '!(v <= 1) && !(v > 1)',
    'lane > 0 && v != v',
  ])('is found in `%s`', (test) => expect(warned(test)).toEqual([expect.stringMatching(/^5: .*NaN/)]));

  it.each([
    'lane != lane',
    'v != x[0]',
    'old != m',
    'next() != next()',
    'v < 0 || v > 0',
    'v < 0 || v >= 1',
    '!(v > 0)',
    'v * 0.5 == 0',
    '(bitcast<u32>(v) & 0x7fffffffu) > 0x7f800000u',
  ])('is not found in `%s`', (test) => expect(warned(test)).toEqual([]));

  it('is found once in unrolled code, and only where it was written', () => {
    const pairs = (test) =>
      `@unroll for (var i = 0; i < 2; i++) { @unroll for (var j = 0; j < 2; j++) { _ = ${test}; } }`;
    expect(warningsOf(pairs('x[i] == x[j]'))).toEqual([]);
    expect(warningsOf(pairs('x[i] == x[i]'))).toHaveLength(1);
  });
});
