import { expect, test } from 'vitest';
import { cellNamed } from '../threads/cell-name.ts';
import { debugThreads } from '../threads/debug.ts';
import { context, engine, main, outcome, project } from './testing.ts';

const PARTICLE = 'struct P { pos: vec3f, age: u32, vel: vec3f }';
const each = (body) => main(`let i = id.x; if (i >= len) { return; }\n${body}`);
const STEP = 'next[i] = P(ps[i].pos + ps[i].vel, ps[i].age + 1, ps[i].vel);';
const STEPPED = `it.next.pos.set(it.ps.pos.map((v, i) => v + it.ps.vel[i]));
  it.next.age.set(it.ps.age.map((v) => v + 1)); it.next.vel.set(it.ps.vel)`;

function particles({ struct = PARTICLE, body = STEP, input = {}, output = {}, ...rest } = {}) {
  return {
    accept: { inputs: [{ name: 'ps', element: 'P', shape: ['len'], ...input }] },
    return: { outputs: [{ name: 'next', shape_rule: 'same_as(ps)', ...output }] },
    wgsl: `${struct}\n${each(body)}`,
    js: STEPPED,
    ...rest,
  };
}
const said = async (options) => (await outcome(particles(options))).said;
const withData = (ps, outputs) => ({ cases: [{ dims: { len: 2 }, inputs: { ps }, outputs }] });

test('each kind of member reaches the reference densely, wherever it lies', async () => {
  const struct = `struct Inner { @align(16) id: i32, @size(20) w: array<vec2f, 2> }
    const TWO = 2; struct P { flag: u32, m: mat2x3f, inner: array<Inner, TWO>, row: array<f32, len> }`;
  const members = {
    flag: { values: [7, 8] },
    m: { iota: 0 },
    inner: { members: { id: { iota: -2 } } },
    'inner.w': { iota: 100 },
    row: { iota: 50 },
  };
  const result = await said({
    struct,
    body: 'let p = ps[i]; next[i] = f32(p.flag) + p.m[1].z + f32(p.inner[1].id) + p.inner[1].w[0].y + p.row[1];',
    output: { dtype_rule: 'fixed(F32)' },
    js: `const { flag, m, inner, row } = it.ps;
      for (const i of [0, 1]) it.next[i] = flag[i] + m[6 * i + 5] + inner.id[2 * i + 1] + inner.w[8 * i + 5] + row[2 * i + 1];
      if (it.next.join() !== '167,186') throw new Error(it.next.join())`,
    ...withData({ members }),
  });
  expect(result).toBe('pass');
});

test('a mismatch names its member, at the store to that member', async () => {
  const body = 'next[i].pos = ps[i].pos - ps[i].vel;\nnext[i].age = ps[i].age + 1;\nnext[i].vel = ps[i].vel;';
  expect(await said({ body })).toMatch(/^fail\nmismatch k.wgsl:5 30 of 30 elements of `next.pos`[^\n]*$/);
  const { cell } = await debugThreads(context, project(particles({ body })), {
    selection: {},
    aim: { kind: 'cell', cell: 'next[3].vel.z' },
  });
  expect(cell).toMatchObject({ name: 'next.vel[3, 2]', wrong: false, store: { thread: 3, span: { line: 7 } } });
});

test('f16 members lie two to a word, and each has its own tolerance and store', async () => {
  const options = (scale) => ({
    struct: 'struct P { d: f16, qs: array<f16, 3>, sum: f32 }',
    body: `next[i].d = ps[i].d / 3;\nnext[i].qs = ps[i].qs;\nnext[i].sum = ps[i].sum * ${scale};`,
    js: 'it.next.d.set(it.ps.d.map((v) => v / 3)); it.next.qs.set(it.ps.qs); it.next.sum.set(it.ps.sum)',
  });
  expect(await said(options(1))).toBe('pass');
  expect(await said(options(1.002))).toMatch(/^fail\nmismatch k.wgsl:7 .*`next.sum`/);
});

test('in place, members that stay need no writing, and an input must not change', async () => {
  const aging = { js: 'it.next.age.forEach((v, i) => (it.next.age[i] = v + 1))', output: { aliasing: 'in_place(ps)' } };
  expect(await said({ ...aging, body: 'ps[i].age++;' })).toBe('pass');
  expect(await said({ ...aging, body: 'ps[i].age++; ps[i].vel.y = 0;' })).toMatch(/^fail\nmismatch .*`next.vel`/);
  const struct = `${PARTICLE} @group(0) @binding(0) var<storage, read_write> ps: array<P>;`;
  expect(await said({ struct, body: `${STEP} ps[i].age++;` })).toMatch(
    /^fail\ninput-changed .*`ps.age`.*in_place\(ps\)/,
  );
});

test('padding spoils a kernel that reads it, and a member that is named so need not be written', async () => {
  const asVectors = `${PARTICLE} @group(0) @binding(0) var<storage> ps: array<vec4f>;`;
  const summing = (lanes) => ({
    struct: asVectors,
    body: `next[i] = dot(ps[2 * i + 1].${lanes}, vec${lanes.length}f(1));`,
    output: { dtype_rule: 'fixed(F32)' },
    js: 'it.ps.vel.forEach((v, i) => (it.next[Math.floor(i / 3)] += v))',
  });
  expect(await said(summing('xyz'))).toBe('pass');
  expect(await said(summing('xyzw'))).toMatch(/^fail\nmismatch/);
  const padded = {
    struct: 'struct P { pos: vec3f, age: u32, vel: vec3f, _pad: u32 }',
    body: 'next[i].pos = ps[i].pos + ps[i].vel; next[i].age = ps[i].age + 1; next[i].vel = ps[i].vel;',
  };
  expect(await said(padded)).toBe('pass');
  expect(await said({ ...padded, js: `${STEPPED}; it.next._pad.fill(1)` })).toMatch(/^fail\nunwritten .*`next._pad`/);
});

test('variants may lay one struct out differently, but not change its members', async () => {
  const body = each('next[i].pos = ps[i].pos + ps[i].vel; next[i].age = ps[i].age + 1; next[i].vel = ps[i].vel;');
  const wgsl = {
    usual: PARTICLE + body,
    reordered: `struct P { age: u32, pad0: f32, vel: vec3f, @size(32) pos: vec3f } ${body}`,
    other: `struct P { pos: vec3f, age: f32, vel: vec3f } ${body}`,
  };
  const { results } = await engine.run(project(particles({ wgsl })), { timing: false });
  expect(results).toMatchObject([{ verdict: 'pass' }, { verdict: 'pass', findings: [] }, { verdict: 'error' }]);
  expect(results[2].findings[0].message).toContain('lacks `age` (U32) and adds `age` (F32)');
});

test('structs may lie in a runtime array inside another struct, whose other members count too', async () => {
  const wrapped = `${PARTICLE} struct All { items: array<P> }
    @group(0) @binding(0) var<storage> a: All; @group(0) @binding(1) var<storage, read_write> b: All;`;
  const body = STEP.replaceAll('ps[', 'a.items[').replace('next[', 'b.items[');
  expect(await said({ struct: wrapped, body })).toBe('pass');

  const list = (count) => ({
    struct: `${PARTICLE} struct List { count: atomic<u32>, items: array<P> }`,
    body: `next.items[i] = ps[i]; atomicAdd(&next.count, ${count});`,
    output: { element: 'List', aliasing: 'accumulate(next)' },
    js: 'for (const key in it.ps) it.next.items[key].set(it.ps[key]); it.next.count[0] = len * len',
  });
  expect(await said(list('arrayLength(&next.items)'))).toBe('pass');
  expect(await said(list('1u'))).toMatch(/^fail\nmismatch .*next.count: got 10, expected 100/);
});

test('one struct is an operand of no axes', async () => {
  const stats = {
    struct: `${PARTICLE} struct Stats { oldest: atomic<u32>, never: u32, bins: array<atomic<i32>, 2> }`,
    body: 'atomicMax(&next.oldest, ps[i].age); atomicAdd(&next.bins[ps[i].age % 2], 1);',
    return: { outputs: [{ name: 'next', element: 'Stats', shape: [], aliasing: 'accumulate(next)' }] },
    variant: { threads: ['len'] },
    js: 'it.next.oldest[0] = Math.max(...it.ps.age); for (const age of it.ps.age) it.next.bins[age % 2]++',
  };
  expect(await said(stats)).toBe('pass');
});

test('structs pass through a dense copy, scratch, swaps and calls', async () => {
  const steps = [
    { entry_point: 'copy.wgsl', bind: { src: 'ps', dst: 'kept' } },
    { entry_point: 'copy.wgsl', bind: { src: 'kept', dst: 'spare' }, repeat: 3, swap: ['kept', 'spare'] },
    { kernel: 'inner', bind: { ps: 'kept' } },
  ];
  const callee = (struct) => ({
    'copy.wgsl': PARTICLE + each('dst[i] = src[i];'),
    'inner.wgsl': struct + each(STEP),
    'inner.fkc.md': project(
      particles({ kernel: 'inner', variants: [{ variant: 'v', entry_point: 'inner.wgsl' }] }),
    ).get('contract.fkc.md'),
  });
  const scratch = [
    { name: 'kept', element: 'P', shape: ['len'] },
    { name: 'spare', shape: ['len'] },
  ];
  const cases = [{ dims: { len: 5 }, inputs: { ps: { strides: [-2] } } }];
  const options = { variants: [{ variant: 'outer', scratch, steps }], cases };
  expect(await said({ ...options, files: callee(PARTICLE) })).toBe('pass');
  const wider = PARTICLE.replace('age', '@size(20) age');
  expect(await said({ ...options, files: callee(wider) })).toMatch(/^error\nbinding .*members or layout differ/);
});

test('check draws each member from its own range, and shrinks to a case that a contract can hold', async () => {
  const input = { members: { age: { range: [0, 1000] }, vel: { range: [0, 1] } } };
  const body = STEP.replace('ps[i].age + 1', 'min(ps[i].age + 1, 999)');
  const cases = [{ dims: { len: 4 }, inputs: { ps: { members: { age: { iota: 0 } } } } }];
  const { results } = await engine.check(project(particles({ input, body, cases })), { timing: false });
  expect(results[0].verdict).toBe('pass');
  expect(results.find(({ verdict }) => verdict === 'fail').findings[0].message).toContain('got 999, expected 1000');
});

test.each([
  [{ input: { element: 'Q' } }, /declares no struct `Q`/],
  [{ input: { members: { vell: { range: [0, 1] } } } }, /has no member `vell`. Did you mean `vel`/],
  [{ input: { range: [0, 1] } }, /`ps.age`, which is U32, `\[0, 1\]` holds only 0/],
  [withData({ members: { mass: { constant: 1 } } }), /has no member `mass`/],
  [withData({ values: [1, 2] }), /each member takes its own `values`/],
  [withData({ members: { pos: { values: [1, 2] } } }), /`ps.pos` has shape \[2, 3\]/],
  [withData({}, { next: { members: { age: { values: [-1, 0] } } } }), /`next.age` is U32, which cannot hold -1/],
  [{ struct: 'struct P { alive: bool }' }, /k.wgsl:1 `alive` has a type that a buffer's element cannot have/],
  [{ struct: 'alias P = vec4f;' }, /`P` is not a struct/],
  [{ body: 'let p = ps_load(i);' }, /`ps` holds `P`/],
  [{ js: 'it.next.pos = it.ps.pos' }, /replaced `next.pos`/],
  [{ js: 'it.next.pos.fill(1); it.next.age.fill(1)' }, /writes `next.vel` on no written case/],
  [{ input: { dtypes: ['F32'] } }, /`dtypes` does not go with `element`/],
])('mistake %# is named', async (options, message) => {
  expect(await said(options).catch(String)).toMatch(message);
});

test.each([
  ['next[2].pos.y', 'next.pos', 7],
  ['next[2].pos[1]', 'next.pos', 7],
  ['next.pos[2, 1]', 'next.pos', 7],
  ['next.pos[7]', 'next.pos', 7],
  ['next[2]', 'next.pos', 6],
  ['next[2].x', 'next.x', 2],
])('%s names a cell', (written, output, index) => {
  const outputs = [
    { name: 'next.pos', shape: [4, 3] },
    { name: 'next.x', shape: [4] },
  ];
  expect(cellNamed(written, outputs, 'one')).toEqual({ output, index });
});
