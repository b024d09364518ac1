// Which values a module leaves free, and what it takes to be sure of them.
import { expect, it } from 'vitest';
import { DOUBLE, engine, engineOn, gpuWith, main, project } from '../engine/testing.ts';
import { each, exported, loaded } from './testing.ts';

const attempt = (parts, options = {}) => engine.export(project(parts), { policy: { mode: 'disabled' }, ...options });
const facts = (made, name) => made.facts.flatMap(([label, text]) => (label === name ? text : []));
const UNIFORM = 'var<uniform> len: u32;';
/** Right up to 64 elements. */
const SHORT = main('if (id.x < min(len, 64)) { out[id.x] = 2 * x[id.x]; }');

it('verifies a dynamic dim at other sizes that meet `where`, and says so', async () => {
  const made = await exported({ dynamic: ['len'], where: ['len % 2 == 0', 'len <= 5000'] });
  const [{ free, verifiedAt }] = made.programs;
  const sizes = verifiedAt.map(({ values }) => values.len);
  expect([free, made.verdict]).toEqual([['len'], 'pass']);
  expect(sizes).toEqual(expect.arrayContaining([2, 14, 5000]));
  expect(sizes.filter((len) => len % 2 !== 0 || len === 10)).toEqual([]);
  expect(facts(made, 'Free')).toEqual(['len; it needs `len % 2 == 0`, `len <= 5000`']);
  expect(made.text('module')).toMatch(/\/\/ Sizes +the module also passed at len=2; /);
});

it.each([
  ['unwritten', { wgsl: SHORT }],
  ['out-of-bounds', { wgsl: main('out[id.x] = 2 * x[id.x];'), len: 8 }],
  ['loop-limit', { wgsl: each('var k = len; while (k != 0) { k -= 2; } out[i] = 2 * x[i] + f32(k);') }],
])('exports nothing where a dynamic dim has the fault %s at another size', async (code, parts) => {
  const { made, diagnostics } = await attempt({ ...parts, dynamic: ['len'] });
  expect(made).toBeNull();
  expect(diagnostics[0]).toMatchObject({ code: 'not-right', message: expect.stringMatching(/is wrong at len=\d+/) });
  expect(diagnostics).toContainEqual(expect.objectContaining({ code, file: 'k.wgsl' }));
});

it('serves a dim of 0 only where the kernel passes there', async () => {
  const empty = await loaded(await exported({ dynamic: ['len'] }));
  await expect(empty.call({}, { len: 0 })).resolves.toHaveProperty('out');
  const last = await exported({
    return: { outputs: [{ name: 'out', shape: [1] }] },
    wgsl: main('out[0] = x[len - 1] + 1;', 1),
    js: 'out[0] = len > 0 ? x[len - 1] + 1 : 0',
    dynamic: ['len'],
  });
  const { bytes } = await loaded(last);
  expect(bytes({ len: 1 }).x).toBe(4);
  expect(() => bytes({ len: 0 })).toThrow('it cannot serve len = 0, since it needs `len >= 1`');
});

it('exports no module that the adapter cannot run', async () => {
  const without = engineOn({ gpu: gpuWith({ without: ['shader-f16'] }) });
  const { made, diagnostics } = await without.export(project({ dtype: 'F16' }), { selection: { set: {} } });
  await without.dispose();
  expect([made, diagnostics[0].code]).toEqual([null, 'nothing-ran']);
  expect(diagnostics[0].message).toContain('`shader-f16`');
});

it('finds a kernel that has room for its case and no more', async () => {
  const wgsl = main('if (id.x < min(len, 200 * 200)) { out[id.x] = 2 * x[id.x]; }', 64);
  const { diagnostics } = await attempt({ wgsl, len: 40_000, dynamic: ['len'] });
  expect(diagnostics[0].message).toContain('is wrong at len=50001');
});

it('frees an unlisted value that passes elsewhere, and fixes just the one that does not', async () => {
  const wgsl = (most) =>
    `${UNIFORM} var<uniform> gain: f32; ${main(`if (id.x < min(len, ${most})) { out[id.x] = gain * x[id.x]; }`)}`;
  const parts = { params: [['gain', 'f32', 2]], js: 'out.set(x.map((v) => it.gain * v))' };
  expect((await exported({ ...parts, wgsl: wgsl('len') })).programs[0].free).toEqual(['len', 'gain']);
  const made = await exported({ ...parts, wgsl: wgsl(64) });
  expect(made.programs[0]).toMatchObject({ free: ['gain'] });
  expect(facts(made, 'Fixed')).toEqual([
    expect.stringMatching(/^len=10: the kernel fails at len=\d+ \(unwritten, k.wgsl/),
  ]);
});

it('fixes an unlisted value that nothing can verify, and calls a listed one unverified', async () => {
  const cases = [{ dims: { len: 2 }, inputs: { x: { values: [1, 2] } }, outputs: { out: { values: [2, 4] } } }];
  const unlisted = await exported({ wgsl: UNIFORM + DOUBLE, reference: undefined, cases });
  expect([unlisted.verdict, unlisted.values[0].reason]).toEqual(['pass', expect.stringContaining('no reference')]);
  const listed = await exported({ dynamic: ['len'], reference: undefined, cases });
  expect([listed.verdict, listed.values[0].free]).toEqual(['unverified', true]);
});

it('fixes an unlisted value that would reach a step which does not compile', async () => {
  const steps = [{ entry_point: 'k.wgsl' }, { entry_point: 'late.wgsl', repeat: 'len - 10' }];
  const files = { 'late.wgsl': main('out[0] = true;') };
  const made = await exported({ wgsl: UNIFORM + DOUBLE, variants: [{ variant: 'v', steps }], files });
  expect(made.values[0]).toMatchObject({ free: false, reason: expect.stringMatching(/fails with it free.*WGSL/) });
});

it('warns of a listed value that `where` leaves no other', async () => {
  const { made, diagnostics } = await attempt({ dynamic: ['len'], where: ['len == 10'] });
  expect([made.values[0].free, diagnostics]).toMatchObject([false, [{ code: 'not-dynamic', severity: 'warning' }]]);
});

it('varies a param beside a strided input, and a whole param that has no range', async () => {
  const layout = { contiguous: 'accepted', strided: 'accepted' };
  const made = await exported({
    accept: {
      inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'], layout }],
      op_params: { fields: { by: { kind: 'u32' } } },
    },
    cases: [{ dims: { len: 10 }, params: { by: 2 }, inputs: { x: { strides: [3] } } }],
    dynamic: ['by'],
    wgsl: each('out[i] = f32(by) * x_load(i);'),
    js: 'out.set(x.map((v) => it.by * v))',
  });
  expect(made.programs[0].verifiedAt.map(({ values }) => values.by)).toEqual([3, 1, 4]);
});

it('frees what the option names, and says why another cannot be', async () => {
  const accept = { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['rows', 'len'] }] };
  const wgsl = main(
    `if (id.x >= rows) { return; }\nvar row: array<f32, len>;
    for (var i = 0u; i < len; i++) { row[i] = x[id.x * len + i]; out[id.x * len + i] = 2 * row[i]; }`,
  );
  const parts = { accept, wgsl, output: { shape: ['rows', 'len'] }, cases: [{ dims: { rows: 3, len: 5 } }] };
  expect((await exported(parts)).values).toMatchObject([
    { name: 'rows', free: false, freeable: true, reason: '`rows` is a constant in `k.wgsl`' },
    { name: 'len', free: false, freeable: false, reason: 'the WGSL needs it as a constant at k.wgsl:4' },
  ]);
  expect((await exported(parts, { dynamic: ['rows'] })).values[0]).toMatchObject({ free: true, listed: false });
  expect((await attempt(parts, { dynamic: ['len'] })).diagnostics).toMatchObject([
    { code: 'not-dynamic' },
    { code: 'compile', file: 'k.wgsl', line: 4 },
  ]);
  expect((await attempt(parts, { dynamic: ['row'] })).diagnostics[0].message).toContain('Did you mean `rows`?');
});
