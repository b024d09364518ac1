import { describe, expect, it } from 'vitest';
import { lowerProject } from './lower.ts';
import { DOUBLE, engine, main, outcome, project } from './testing.ts';
import { untrustedReason } from './trust.ts';

const each = (body) => main(`let i = id.x; if (i < len) { ${body} }`);
const FILES = {
  'load.wgsl': each('a[i] = x[i];'),
  'store.wgsl': each('out[i] = a[i];'),
  'next.wgsl': each('dst[i] = src[(i + 1) % len] + 1;'),
  'bump.wgsl': each('a[i] += 1;'),
  'double.wgsl': DOUBLE,
};
const [LOAD, STORE] = [{ entry_point: 'load.wgsl' }, { entry_point: 'store.wgsl' }];
const scratch = ['a', 'b'].map((name) => ({ name, shape: ['len'] }));
const options = (steps, js, { files, variant, ...rest } = {}) => ({
  dtype: 'U32',
  js,
  variants: [{ variant: 'v', scratch, steps, ...variant }],
  files: { ...FILES, ...files },
  ...rest,
});
const said = async (...args) => (await outcome(options(...args))).said;
const plus = (amount) => `out.set(x.map((v) => v + ${amount}))`;
const shifted = (by) => `out.set(x.map((_, i) => x[(i + ${by}) % len] + ${by}))`;
const between = (step, wgsl, js) => [
  [LOAD, { entry_point: 's.wgsl', ...step }, STORE],
  js,
  { files: { 's.wgsl': wgsl } },
];
const modules = (...args) => lowerProject(project(options(...args))).modules;

describe('repeat', () => {
  it.each([0, 1, 3])('runs %i rounds on scratch that is zeroed only at the start', async (repeat) => {
    const steps = [{ entry_point: 'bump.wgsl' }, { entry_point: 'bump.wgsl', repeat }, STORE];
    expect(await said(steps, `out.fill(${1 + repeat})`)).toBe('pass');
  });

  it.each([
    ['a generated uniform', {}, each('a[i] += iteration;'), 1],
    ['a declared uniform', {}, `@group(1) @binding(0) var<uniform> iteration: u32;${each('a[i] += iteration;')}`, 1],
    [
      'a member, through bind',
      { bind: { by: 'iteration' } },
      `struct P { len: u32, by: u32 } @group(1) @binding(0) var<uniform> p: P;${each('let by = p.by; a[i] += by;')}`,
      1,
    ],
    [
      'the head of a storage struct',
      {},
      `struct A { iteration: u32, v: array<u32> } @group(0) @binding(0) var<storage, read_write> a: A;${each('a.v[i] += a.iteration;')}`,
      1,
    ],
    ['a constant, through bind', { bind: { by: 'iteration' } }, each('const c = by; a[i] += c;'), 4],
    ['an override', {}, `override ITERATION: u32;${each('a[i] += ITERATION;')}`, 4],
  ])('gives `iteration` to %s', async (_, step, wgsl, shaders) => {
    const args = between({ repeat: 4, ...step }, wgsl, plus(6));
    expect(await said(...args)).toBe('pass');
    expect(modules(...args)).toHaveLength(2 + shaders);
  });

  it('never folds `iteration`, whose first value would then serve every round', async () => {
    const js = 'out.set(x.map((v) => v + x[0] + x[1] + x[2]))';
    expect(await said(...between({ repeat: 3 }, each('a[i] += x_load(iteration);'), js))).toBe('pass');
    const branch = each('@static if (iteration == 0) { a[i] += 1; }');
    expect(await said(...between({ repeat: 3 }, branch, plus(1)))).toMatch(/^error\ncompile s.wgsl/);
  });

  it('nests, with the outer round in the inner count and the inner one in the launch', async () => {
    const inner = { entry_point: 's.wgsl', repeat: 'iteration + 1', workgroups: ['iteration + 1'] };
    const files = { 's.wgsl': main('a[id.x] += 1;', 1) };
    expect(await said([{ repeat: 3, steps: [inner] }, STORE], 'out.set([6, 3, 1])', { files })).toBe('pass');
  });

  it.each([{ repeat: 'len - 12' }, { repeat: 'ceil(log2(len - 10))' }, { threads: ['len - 12'] }])(
    'takes a count that a case brings below 0 for none: %j',
    async (step) => expect(await said(...between(step, each('a[i] += 1;'), plus(0)))).toBe('pass'),
  );

  it.each([
    [{ repeat: -1 }, /binding .* no count/],
    [{ repeat: 1e12 }, /launch-limit .* iterations/],
    [{ repeat: 300, bind: { by: 'iteration' } }, /launch-limit .* 256 different shaders/],
  ])('refuses %j', async (step, message) => {
    expect(await said(...between(step, each(`a[i] += ${step.bind ? 'by' : 1};`), ''))).toMatch(message);
  });

  it('waits for a click where a link asks for many launches or much scratch', () => {
    const reason = (repeat, more) =>
      untrustedReason(project(options([{ entry_point: 'bump.wgsl', repeat }], '', more)));
    expect(reason(100)).toBeUndefined();
    expect(reason(5000)).toMatch(/launches/);
    expect(reason(1, { variant: { scratch: [{ name: 'a', shape: [1e8] }] } })).toMatch(/buffers hold/);
  });
});

describe('swap', () => {
  const next = (repeat, src, dst) => ({ entry_point: 'next.wgsl', repeat, swap: [src, dst], bind: { src, dst } });

  it.each([0, 1, 2, 3])('leaves the names traded after %i rounds', async (iterations) => {
    expect(await said([LOAD, next(iterations, 'a', 'b'), STORE], shifted(iterations), { len: 7 })).toBe('pass');
  });

  it.each([1, 2, 3])('takes the output from the buffer that has its name after %i rounds', async (iterations) => {
    expect(await said([LOAD, STORE, next(iterations, 'out', 'b')], shifted(iterations))).toBe('pass');
  });

  it.each([0, 2, 3, 7])('takes three buffers round with two pairs, over %i rounds', async (repeat) => {
    const swap = [
      ['a', 'b'],
      ['b', 'out'],
    ];
    const steps = [LOAD, { entry_point: 'add.wgsl', repeat, swap }, STORE];
    const js = `out.set(x.map((v) => { let [a, b] = [v, 0]; for (let k = 0; k < ${repeat}; k++) [a, b] = [b, a + 2 * b]; return a; }))`;
    expect(await said(steps, js, { files: { 'add.wgsl': each('out[i] = a[i] + 2 * b[i];') } })).toBe('pass');
  });

  it.each([[['a']], [['a', 'b', 'out']], [[['a', 'b'], 'out']], [[['a', 'b', 'out']]], [[]]])(
    'refuses %j',
    async (swap) => {
      expect(await said([{ ...STORE, repeat: 1, swap }], '')).toMatch(/binding .* takes a pair/);
    },
  );

  it('finds an input that gets written, unless it is in place', async () => {
    expect(await said([next(1, 'x', 'a'), { ...STORE, bind: { a: 'x' } }], shifted(1))).toBe('pass');
    expect(await said([next(2, 'x', 'a'), { ...STORE, bind: { a: 'x' } }], shifted(2))).toMatch(
      /^fail\ninput-changed next.wgsl/,
    );
    expect(await said([next(3, 'x', 'a')], shifted(3), { output: { aliasing: 'in_place(x)' } })).toBe('pass');
  });

  it.each([{ shape: ['len + 1'] }, { dtype: 'F32' }])('refuses a buffer with %j', async (odd) => {
    const variant = { scratch: [scratch[0], { ...scratch[1], ...odd }] };
    expect(await said([next(0, 'a', 'b')], '', { variant })).toMatch(/binding .* need one dtype and shape/);
  });
});

describe('include', () => {
  const uses = (lib, steps = [{ entry_point: 's.wgsl' }], entry = each('out[i] = twice(x[i]);')) =>
    said(steps, 'out.set(x.map((v) => 2 * v))', {
      variant: { include: ['lib.wgsl', 'lib.wgsl'] },
      files: { 'lib.wgsl': lib, 's.wgsl': entry },
    });
  const TWICE = 'fn twice(v: T) -> T { return 2 * v; }\n';
  const DIRECTIVE = 'diagnostic(off, derivative_uniformity);\n';

  it('puts directives first, and each file in once', async () => {
    expect(await uses(DIRECTIVE + TWICE, undefined, DIRECTIVE + each('out[i] = twice(x[i]);'))).toBe('pass');
  });

  it("reports a mistake at the included file's own line", async () => {
    expect(await uses(`${TWICE}\nfn odd() -> u32 { return 1.5; }`)).toMatch(/^error\ncompile lib.wgsl:3 /);
    expect(await uses(`${TWICE}fn (`)).toMatch(/^error\ncompile lib.wgsl:2 /);
  });

  it("may hold a function that needs another step's names", async () => {
    expect(await uses(`${TWICE}fn gap() -> u32 { return 1u << iteration; }`)).toBe('pass');
  });

  it('moves a kept finding when the included file gains a line', async () => {
    const wrong = 'fn put(i: u32) { out[i] = 0; }';
    expect(await uses(wrong, undefined, each('put(i);'))).toMatch(/mismatch lib.wgsl:1 /);
    expect(await uses(`\n${wrong}`, undefined, each('put(i);'))).toMatch(/mismatch lib.wgsl:2 /);
  });
});

it('lists each distinct shader once, and splits the time among the steps', async () => {
  const steps = [LOAD, { entry_point: 'bump.wgsl', repeat: 2 }, { entry_point: 'bump.wgsl' }, STORE];
  expect(modules(steps, '').map(({ step, label }) => `${step} ${label}`)).toEqual([
    '0 load.wgsl',
    '1 bump.wgsl',
    '2 store.wgsl',
  ]);
  const { parts, medianNs, contiguizeNs } = await outcome(options(steps, plus(3)));
  expect(parts.map(({ label, runs }) => `${label} ${runs}`)).toEqual([
    'load.wgsl 1',
    'bump.wgsl 2',
    'bump.wgsl 1',
    'store.wgsl 1',
  ]);
  expect(parts.reduce((sum, { ns }) => sum + ns, 0) / medianNs).toBeCloseTo(1);
  expect(contiguizeNs).toBeNull();
});

it('times steps that take a great many turns together', async () => {
  const bump = { entry_point: 'bump.wgsl' };
  const { results } = await engine.run(
    project(options([LOAD, { repeat: 70, steps: [bump, bump] }, STORE], plus(140))),
    { live: true },
  );
  expect(results[0].parts.map(({ label }) => label)).toEqual(['load.wgsl', 'bump.wgsl + bump.wgsl', 'store.wgsl']);
});

it('finds an output that no step writes', async () => {
  expect(await said([{ entry_point: 'double.wgsl', repeat: 0 }], plus(1))).toMatch(/^fail\nunwritten contract.fkc.md/);
});
