import { describe, expect, it, onTestFinished } from 'vitest';
import { capture, unwrap } from '../base/outcome.ts';
import { context, DOUBLE, engine, engineOn, examples, main, project } from '../engine/testing.ts';
import { planVariant } from '../plan/planner.ts';
import { problemOf, problemsOf } from '../verify/select.ts';
import { checkSafety } from './safety.ts';
import { smallerWorkloads } from './smaller.ts';

const policy = { budget: 3600, minSamples: 3, maxSamples: 3 };
const untuned = { policy: { mode: 'disabled' } };
const each = (body, size = 4) => main(`let i = id.x; if (i < len) { ${body} }`, size);
const codes = (diagnostics) => diagnostics.map(({ severity, code }) => `${severity} ${code}`);

// Each of these gives expected outputs on any adapter.
const RACY = `var<workgroup> two: f32;\n${each('two = 2; out[i] = two * x[i];')}`;
const STRAY = each('var pad: array<f32, 2>; pad[lane] = x[i]; out[i] = 2 * x[i];');
const READS = each('let ahead = x[i + 1]; out[i] = select(2 * x[i], ahead, i > len);');

it.each([
  ['a race', RACY, /^race: /],
  [
    'a stray read that is used',
    each('var pad: array<f32, 2>; out[i] = 2 * x[i] + pad[lane];'),
    /^out-of-bounds: .* reaches an output/,
  ],
  ['an undefined value', each('out[i] = 2 * x[i] + f32(sqrt(-1 - abs(x[i])) > 100);'), /^undefined-value: /],
  [
    'a weak exchange that it trusts',
    `var<workgroup> two: array<atomic<u32>, 4>;\n${each('_ = atomicCompareExchangeWeak(&two[lane], 0, 2); out[i] = f32(atomicLoad(&two[lane])) * x[i];')}`,
    /^order-dependent: /,
  ],
  ['a stray write', STRAY, /^out-of-bounds: .* writes `pad\[lane\]`/],
  [
    'a stray write behind a stray read on its line',
    each('var pad: array<f32, 2>; _ = pad[lane]; pad[lane] = 1; out[i] = 2 * x[i];'),
    /^out-of-bounds: .* writes/,
  ],
])('a candidate with %s is no baseline, no export and no prepared operation', async (_, wgsl, reason) => {
  const files = project({ wgsl: { unsafe: wgsl, k: DOUBLE } });
  const { decisions } = await engine.tune(files, { policy });
  expect(decisions).toMatchObject([
    { baseline: { variant: 'k' }, winner: { variant: 'k' }, sanitized: { case: 'len=10', untested: null } },
  ]);
  expect(decisions[0].candidates[0]).toMatchObject({ status: 'wrong', reason: expect.stringMatching(reason) });

  for (const options of [untuned, { policy }]) {
    const { made, diagnostics } = await engine.export(files, options);
    expect([made.variant, codes(diagnostics)]).toEqual(['k', ['warning passed-over']]);
  }
  const selection = { variant: 'unsafe' };
  expect((await engine.export(files, { ...untuned, selection })).made).toBeNull();
  expect((await engine.export(files, { selection: { ...selection, set: {} } })).made).toBeNull();
  expect((await engine.prepare(files, { ...untuned, selection })).ok).toBe(false);
});

it.each([
  ['load', 'if (i == 0) { _ = x_load(i32(len)); } out[i] = 2 * x[i];', true],
  ['store', 'if (i == 0) { pad_store(1, -1, 0.0); } out[i] = 2 * x[i];', false],
])('tells a layout %s outside its shape for what it is', async (_, body, ships) => {
  const inputs = [{ name: 'x', dtypes: ['F32'], shape: ['len'], clamp: 'undefined' }];
  const scratch = [{ name: 'pad', shape: [2, 2], clamp: 'undefined' }];
  const { made, diagnostics } = await engine.export(
    project({ wgsl: each(body), accept: { inputs }, variant: { scratch } }),
    untuned,
  );
  expect(made !== null).toBe(ships);
  expect(codes(diagnostics)).toContain(`${ships ? 'warning' : 'error'} out-of-bounds`);
});

it("reports a winner's stray read, from the cache too, and at the line where it is now", async () => {
  const told = async (wgsl) => {
    const { decisions, diagnostics } = await engine.tune(project({ wgsl }), { policy });
    return [decisions[0].source, ...diagnostics.map(({ severity, code, line }) => `${severity} ${code} ${line}`)];
  };
  expect(await told(READS)).toEqual(['tuned', 'warning out-of-bounds 3']);
  expect(await told(`// One more line.\n${READS}`)).toEqual(['memory-cache', 'warning out-of-bounds 4']);
  const { made } = await engine.export(project({ wgsl: READS }), { policy });
  expect(made.files[0].text).toContain('reads `x[i + 1]`');
});

it('takes a waiver of a stray read into account, and its removal', async () => {
  const body = 'var pad: array<f32, 2>; out[i] = 2 * x[i] + pad[lane];';
  const ships = async (comment) =>
    (await engine.export(project({ wgsl: each(`${body} ${comment}\n`) }), untuned)).made !== null;
  expect([await ships('// assay-allow: out-of-bounds'), await ships('')]).toEqual([true, false]);
});

it('replaces a stored winner that has a race, which no run uses', async () => {
  const stored = new Map();
  const start = () => {
    const tuningStore = {
      get: async (key) => stored.get(key),
      set: async (key, value) => void stored.set(key, structuredClone(value)),
      delete: async (keys) => keys.forEach((key) => stored.delete(key)),
      entries: async () => [...stored],
    };
    const own = engineOn({ tuningStore });
    onTestFinished(() => own.dispose());
    return own;
  };
  const files = project({ wgsl: { unsafe: RACY, k: DOUBLE } });
  await start().tune(files, { policy });
  for (const entry of stored.values()) entry.winner.variant = 'unsafe';
  const later = start();
  expect((await later.run(files, { tuned: policy, live: true })).results.filter(({ tuned }) => tuned)).toEqual([]);
  const { decisions, diagnostics } = await later.tune(files, { policy });
  expect([decisions[0].source, diagnostics[0].message]).toEqual(['tuned', expect.stringContaining('race: ')]);
  expect([...stored.values()].map(({ winner }) => winner.variant)).toEqual(['k']);
});

describe('a case that is too large for the sanitizers', () => {
  const len = 64 * 4097 + 5;
  const large = (wgsl, more) => engine.export(project({ wgsl, len, ...more }), untuned);

  it.each([
    ['between workgroups', each('if (lane == 0) { spare[0] = 1; } out[i] = 2 * x[i];', 64), 'race'],
    ['at the ragged edge', main('spare[id.x] = 1; if (id.x < len) { out[id.x] = 2 * x[id.x]; }', 64), 'out-of-bounds'],
  ])('shows a fault %s on a smaller one', async (_, wgsl, code) => {
    const { made, diagnostics } = await large(wgsl, { variant: { scratch: [{ name: 'spare', shape: ['len'] }] } });
    expect([made, diagnostics[1]]).toMatchObject([
      null,
      { code, message: expect.stringContaining('the smaller case') },
    ]);
  });

  it('is not held to a smaller one where a param restates its size', async () => {
    const wgsl = main('for (var i = id.x; i < count; i += 64) { out[i] = 2 * x[i]; }', 64);
    const { made } = await large(wgsl, { params: [['count', 'u32', len]], variant: { threads: [64] } });
    expect(made.sanitized).toEqual({ case: `len=${len}`, untested: null });
  });

  it('shows a race between one tile and the next', async () => {
    const wgsl = `var<workgroup> tile: array<f32, 4>;\n${main(`for (var at = 0u; at < len; at += 4) {
      tile[lane] = x[min(at + lane, len - 1)];
      workgroupBarrier();
      if (at + 3 - lane < len) { out[at + 3 - lane] = 2 * tile[3 - lane]; }
    }`)}`;
    const files = project({ wgsl, len, variant: { workgroups: [1] } });
    const problem = problemOf(files, {}, context);
    expect((await checkSafety(problem, problem.candidateOf(problem.variants[0]))).faults).toMatchObject([
      { code: 'race', message: expect.stringContaining('the smaller case') },
    ]);
  });

  it('needs no guard at an edge that it does not have', async () => {
    const { made } = await large(main('out[id.x] = 2 * x[id.x];', 64), { len: len - 5 });
    expect(made.sanitized).toEqual({ case: 'len=128', untested: null });
  });

  it.each([
    ['attention', 'unfused'],
    ['conv2d', 'blocked'],
  ])('is covered in full where dims share an axis, as in %s %s', async (kernel, name) => {
    const [problem] = examples.flatMap(({ project }) =>
      problemsOf(project, { kernel, variant: name, case: 'bench' }, context),
    );
    expect(await checkSafety(problem, problem.candidateOf(problem.variants[0]))).toMatchObject({
      faults: [],
      coverage: { untested: null },
    });
  });

  it('says so where nothing can stand in for it', async () => {
    const threads = 2 ** 21 + 256;
    const { made, diagnostics } = await large(each('out[i] = 2 * x[i];', 256), {
      len: 10,
      variant: { threads: [threads] },
    });
    expect([made.sanitized.untested, codes(diagnostics)]).toEqual([
      expect.stringContaining('threads'),
      ['warning not-sanitized'],
    ]);
    for (const { text } of made.files) expect(text).toContain('not tested in full');
  });

  it('has a stand-in for every variant of the gallery', () => {
    const lacking = [];
    for (const { project: files } of examples) {
      for (const problem of problemsOf(files, { case: 'bench' })) {
        for (const variant of problem.variants) {
          const planned = problem.plan(variant);
          if (!planned.ok) continue;
          const planFor = (workload, config) => capture(() => planVariant(files, workload, variant, config));
          const [small] = smallerWorkloads(files, unwrap(problem.workload), variant, planned.value, planFor);
          if (!small) lacking.push(`${problem.kernel.name} ${variant.name}`);
        }
      }
    }
    expect(lacking).toEqual([]);
  });
});

it('tunes the other variants, and still reports an unknown key in one as an error', async () => {
  const variants = [{ variant: 'a' }, { variant: 'b', precison: {} }].map((one) => ({ ...one, entry_point: 'k.wgsl' }));
  const { decisions, diagnostics } = await engine.tune(project({ variants }), { policy });
  expect([decisions[0].winner.variant, codes(diagnostics)]).toEqual(['a', ['error UnknownKey']]);
});
