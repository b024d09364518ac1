import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { capture } from '../base/outcome.ts';
import { addCase } from '../contract/edit/add-case.ts';
import { inputRecipes } from '../plan/data.ts';
import { planVariant } from '../plan/planner.ts';
import { elementsOf } from '../plan/workload.ts';
import { problemsOf } from '../verify/select.ts';
import { samplesOf } from './generate.ts';
import { make } from './sample.ts';

const ANY_LAYOUT = Object.fromEntries(
  ['contiguous', 'strided', 'broadcast_stride0', 'start_offset', 'reverse_strides'].map((flag) => [flag, 'accepted']),
);
const QUICK = { elements: 0, quick: true };
const FULL = { elements: 2 ** 23 };
const dataOf = (workload, project) => [...inputRecipes(workload, project).get('x').make()];

function generate({ dims = { len: 64 }, x = {}, data, size = 16, seed = 1, reach = QUICK, ...rest }) {
  const contract = {
    kernel: 'k',
    accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: Object.keys(dims), ...x }] },
    return: { outputs: [{ name: 'out', shape_rule: 'same_as(x)' }] },
    cases: [{ dims, inputs: data && { x: data } }],
    entry_point: 'k.wgsl',
    ...rest,
  };
  const project = new Map([
    ['c.fkc.md', `\`\`\`fkc\n${stringify(contract)}\`\`\`\n`],
    ['k.wgsl', `@compute @workgroup_size(${size}) fn main() { out[0] = x[0]; }`],
  ]);
  const problems = problemsOf(project, {});
  const [variant] = problems[0].variants;
  const source = { project, variant, written: problems.map(({ workload }) => workload.value), seed };
  const planFor = (workload, config) => capture(() => planVariant(project, workload, variant, config));
  return [...samplesOf(source, planFor, {}, reach)].map((sample) => {
    const made = make(sample, source);
    return { ...sample, ...made, ...made.written.dims, project, x: () => dataOf(made.workload, project) };
  });
}

const lengths = (options) => [...new Set(generate(options).map(({ len }) => len))];

test('shapes have 1, 2, both sides of a workgroup, one under a power of two and a long prime, and 0 only where a case has it', () => {
  expect(lengths({})).toEqual([1, 2, 17, 15, 16, 2047, 257]);
  expect(lengths({ dims: { len: [64, 0] } })).toContain(0);
  expect(lengths({ threads: ['len / 4'] })).toEqual(expect.arrayContaining([63, 65, 96, 15, 17]));
});

test.each([
  ['len % 32 == 0', (len) => len % 32 === 0],
  ['len == pow(2, floor(log2(len)))', (len) => Number.isInteger(Math.log2(len))],
  ['len >= 50 && len <= 70', (len) => len >= 50 && len <= 70],
  ['x.dim[0] % 4 == 0', (len) => len % 4 === 0],
])('shapes meet %s', (condition, meets) => {
  const found = lengths({ where: [condition] });
  expect(found.length).toBeGreaterThan(1);
  expect(found.filter((len) => !meets(len))).toEqual([]);
});

test('a size beside a workgroup stays beside it where `where` moves it', () => {
  expect(lengths({ where: ['len % 4 == 0'] })).toEqual([4, 20, 12, 16, 2044, 260]);
});

test('dims may be fixed, tied to each other, or bound to be large', () => {
  const dims = { total: 12, rows: 3, cols: 4, depth: 3 };
  const tied = generate({
    dims,
    x: { shape: ['total', 'rows + cols', 'depth'] },
    where: ['total == rows * cols', 'depth == 3'],
  });
  expect(tied.filter(({ total, rows, cols, depth }) => total !== rows * cols || depth !== 3)).toEqual([]);
  expect(new Set(tied.map(({ total }) => total)).size).toBeGreaterThan(3);
  expect(lengths({ dims: { len: 100_000 }, where: ['len > 70000'] })).toContain(70_001);
  expect(
    lengths({ x: { shape: ['len / 3 - 1'] }, dims: { len: 9 } }).filter((len) => len % 3 !== 0 || len < 6),
  ).toEqual([]);
});

test('cases stay small, and each dim passes a workgroup in one of them', () => {
  const dims = { a: 2, b: 2, c: 2, d: 2 };
  const cases = generate({ dims, size: 256 });
  expect(Math.max(...cases.map(({ workload }) => elementsOf(workload)))).toBeLessThanOrEqual(2 ** 15);
  for (const dim of Object.keys(dims)) expect(cases.some((one) => one[dim] > 256 && one[dim] % 256 !== 0)).toBe(true);
  const powers = generate({ dims: { depth: 3 }, x: { shape: ['pow(2, depth)'] } });
  expect(Math.max(...powers.map(({ depth }) => depth))).toBeLessThanOrEqual(17);
});

test('every tune value is tried, on dims that meet `where` with it', () => {
  const tune = { A: [4, 8, 16, 32], B: [1, 2, 3] };
  const cases = generate({
    size: 'A',
    entry_point: undefined,
    variants: [{ variant: 'v', entry_point: 'k.wgsl', tune, where: ['len % A == 0'] }],
  });
  for (const [name, values] of Object.entries(tune))
    expect(new Set(cases.map(({ config }) => config[name]))).toEqual(new Set(values));
  expect(cases.filter(({ len, config }) => len % config.A !== 0)).toEqual([]);
});

test('tune values with large tiles get a shape with more than a vector along every dim', () => {
  const variants = [
    {
      variant: 'v',
      entry_point: 'k.wgsl',
      tune: { TILE: [64, 128] },
      workgroups: ['a / TILE', 'b / TILE', 'c / TILE'],
    },
  ];
  const cases = generate({ dims: { a: 8, b: 8, c: 8 }, entry_point: undefined, variants });
  expect(cases.some(({ a, b, c, config }) => config.TILE === 128 && Math.min(a, b, c) > 4)).toBe(true);
  const further = cases.filter(({ config }) => config.TILE === 128);
  expect(further.some(({ a, b, c }) => Math.min(a, b, c) > 4 && Math.max(a, b, c) > 64)).toBe(true);
});

test('a size under a tune value stays under it where `where` moves it', () => {
  const variants = [{ variant: 'v', entry_point: 'k.wgsl', tune: { STRIP: [64] } }];
  const found = lengths({ where: ['len % 4 == 0'], entry_point: undefined, variants });
  expect(found).toEqual(expect.arrayContaining([60, 68]));
});

test('long rows are tried orthogonal to each other', () => {
  const cases = generate({ dims: { rows: 4, cols: 8 }, x: { range: [-3, 3] }, where: ['cols <= 64'] });
  const { x, rows } = cases.find(({ pattern, cols }) => pattern === 'walsh' && cols === 64);
  const values = x();
  const dot = (a, b) => values.slice(64 * a, 64 * a + 64).reduce((sum, one, i) => sum + one * values[64 * b + i], 0);
  for (let row = 0; row < rows; row++) expect(dot(1, row)).toBeCloseTo(row === 1 ? 64 * 9 : 0, 2);
});

test('a size is tried past a fixed launch, and past a long list the last tune values', () => {
  expect(lengths({ workgroups: [100] }).at(-1)).toBe(1601);
  const tune = { A: Array.from({ length: 20 }, (_, i) => i + 1), B: [1, 2, 3] };
  const cases = generate({ entry_point: undefined, variants: [{ variant: 'v', entry_point: 'k.wgsl', tune }] });
  expect(cases.map(({ config }) => config)).toContainEqual({ A: 20, B: 3 });
});

test('layouts are those that the flags accept or require', () => {
  const layouts = (layout) =>
    generate({ dims: { rows: 2, cols: 2 }, x: { layout } }).map(({ workload }) => workload.inputs[0].layout);
  const kinds = (layout) => {
    const all = layouts(layout);
    return [(s) => s[1] > 1, (s) => s.includes(0), (s) => s[0] < 0].map((is) => all.some(({ strides }) => is(strides)));
  };
  expect(kinds(ANY_LAYOUT)).toEqual([true, true, true]);
  expect(kinds({ strided: 'accepted' })).toEqual([true, false, false]);
  expect(kinds({ contiguous: 'required' })).toEqual([false, false, false]);
  expect(layouts({ contiguous: 'required', start_offset: 'accepted' }).some(({ offset }) => offset > 0)).toBe(true);
  const broadcast = layouts({ contiguous: 'accepted', broadcast_stride0: 'required', broadcast_axes: [0] });
  expect(new Set(broadcast.map(({ strides }) => strides[0]))).toEqual(new Set([0]));
});

test('values keep to any `range`, and reach its ends', () => {
  const end = fc.integer({ min: -9000, max: 9000 }).map((tenths) => tenths / 10);
  fc.assert(
    fc.property(fc.constantFrom('F32', 'F16', 'I32'), end, end, (dtype, a, b) => {
      const [lo, hi] = [Math.min(a, b), Math.max(a, b) + 2];
      const all = generate({ x: { dtypes: [dtype], range: [lo, hi] } }).flatMap(({ x }) => x());
      const [least, most] = [Math.min(...all), Math.max(...all)];
      expect([least >= lo, least < lo + 1, dtype === 'I32' ? most < hi : most <= hi, most >= hi - 1]).not.toContain(
        false,
      );
    }),
    { numRuns: 15, seed: 1 },
  );
});

test('without a range, values keep to the written ones, and an index stays below its dim', () => {
  const all = generate({ dims: { len: 3 }, data: { values: [2, 7, 5] } }).flatMap(({ x }) => x());
  expect([Math.min(...all), Math.max(...all)]).toEqual([2, 7]);
  for (const index of [
    { x: { dtypes: ['U32'], range: [0, 'len'] } },
    { x: { dtypes: ['U32'] }, data: { uniform: [0, 64] } },
  ])
    expect(generate(index).filter(({ x, len }) => Math.max(...x()) >= len)).toEqual([]);
});

test('each case has its own name, follows the seed, and means the same once it is in the contract', () => {
  const options = { dims: { rows: 2, cols: 2 }, x: { layout: ANY_LAYOUT, range: [-0.1, 0.3] }, size: 4, seed: 7 };
  const cases = generate(options);
  expect(new Set(cases.map(({ written }) => written.name)).size).toBe(cases.length);
  expect(generate(options).map(({ written }) => written)).toEqual(cases.map(({ written }) => written));
  expect(generate({ ...options, seed: 8 })[0].x()).not.toEqual(cases[0].x());
  for (const { project, written, workload, x } of cases) {
    const { file, text } = addCase(project, 'k', written).value;
    const added = problemsOf(new Map(project).set(file, text), {}).at(-1).workload.value;
    expect([dataOf(added, project), added.inputs[0].layout]).toEqual([x(), workload.inputs[0].layout]);
  }
});

const longest = (options, dim = 'len') => Math.max(...generate({ ...options, reach: FULL }).map((one) => one[dim]));

test.each([
  ['len <= 100000', 100_000],
  ['len > 4 && 70001 > len', 70_000],
  ['len % 16 == 0 && len <= 100010', 100_000],
  ['len == pow(2, floor(log2(len))) && len < 3000000', 2 ** 21],
  ['n * dtype_bytes <= 65536', 16_384],
  ['len <= 40', 40],
])('a size reaches the bound of %s', (condition, bound) => {
  expect(longest({ dims: { len: 16 }, where: [condition] })).toBe(bound);
});

test('bounds are reached together where that is cheap, and a bound past memory is approached', () => {
  const shapes = (where) =>
    generate({ dims: { rows: 2, cols: 2 }, where, reach: FULL }).map(({ rows, cols }) => `${rows} ${cols}`);
  expect(shapes(['rows <= 700', 'cols <= 900'])).toContain('700 900');
  expect(shapes(['rows <= 65535', 'cols <= 16384'])).toEqual(expect.arrayContaining(['65535 2', '2 16384']));
  expect(shapes(['rows * cols <= 5000'])).toEqual(expect.arrayContaining(['2500 2', '2 2500']));
  const far = longest({ where: ['len <= 4000000000'] });
  expect([far > 2 ** 18, far <= 2 ** 22]).toEqual([true, true]);
  expect(longest({ dims: { len: 100_000 }, where: ['len <= 100000'] })).toBe(2047);
});

test.each([
  [{ workgroups: ['min(len, 65535)', 'len / 65535'] }, 65_535],
  [{ workgroups: ['min(ceil(len / 64), 65535)'] }, 64 * 65_535],
  [{ workgroups: ['len / 64 / 1000'] }, 64_000],
  [{ threads: ['min(n, 50000)'] }, 50_000],
  [{ workgroups: [4096] }, 4096 * 16],
])('a size goes just past the launch %j', (launch, number) => {
  const past = longest(launch) - number;
  expect([past > 0, past < 16]).toEqual([true, true]);
});

test('where a thread takes several elements, a first launch has more workgroups than a second has threads', () => {
  const step = () => ({ entry_point: 'k.wgsl', workgroups: ['len / 1024'] });
  const longestOf = (...steps) => longest({ size: 64, entry_point: undefined, variants: [{ variant: 'v', steps }] });
  expect(longestOf(step(), step())).toBe(80 * 1024 + 1);
  expect(longestOf(step())).toBeLessThan(64 * 1024);
});

test('each dim is 4,099 under F16, as far as `where` allows', () => {
  const options = { dims: { rows: 2, cols: 4 }, x: { dtypes: ['F16'] } };
  expect([longest(options, 'rows'), longest(options, 'cols')]).toEqual([4099, 4099]);
  expect(longest({ ...options, where: ['cols % 4 == 0'] }, 'cols')).toBe(4100);
  expect(longest({ ...options, where: ['cols <= 1000'] }, 'cols')).toBe(1000);
  expect(longest({ dims: options.dims }, 'cols')).toBe(257);
});

test('values have halves and a band at each end of the `range`, however large a workgroup is', () => {
  for (const size of [1, 4, 256]) {
    const cases = generate({ dims: { rows: 2, cols: 2 }, x: { range: [-200, 800] }, size });
    const of = (name) => cases.find(({ pattern }) => pattern === name);
    expect([of('low-band'), of('high-band')].map(({ written }) => written.inputs.x.uniform)).toEqual([
      [-200, -190],
      [790, 800],
    ]);
    expect(of('halves').x()).toEqual(expect.arrayContaining([-1.5, -0.5, 0.5, 2.5]));
  }
});

test('only a non-finite value that is written fills whole rows, and such a case can be added', () => {
  const data = { values: [1, -Infinity, 2, 3] };
  const odd = generate({ dims: { rows: 2, cols: 2 }, data }).filter(({ x }) => !x().every(Number.isFinite));
  expect(odd).toHaveLength(1);
  const [{ x, cols, project, written }] = odd;
  expect(new Set(x().slice(0, cols))).toEqual(new Set([-Infinity]));
  expect(new Set(x().filter((value) => !Number.isFinite(value)))).toEqual(new Set([-Infinity]));
  const { file, text } = addCase(project, 'k', JSON.parse(JSON.stringify(written))).value;
  expect(dataOf(problemsOf(new Map(project).set(file, text), {}).at(-1).workload.value, project)).toEqual(x());
});

test('only an input with no `range` gets wide values', () => {
  const wide = (options) =>
    generate({ ...options, reach: FULL })
      .filter(({ pattern }) => pattern.startsWith('wide'))
      .map(({ written }) => written.inputs.x.uniform);
  expect(wide({})).toEqual([[-100, 100]]);
  expect(wide({ data: { uniform: [1, 3] } })).toEqual([
    [-300, 300],
    [-300, 0],
  ]);
  expect(wide({ x: { dtypes: ['U32'] } })).toEqual([[0, 10_000]]);
  expect(wide({ x: { dtypes: ['F16'] }, data: { uniform: [-5000, 1] } })).toEqual([[-65_504, 65_504]]);
  expect(wide({ x: { range: [-1, 1] } })).toEqual([]);
});

/** The values that `p` takes. */
function valuesOf(field, p, { shape = ['len'], ...rest } = {}) {
  const cases = generate({
    accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape }], op_params: { fields: { p: field } } },
    cases: [{ dims: { len: 64 }, params: { p } }],
    ...rest,
  });
  return [...new Set(cases.map(({ written }) => written.params.p))].sort((a, b) => a - b);
}

test('without a `range`, f32 and bool params vary near their values, and whole ones do not', () => {
  expect(valuesOf({ kind: 'f32' }, -2)).toEqual([-2.5, -2, -1.5]);
  expect(valuesOf({ kind: 'f32' }, 0.9)).toEqual([0.675, 0.9, 0.95]);
  expect(valuesOf({ kind: 'f32' }, 0)).toEqual([0, 0.25, 0.75]);
  expect(valuesOf({ kind: 'bool' }, true)).toEqual([0, 1]);
  expect(valuesOf({ kind: 'u32' }, 3)).toEqual([3]);
  expect(valuesOf({ kind: 'f32' }, 1, { where: ['p <= 1'] })).toEqual([0.75, 1]);
});

test('a param varies over its `range`, within `where`', () => {
  expect(valuesOf({ kind: 'i32', range: [-128, 128] }, 5)).toEqual([-128, -33, 0, 5, 127]);
  expect(valuesOf({ kind: 'f32', range: [0, 1] }, 0.5)).toEqual([0, 0.37, 0.5, 0.984375]);
  expect(valuesOf({ kind: 'u32', range: [0, 16] }, 3, { where: ['p % 2 == 1', 'p <= 11'] })).toEqual([1, 3, 5, 11]);
  expect(valuesOf({ kind: 'u32', range: [0, 'len'] }, 3)).toEqual([0, 3, 6, 16]);
  expect(valuesOf({ kind: 'u32', range: [1, 1e6] }, 3, { shape: ['len', 'p'] }).at(-1)).toBeGreaterThan(100);
});

test('a param reaches its bounds in `where`, with or without a `range`', () => {
  expect(valuesOf({ kind: 'u32' }, 3, { where: ['p >= 1 && 2 * p + 1 < 18'] })).toEqual([1, 3, 8]);
  expect(valuesOf({ kind: 'u32' }, 3, { where: ['p <= len'] })).toEqual([3, 17]);
  expect(valuesOf({ kind: 'u32' }, 4, { where: ['p % 2 == 0', 'p != 6'] })).toEqual([4]);
  expect(valuesOf({ kind: 'f32' }, 2, { where: ['p > 0', 'p <= 50'] })).toEqual([1.5, 2, 2.5, 50]);
  expect(valuesOf({ kind: 'f32', range: [-9, 9] }, 2, { where: ['p >= -3'] })[0]).toBe(-3);
});

test('a dim that no shape has reaches its bound too', () => {
  const options = { cases: [{ dims: { len: 8, steps: 3 } }], where: ['steps <= 40'] };
  expect(longest(options, 'steps')).toBe(40);
});

test.each([
  [0, 0.5],
  [0.9, 1],
  [-1, 0],
])('f32 params of %d and %d both vary, and keep their order', (lo, hi) => {
  const fields = { lo: { kind: 'f32' }, hi: { kind: 'f32' } };
  const all = generate({
    accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'] }], op_params: { fields } },
    cases: [{ dims: { len: 64 }, params: { lo, hi } }],
  }).map(({ written }) => written.params);
  expect(all.filter((one) => one.lo >= one.hi)).toEqual([]);
  expect([all.some((one) => one.lo !== lo), all.some((one) => one.hi !== hi)]).toEqual([true, true]);
});
