import { expect, test } from 'vitest';
import { addCase } from '../contract/edit/add-case.ts';
import { DOUBLE, engine, engineOn, gpuWith, limits, main, project } from '../engine/testing.ts';
import { callReference } from '../node/reference.ts';

async function check(options, more, on = engine) {
  const files = project(options);
  const { results, audits, diagnostics } = await on.check(files, more);
  if (results.length === 0) throw new Error(JSON.stringify(diagnostics));
  const generated = results.filter((one) => one.generated);
  const claims = Object.fromEntries(audits[0].claims.map(({ kind, status }) => [kind, status]));
  const said = results.flatMap((one) => one.findings.map(({ code, message }) => `${one.case}: ${code} ${message}`));
  return {
    ...audits[0],
    files,
    results,
    generated,
    claims,
    said,
    verdicts: [...new Set(generated.map(({ verdict }) => verdict))],
  };
}

/** What `check` says of a counterexample once it is a written case. */
async function replayed({ files, variant, counterexamples: [found] }) {
  const { file, text, name } = addCase(files, 'k', found.case).value;
  const selection = { case: name, variant, set: found.set };
  const { results } = await engine.check(new Map(files).set(file, text), { selection, bail: true });
  expect(results).toHaveLength(1);
  return results[0].findings[0].code;
}

const input = (more) => ({ accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'], ...more }] } });
const guarded = (statement, size) => main(`if (id.x < len) { ${statement} }`, size);

test('a right kernel is clean, and its claims hold', async () => {
  const heard = { results: [], audits: [], fractions: [] };
  const found = await check(
    { precision: { max_ulp: 1 }, determinism: 'bitwise', cost: { bytes_moved: '8 * len' } },
    {
      onResult: (result) => heard.results.push(result),
      onSummary: ({ revision }) => heard.audits.push(revision),
      onProgress: ({ fraction }) => heard.fractions.push(fraction),
    },
  );
  expect([found.said, found.verdicts, found.portability]).toEqual([[], ['pass'], []]);
  expect(Object.keys(found.claims)).toEqual([
    'answers',
    'precision',
    'bounds',
    'races',
    'values',
    'determinism',
    'aliasing',
    'cost',
  ]);
  expect(new Set(Object.values(found.claims))).toEqual(new Set(['held']));
  expect(found.results.map(({ medianNs }) => medianNs === null)).toEqual(
    found.results.map(({ generated }) => generated),
  );
  expect(found.traffic).toMatchObject({ case: 'len=10', declared: 80, distinct: 80 });
  expect(found.precision.histogram).toEqual([{ from: 0, to: 0, count: found.precision.elements }]);
  expect(heard).toMatchObject({ results: found.results, audits: [found.revision] });
  expect([0, ...heard.fractions, 1].toSorted((a, b) => a - b)).toEqual([0, ...heard.fractions, 1]);
});

test('a fault on large shapes is shrunk to a case that shows it again', async () => {
  const found = await check({ wgsl: guarded('out[id.x] = 2 * x[id.x % 32];') });
  expect(found.claims.answers).toBe('broken');
  expect(found.counterexamples).toMatchObject([{ case: { dims: { len: 33 } }, set: {} }]);
  expect(await replayed(found)).toBe('mismatch');
});

test('a fault under one tune value names it', async () => {
  const found = await check({
    wgsl: guarded('out[id.x] = f32(min(K, 2)) * x[id.x];'),
    variant: { tune: { K: [2, 3, 1] } },
  });
  expect([found.claims.tuning, found.counterexamples[0].set]).toEqual(['broken', { K: 1 }]);
  expect(await replayed(found)).toBe('mismatch');
});

test('a written case that a sanitizer fails loses its time and its place as the baseline', async () => {
  const wgsl = {
    loose: main('let v = x[id.x];\nif (id.x < len) { out[id.x] = 2 * v; }'),
    tight: guarded('out[id.x] = 2 * x[id.x];'),
  };
  const { results, claims } = await check({ wgsl });
  expect(results.slice(0, 2)).toMatchObject([
    { verdict: 'fail', medianNs: null, findings: [{ code: 'out-of-bounds', line: 3 }] },
    { verdict: 'pass', baseline: 'tight', paired: [], tiedWith: [] },
  ]);
  expect(claims).toMatchObject({ bounds: 'broken', races: 'held' });
});

test('an undefined value on generated data breaks its claim, and is shrunk', async () => {
  const found = await check({
    ...input({ range: [-4, 4] }),
    wgsl: guarded('out[id.x] = pow(x[id.x], 2);'),
    js: 'out.set(x.map((v) => v * v))',
    cases: [{ dims: { len: 5 }, inputs: { x: { uniform: [1, 2] } } }],
  });
  expect([found.results[0].verdict, found.claims.values]).toEqual(['pass', 'broken']);
  expect(await replayed(found)).toBe('undefined-value');
});

test('a kernel with atomics has a claim on their order, which counts the schedules', async () => {
  const ticket = (value) =>
    `var<workgroup> next: atomic<u32>;\n${guarded(`let at = id.x - lane + atomicAdd(&next, 1); out[at] = 2 * x[${value}];`)}`;
  const { audits } = await engine.check(project({ wgsl: { right: ticket('at'), wrong: ticket('id.x') } }));
  expect(audits.map(({ claims }) => claims.find(({ kind }) => kind === 'order'))).toMatchObject([
    { status: 'held', detail: expect.stringMatching(/on \d+ cases, under \d+ schedules/) },
    { status: 'broken' },
  ]);
  expect(audits[1].counterexamples[0].case).toMatchObject({ name: 'order_dependent', dims: { len: 2 } });
});

test('a softmax that overflows in its `range` is caught, and the shifted one is not', async () => {
  const softmax = (top) =>
    guarded(`var top = x[0]; for (var i = 0u; i < len; i++) { top = max(top, x[i]); }
      var sum = 0.0; for (var i = 0u; i < len; i++) { sum += exp(x[i] - ${top}); } out[id.x] = exp(x[id.x] - ${top}) / sum;`);
  const { results } = await check({
    ...input({ range: [-200, 200] }),
    wgsl: { naive: softmax('0'), shifted: softmax('top') },
    js: 'const e = x.map((v) => Math.exp(v)), sum = e.reduce((a, b) => a + b); out.set(e.map((v) => v / sum))',
    cases: [{ dims: { len: 5 }, inputs: { x: { uniform: [-1, 1] } } }],
  });
  const failing = results.filter(({ verdict }) => verdict !== 'pass');
  expect(new Set(failing.map(({ variant, generated }) => `${variant} ${generated}`))).toEqual(new Set(['naive true']));
});

test('a layout that is accepted and ignored is a `layout-claim`', async () => {
  const found = await check({
    ...input({ layout: { strided: 'accepted', broadcast_stride0: 'accepted' } }),
    wgsl: { ignores: guarded('out[id.x] = 2 * x[id.x];'), follows: main('out_store(id.x, 2 * x_load(id.x));') },
  });
  expect(found.claims).toMatchObject({ answers: 'held', layouts: 'broken' });
  expect(found.results.filter(({ variant, verdict }) => variant === 'follows' && verdict !== 'pass')).toEqual([]);
  expect(await replayed(found)).toBe('layout-claim');
});

test('sums that cancel, and answers that rounding moves, raise no alarm', async () => {
  const mean = 'var sum = 0.0; for (var i = 0u; i < len; i++) { sum += x[i]; } let d = x[id.x] - sum / len;';
  const spread = 'var v = 0.0; for (var i = 0u; i < len; i++) { let e = x[i] - sum / len; v += e * e; }';
  const { said } = await check({
    ...input({ range: [-30.1, 30.1] }),
    wgsl: guarded(`${mean} ${spread} out[id.x] = d / sqrt(v / len + 1e-5);`, 32),
    js: `const m = x.reduce((a, b) => a + b) / len, v = x.reduce((a, b) => a + (b - m) ** 2, 0) / len;
      out.set(x.map((e) => (e - m) / Math.sqrt(v + 1e-5)))`,
  });
  expect(said).toEqual([]);
});

test('a shape that WGSL cannot build is skipped, and one that the reference refuses is left out', async () => {
  const found = await check({
    wgsl: guarded('var spare: array<f32, len - 1>; out[id.x] = 2 * x[id.x] + spare[0];'),
    js: 'if (len === 3) throw new Error("Not three."); out.set(x.map((v) => 2 * v))',
  });
  expect(new Set(found.generated.map((one) => `${one.case.startsWith('len=1 ')} ${one.verdict}`))).toEqual(
    new Set(['true skipped', 'false pass']),
  );
  expect(found.notes).toEqual([expect.stringContaining('Not three.'), expect.stringContaining('Skipped 2')]);
});

test('without a reference the sanitizers still run, and the answers are not tested', async () => {
  const found = await check({ reference: undefined, len: 4, wgsl: main('out[id.x] = x[id.x];') });
  expect(found.claims).toMatchObject({ answers: 'not-tested', bounds: 'broken' });
  expect(found.verdicts.toSorted()).toEqual(['fail', 'unverified']);
});

test('a variant may be the reference', async () => {
  const wgsl = {
    model: guarded('out[id.x] = abs(x[id.x]);'),
    copy: guarded('out[id.x] = x[id.x] * select(1.0, -1.0, x[id.x] < 0 && len > 1);'),
  };
  const { generated } = await check({ wgsl, reference: 'model' });
  expect(new Set(generated.map(({ variant, verdict }) => `${variant} ${verdict}`))).toEqual(
    new Set(['model unverified', 'copy pass', 'copy fail']),
  );
});

test('a loop that never ends on a small shape is an error', async () => {
  const { claims, counterexamples } = await check({
    wgsl: guarded('var s = 0u; for (var i = u32(len); i != 2; i--) { s++; } out[id.x] = 2 * x[id.x];'),
  });
  expect([claims.answers, counterexamples[0].case]).toMatchObject(['broken', { name: 'loop_limit', dims: { len: 1 } }]);
});

test('a large case is not called clean, and a false cost is said', async () => {
  const { results, claims, files } = await check({
    len: 300_000,
    cost: { bytes_moved: 'len' },
    wgsl: guarded('out[id.x] = 2 * x[id.x];', 64),
  });
  expect([Object.keys(results[0].untested), claims.cost]).toEqual([
    ['out-of-bounds', 'race', 'undefined-value'],
    'broken',
  ]);
  const signal = AbortSignal.abort(new Error('Stopped.'));
  await expect(engine.check(files, { signal })).rejects.toThrow('Stopped.');
});

test('runs that differ break `determinism`', async () => {
  // No kernel differs reliably, so this device flips the last bit of an output on every other read.
  let reads = 0;
  const change = (device) => {
    const createBuffer = device.createBuffer.bind(device);
    device.createBuffer = (descriptor) => {
      const buffer = createBuffer(descriptor);
      const getMappedRange = buffer.getMappedRange.bind(buffer);
      if (descriptor.size === 40 && descriptor.usage & GPUBufferUsage.MAP_READ)
        buffer.getMappedRange = () =>
          new Uint32Array(getMappedRange()).map((word, i) => (i === 3 ? word ^ (reads++ % 2) : word)).buffer;
      return buffer;
    };
    return device;
  };
  const flaky = engineOn({ gpu: gpuWith({ change }) });
  const { said, claims } = await check({ determinism: 'same_hardware_bitwise' }, { bail: true }, flaky).finally(() =>
    flaky.dispose(),
  );
  expect([claims.determinism, said]).toEqual(['broken', [expect.stringMatching(/not-deterministic .*out\[3\]/)]]);
});

test.runIf(limits.maxComputeWorkgroupStorageSize >= 20_000)(
  'what default limits refuse is a warning, and prints are kept',
  async () => {
    const wgsl = `var<workgroup> big: array<f32, 5000>;\n${guarded('debug_print(id.x); out[id.x] = 2 * x[id.x] + big[lane];')}`;
    const { portability, prints, said } = await check({ wgsl, len: 2, where: ['len == 2'] });
    expect([said, portability]).toMatchObject([
      [],
      [{ severity: 'warning', message: expect.stringContaining('20,000 bytes') }],
    ]);
    expect(prints).toMatchObject([{ case: 'len=2', rows: [{ values: [{ text: 'id.x' }] }, {}] }]);
  },
);

test('a right kernel is not blamed for its quadratic work on a size that nobody wrote', async () => {
  const wgsl = main(
    `for (var i = 0; i < len; i++) { var count = 0; for (var j = 0; j < len; j++) { count++; }
     out[i] = 2 * x[i] * f32(count / len) * f32(min(1, 1000)); }`,
    1,
  );
  const found = await check({ wgsl, variant: { threads: [1] } });
  expect([found.verdicts, String(found.notes)]).toEqual([['pass'], expect.stringContaining('too long')]);
});

test('a fault at the bound in `where` is found, shrunk and shown again, and a right kernel keeps its claims', async () => {
  const options = { where: ['len <= 300000'], ...input({ range: [-1, 1] }) };
  const wrong = await check({ ...options, wgsl: guarded('out[id.x] = 2 * x[id.x & 0xffff];', 64) });
  expect(wrong.counterexamples).toMatchObject([{ case: { dims: { len: 65_537 } } }]);
  expect(await replayed(wrong)).toBe('mismatch');
  const right = await engine.check(project({ ...options, wgsl: guarded('out[id.x] = 2 * x[id.x];', 64) }));
  expect(right.audits[0].claims.filter(({ status }) => status !== 'held')).toEqual([]);
  expect(right.audits[0].claims[0].detail).toMatch(/`len` from 1 to 300,000, `x` in \[-1, 1\)/);
});

test('a bound that the reference or the adapter cannot reach gives way to a smaller size', async () => {
  const lengths = [];
  const slow = engineOn({
    callReference: async (call, signal) => {
      if (call.argument.len < 5000) return callReference(call, signal);
      lengths.push(call.argument.len);
      return { ok: false, message: 'Too slow.', stopped: true };
    },
  });
  const options = { where: ['len <= 210000'], wgsl: { one: DOUBLE, two: DOUBLE } };
  const stopped = await check(options, {}, slow).finally(() => slow.dispose());
  expect([stopped.verdicts, lengths]).toEqual([['pass'], [210_000]]);
  expect(stopped.generated.filter((one) => one.case.startsWith('len=2053 '))).toHaveLength(2);

  const len = 4 * limits.maxComputeWorkgroupsPerDimension + 4;
  const refused = await check({ where: [`len <= ${len}`] });
  expect([refused.verdicts, refused.notes]).toEqual([['pass'], [expect.stringContaining(`len=${len}`)]]);
  expect(refused.generated.at(-1).case).toBe(`len=${(len >> 3) | 1} random`);
});

test('a fault under other params is shrunk to the one that it needs', async () => {
  const found = await check({
    params: [
      ['gain', 'f32', 2],
      ['shift', 'f32', 0],
    ],
    wgsl: guarded('out[id.x] = gain * x[id.x];'),
    js: 'out.set(x.map((v) => it.gain * v + it.shift))',
  });
  expect(found.counterexamples).toMatchObject([{ case: { dims: { len: 1 }, params: { gain: 2, shift: 0.75 } } }]);
  expect(await replayed(found)).toBe('mismatch');
});

test.each([
  ['a wrong answer', 'out[id.x] = 2 * clamp(x[id.x], -5, 5);'],
  ['an index', 'var table = array(2.0, 2.0); out[id.x] = table[u32(abs(x[id.x]))] * x[id.x];'],
  [
    'an endless loop',
    'var v = abs(x[id.x]); while (v > 1) { v = max(2, v - 1); } out[id.x] = (2 + floor(v / 2)) * x[id.x];',
  ],
])('%s beyond the written values of an input with no `range` is only a warning', async (_, statement) => {
  const { said, verdicts, claims, counterexamples } = await check({ wgsl: guarded(statement) });
  expect(said).toEqual([expect.stringMatching(/wide: outside-range .*`x` in \[-100, 100\).*`range: \[-1, 1\]`/s)]);
  expect([verdicts, [...new Set(Object.values(claims))], counterexamples]).toEqual([['pass'], ['held'], []]);
});

test('a right kernel is not blamed for the few values of a large case that round across a `floor`', async () => {
  const options = {
    where: ['len <= 200000'],
    ...input({ range: [100, 1000] }),
    js: 'out.set(x.map((v) => Math.floor(3 * v)))',
  };
  const right = await check({ ...options, wgsl: guarded('out[id.x] = floor(3 * x[id.x]);', 64) });
  expect([right.verdicts, right.notes]).toEqual([
    ['pass'],
    [expect.stringMatching(/Left out \d+ generated cases.*a few ULP/)],
  ]);
  const wrong = await check(
    { ...options, wgsl: guarded('out[id.x] = floor(3 * x[id.x & 0x1ffff]);', 64) },
    { bail: true },
  );
  expect(wrong.said).toEqual([expect.stringContaining('len=200000 random: mismatch')]);
});

test('a masked row is left out where the reference gives NaN, though written cases expect infinities', async () => {
  const found = await check({
    wgsl: guarded(`var top = -3e38f; for (var i = 0u; i < len; i++) { top = max(top, x[i]); }
      out[id.x] = x[id.x] - top;`),
    js: 'const top = Math.max(...x); out.set(x.map((v) => v - top))',
    cases: [{ dims: { len: 3 }, inputs: { x: { values: [1, '-inf', 2] } } }],
  });
  expect([found.verdicts, found.notes]).toEqual([['pass'], [expect.stringContaining('minus-inf-rows')]]);
});

test('a wait that the adapter never ends is a warning, and the simulator gives the verdict', async () => {
  const head = '@group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;';
  const waiting = (until) => ({
    wgsl: `${head}\n${main(`atomicAdd(&out[0], 1);\nwhile (atomicLoad(&out[0]) < ${until}) {}`, 1)}`,
    dtype: 'U32',
    len: 30,
    where: ['len == 30'],
    loop_limit: 5000,
    output: { aliasing: 'accumulate(out)' },
    js: 'out[0] = len',
  });
  const { results, audits } = await engine.check(project(waiting('len')), { bail: true });
  expect([results[0].verdict, audits[0].portability]).toMatchObject(['pass', [{ code: 'portability', line: 5 }]]);
  const endless = await engine.check(project(waiting('len + 1')), { bail: true });
  expect(endless.results[0]).toMatchObject({ verdict: 'error', findings: [{ code: 'loop-limit' }] });
});
