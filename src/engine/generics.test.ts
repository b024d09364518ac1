import { describe, expect, it } from 'vitest';
import { lowerProject } from './lower.ts';
import { main, outcome, project } from './testing.ts';

/** A kernel whose every thread leaves an i32 in `r`. */
const kernel = (declarations, body) =>
  `${declarations}\n${main(`var r = 0;\n${body}\nif (id.x < len) { out[id.x] = r; }`)}`;
const gives = (declarations, body, value, rest = {}) =>
  outcome({ wgsl: kernel(declarations, body), dtype: 'I32', js: `out.fill(${value})`, ...rest });
const lowered = (declarations, body) => lowerProject(project({ wgsl: kernel(declarations, body), dtype: 'I32' }));
const requests = (declarations, body) =>
  lowered(declarations, body).modules[0].requests.map(
    ({ site, kind, type, arrayIndices, familyType }) => `${site.line} ${kind} ${type} ${arrayIndices} ${familyType}`,
  );

const TILE = 'struct Tile<E, N> { v: array<E, N> }';
const LEVEL = 'struct Level<N> { v: array<i32, N> }';

describe('generic code gives', () => {
  it.each([
    [
      'one type for every spelling of its arguments',
      `${TILE} alias Four = vec4<i32>; alias Again = Four; const TWO = 2u;`,
      'var a: Tile<vec4i, 2>; a.v[1].x = 7; let b: Tile<Again, TWO> = a; let c: Tile<vec4<T>, (len / 5)> = b; r = c.v[1].x;',
      7,
    ],
    [
      'negative and bool arguments',
      'fn f<N, B>() -> i32 { @static if (B) { return 1 - N; } return -N; }',
      'r = f<-3, true>() * 10 + f<-2, false>();',
      42,
    ],
    ['a local constant as an argument', 'fn f<N>() -> i32 { return N; }', 'const k = len + 1; r = f<k * 2>();', 22],
    ['a parameter that a local hides', 'fn f<N>() -> i32 { let a = N; let N = 5; return a + N; }', 'r = f<1>();', 6],
    [
      'a type that a local hides',
      'struct pair { a: i32 } fn f<E>() -> i32 { let pair = 3; return E(pair).a; }',
      'r = f<pair>();',
      3,
    ],
    ['a pointer as an argument', 'fn bump<P>(p: P) { *p += 2; }', 'bump<ptr<function, i32>>(&r);', 2],
    [
      'a recursion 300 deep, with each call deep in an expression',
      `fn f<N>() -> i32 { @static if (N == 0) { return 0; } return 1 + ${'('.repeat(20)}f<N - 1>()${')'.repeat(20)}; }`,
      'while (r == 0) { r = f<300>(); }',
      300,
    ],
    [
      'nothing for a branch that is not taken',
      '',
      '@static if (len > 99) { r = nothing<1.5>(here); } else if (len == 10) { r = 1; } else { r = nor_here; }',
      1,
    ],
    [
      'nothing for what only such a branch names',
      `${LEVEL} alias None = Level<len / 99>; var<workgroup> w: array<i32, len / 99>; fn f() -> i32 { return None().v[0]; }`,
      '@static if (len > 99) { r = f() + w[0]; } else { r = 1; }',
      1,
    ],
    [
      'a run-time value where a dim, as an argument, breaks a constant',
      'fn f<N>() -> u32 { return N - 11; }',
      'r = 1; if (len > 10) { r = i32(f<len>()); }',
      1,
    ],
    ['a negated condition that stops early', '', '@static if !(len > 10 && 8 / (len - 10) > 1) { r = 1; }', 1],
    [
      'a run-time `else if`',
      '',
      '@static if (len > 99) { r = 9; } else if (id.x < 99) { r = 1; } else @static if (len < 0) { r = no; }',
      1,
    ],
    [
      'a condition that stops early',
      'fn f<N>() -> i32 { @static if (N > 0 && 8 / N > 1) { return 1; } return 2; }',
      'r = f<0>();',
      2,
    ],
    [
      'any step',
      '',
      '@unroll for (var i = 64u; i > 0; i >>= 2) { r += i32(i); } @unroll for (var i = 3; i >= -3; i = i - 3) { r += i; }',
      85,
    ],
    [
      'a counter that goes with any number',
      '',
      '@unroll for (var i = 0; i < 3; i++) { r += i32(id.y + i) + i32(2.0 * i) + (1 << i); }',
      16,
    ],
    [
      'a counter that wraps as an i32',
      '',
      '@unroll for (var i = 3; i < 4; i++) { const k = i * 65536; r = ((k * 32768) >> 31) + i32(u32(i - 4) >> 29); }',
      6,
    ],
    [
      'a family that is first met as a member',
      `${LEVEL} struct Tree<N> { at: array<Level<(N >> #0)>, 2> }`,
      'var t: Tree<2>; t.at[1].v[0] = 4; r = t.at[1].v[0];',
      4,
    ],
    [
      'a test in the caller',
      'fn at<I>() -> i32 { return array(1, 2)[I]; }',
      '@unroll for (var i = 0; i < 3; i++) { let before = i - 1; if (before >= 0) { r += at<i - 1>(); } }',
      3,
    ],
    ['every bit of a u32', '', 'var m = 0u; @unroll for (var i = 0; i < 32; i++) { m |= 1 << i; } r = i32(m);', -1],
    ['a float counter', '', '@unroll for (var t = 0.5; t < 2; t += 0.5) { r += i32(t * 2); }', 6],
    ['no rounds', '', 'r = 1; @unroll for (var i = 0; i < 0; i++) { r = nothing; }', 1],
    [
      'a static end to an open loop',
      '',
      '@unroll for (var i = 1; ; i++) { r += i; @static if (i == 4) { break; } }',
      10,
    ],
    [
      'an index that round 0 never reaches',
      '',
      'var v = array(1, 2, 3); @unroll for (var i = 0; i < 3; i++) { if (i > 0) { r += v[i - 1] * 6 / i; } }',
      12,
    ],
    [
      'a barrier after `break` and `continue`',
      '',
      '@unroll for (var i = 0; i < 5; i++) { if (i == 1) { continue; } workgroupBarrier(); if (i == 3) { break; } r += 1; } workgroupBarrier();',
      2,
    ],
    [
      'a family in a struct, an alias, workgroup memory and a constructor',
      `${LEVEL} alias Two = array<Level<#0 + 1>, 2>; struct Tree<D> { at: array<Level<#0 + 1>, D> } var<workgroup> w: Two;
       fn last(p: ptr<function, Tree<2>>) -> i32 { return (*p).at[1].v[1]; }`,
      'var t: Tree<2>; t.at = Two(Level<1>(array(1)), Level<2>(array(2, 3))); if (lane == 0) { w = t.at; } workgroupBarrier(); r = last(&t) + w[0].v[0];',
      4,
    ],
    [
      'a family of plain arrays, indexed at run time within',
      '',
      'var f: array<array<i32, #0 + 1>, 3>; f[2][id.x % 3] = 5; r = f[2][id.x % 3];',
      5,
    ],
  ])('%s', async (_, declarations, body, value) => {
    expect((await gives(declarations, body, value)).said).toBe('pass');
  });
});

describe('a mistake', () => {
  it.each([
    [TILE, 'var t: Tile;', /^compile k.wgsl:5 `Tile<E, N>` takes 2 arguments in `<>`, and gets 0/],
    ['fn f() {}', 'f<1>(); @unroll for (var i = 0; i < 1; i++) {}', /^compile k.wgsl:5 `f` is not generic/],
    [TILE, 'var t: Tile<f32, 1.5>;', /^compile k.wgsl:5 .* the float 1.5/],
    [TILE, 'var t: Tile<f32, Q>;', /^compile k.wgsl:5 .*`Q` is not declared/],
    [TILE, 'let k = 2; var t: Tile<f32, k>;', /^compile k.wgsl:5 .*`k` is known only at run time.*`const`/],
    [`${TILE} override O = 2;`, 'var t: Tile<f32, O>;', /^compile k.wgsl:5 .*`O` is known only at run time/],
    [
      'struct S<E> { v: E }',
      'var s: S<3>;',
      /^compile k.wgsl:1 A type is needed here, and `E` is 3.\nIn `S<3>`, used at k.wgsl:5/,
    ],
    [TILE, 'var t: Tile<f32, 2>; let u: Tile<f32, 3> = t;', /^compile k.wgsl:5 .*'Tile<f32, 3>'.*'Tile<f32, 2>'/],
    ['fn f<N: u32>() {}', '', /^compile k.wgsl:1 Generic parameters are bare names/],
    ['fn f<N>() {} fn f() {}', '', /^compile k.wgsl:1 `f` is declared already/],
    ['fn f<N>() { f<N / 2>(); }', 'f<2>();', /^compile k.wgsl:1 .*calls itself.*`@static if`/],
    ['fn f<N>(v: array<i32, N>) -> i32 { return v[N]; }', 'r = f<1>(array(1));', /^compile k.wgsl:1 .*out of bounds/],
    [
      '',
      'var v: array<i32, 2>; @unroll for (var i = 0; i <= 2; i++) { v[i] = 1; }',
      /^compile k.wgsl:5 .*out of bounds/,
    ],
    ['fn f<N, N>() {}', '', /^compile k.wgsl:1 There are two parameters/],
    [`${TILE} alias A = B; alias B = A;`, 'var t: Tile<A, 1>;', /^compile k.wgsl:1 The alias `.` is defined by itself/],
    [
      '',
      '@unroll for (var i = 0u; i < id.x; i++) {}',
      /^compile k.wgsl:5 The test of an unrolled loop must be a constant, but `id`/,
    ],
    ['', '@unroll for (var i = 0; i < 3; i++) { i++; }', /^compile k.wgsl:5 `i` is a constant in each iteration/],
    ['', '@unroll for (var i = 0; i < 3; r++) {}', /^compile k.wgsl:5 An unrolled loop steps its counter alone/],
    ['', '@unroll for (var i = 0; i < 3; i = 0.5) {}', /^compile k.wgsl:5 The step of this loop does not fit/],
    ['', '@unroll for (var i = 0u; i < 3; i = -1) {}', /^compile k.wgsl:5 The step of this loop does not fit/],
    ['', '@unroll while (r < 3) { r++; }', /^compile k.wgsl:5 `@unroll` .* only before a `for`/],
    ['', '@static if (len) {}', /^compile k.wgsl:5 .* must be a bool/],
    ['', 'r = #0;', /^compile k.wgsl:5 `#0` is an index of a family/],
    [LEVEL, 'var f: array<Level<#1>, 2>;', /^compile k.wgsl:5 This family has 1 dimension/],
    [LEVEL, 'var f: array<Level<#0 + 1>>;', /^compile k.wgsl:5 A family needs a length/],
    [LEVEL, 'var f: array<Level<#0 + 1>, 2>; r = f[2].v[0];', /^compile k.wgsl:5 .* no element 2/],
  ])('is told at its line: %s %s', async (declarations, body, said) => {
    expect((await gives(declarations, body, 0)).said.replace('error\n', '')).toMatch(said);
  });

  it('in a generic body lists the uses that led there', async () => {
    const declarations =
      'fn inner<N>() -> i32 { var v: array<i32, N>; return v[0]; }\nfn outer<N>() -> i32 { return inner<N - 1>(); }';
    const { findings } = await gives(declarations, '@unroll for (var i = 2; i > 0; i--) {\nr += outer<i>(); }', 0);
    expect(findings[0]).toMatchObject({ code: 'compile', line: 1 });
    expect(findings[0].message.split('\n').slice(1)).toEqual([
      'In `inner<0>`, used at k.wgsl:2.',
      'In `outer<1>`, used at k.wgsl:7.',
      'In the iteration where `i` is 1, unrolled at k.wgsl:6.',
    ]);
  });

  it.each([
    ['fn f<N>() { f<N + 1>(); }', 'f<0>();'],
    ['fn f<N>() { f<N * N>(); }', 'f<2>();'],
    ['fn f<N>() { f<2 * N>(); f<2 * N + 1>(); }', 'f<1>();'],
    ['struct S<N> { s: S<N + 1> }', 'var s: S<0>;'],
    ['struct P<A, B> { a: A, b: B } fn f<E>() { f<P<E, E>>(); }', 'f<i32>();'],
    ['fn f<E>() { f<array<E, 1>>(); }', 'f<i32>();'],
    ['fn f(l: Layout<1>) { f(layout_slice(l, 1)); }', 'f(x_layout);'],
    ['', '@unroll for (var i = 3u; i >= 0; i--) { r++; }'],
    ['', '@unroll for (var i = 0; i < 9999; i++) { @unroll for (var j = 0; j < 9999; j++) {} }'],
    ['struct C<A, B, D> { v: i32 }', 'var f: array<array<array<C<#0, #1, #2>, 999>, 999>, 999>;'],
  ])('that never ends is stopped: %s %s', (declarations, body) => {
    const { diagnostics } = lowered(declarations, body);
    expect(diagnostics).toMatchObject([{ code: 'specialization-limit', file: 'k.wgsl' }]);
    expect(diagnostics[0].message.length).toBeLessThan(2000);
  });
});

it('a launch of no threads passes, whatever its generics make of a dim of 0', async () => {
  const { verdict } = await gives('fn f<N>() { @static if (N != 1) { f<N - 1>(); } }', 'f<len>();', 1, { len: 0 });
  expect(verdict).toBe('pass');
});

it('loops that nest too deep to compile, through calls, are refused', () => {
  const nest = 'fn f<N>() { @static if (N > 0) { for (var k = 0; k < out[0]; k++) { f<N - 1>(); } } }';
  expect(lowered(nest, 'f<20>(); f<20>();').diagnostics).toEqual([]);
  expect(lowered(nest, 'f<21>();').diagnostics[0].message).toContain('nest 21 deep');
});

it('a long chain of layouts is refused, and overflows no stack', () => {
  const chain = Array.from({ length: 2000 }, (_, i) => `const l${i} = layout_slice(l${i + 1}, 1);`).join(' ');
  expect(lowered(`${chain} const l2000 = x_layout;`, '').diagnostics[0].message).toContain('too many');
});

describe('requests', () => {
  it('list each call of a generic function once for each of its specializations', () => {
    const declarations = 'fn times<K>(v: i32) -> i32 { return K * v; } fn same(v: i32) -> i32 { return v; }';
    const body = '@unroll for (var i = 0; i < 4; i++) { r += same(times<i % 2>(1)); }\nr += times<1>(2);';
    const [{ functionRequests, wgsl }] = lowered(declarations, body).modules;
    const first = functionRequests[0].site.line;
    expect(functionRequests.map((one) => `${one.site.line - first} ${one.function}`)).toEqual([
      '0 times<0>',
      '0 times<1>',
      '1 times<1>',
    ]);
    for (const { emitted } of functionRequests) expect(wgsl).toContain(`fn ${emitted}(`);
  });

  it('tell a result that depends on a counter from one that does not', () => {
    const declarations = 'struct C<K> { v: i32 }\nfn make<K, Other>() -> C<K> { return C<K>(Other); }';
    const body = '@unroll for (var i = 0; i < 2; i++) { const k = i + 5;\n_ = make<k, 0>();\n_ = make<9, i>(); }';
    expect(requests(declarations, body).filter((one) => !one.startsWith('2 '))).toEqual([
      '7 rolled-call-result C<5>  null',
      '8 plain C<9>  null',
      '7 rolled-call-result C<6>  null',
    ]);
  });

  it('keep a family as it is written, and put what is nested in it at the array', () => {
    expect(requests(`${LEVEL} struct Box<E> { n: i32 }`, 'var f: array<\nBox<Level<#0+1>>, 2>;')).toEqual([
      '5 array-element Box<Level<1>> 0 Box<Level<#0+1>>',
      '5 plain Level<1>  null',
      '5 array-element Box<Level<2>> 1 Box<Level<#0+1>>',
      '5 plain Level<2>  null',
    ]);
  });
});

it('emits each specialization once, under a name that nothing else has', () => {
  const declarations = `${TILE} struct Unused<N> { gone: i32 } alias Dead = Unused<1>; fn dead(d: Dead) {} const Tile_f32_2 = 1; fn first<E>(t: Tile<E, 2>) -> E { return t.v[0]; }`;
  const body = '@unroll for (var i = 0; i < 2; i++) { r += i32(first<f32>(Tile<f32, 1 + 1>())) + i; }';
  expect(lowered(declarations, body).modules[0].wgsl).toMatchInlineSnapshot(`
    "const len = 10;

    @group(0) @binding(0) var<storage, read_write> out: array<i32>;

    struct Tile_f32_2_2 {
      v: array<f32, 2>,
    }

    const Tile_f32_2 = 1;

    fn first_f32(t: Tile_f32_2_2) -> f32 {
      return t.v[0];
    }

    @compute @workgroup_size(4)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
      var r = 0;
      r += i32(first_f32(Tile_f32_2_2())) + 0;
      r += i32(first_f32(Tile_f32_2_2())) + 1;
      if (id.x < len) {
        out[id.x] = r;
      }
    }
    "
  `);
});
