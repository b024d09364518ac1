import { describe, expect, it, vi } from 'vitest';
import { withoutBench } from '../../scripts/examples.ts';
import { callReference } from '../node/reference.ts';
import {
  DOUBLE,
  engine,
  engineOn,
  engineOnCountedClock,
  examples,
  gpuWith,
  main,
  outcome,
  project,
} from './testing.ts';

const each = (statement) => main(`if (id.x < len) { ${statement} }`);
const given = (x, out) => [
  { dims: { len: x.length }, inputs: { x: { values: x } }, outputs: out && { out: { values: out } } },
];

it.each(examples)('every variant of the $name example passes', async ({ project }) => {
  const { results, diagnostics } = await engine.run(withoutBench(project), { live: true });
  const ran = results.filter(({ verdict }) => verdict !== 'skipped');
  for (const result of ran) expect(result).toMatchObject({ verdict: 'pass', findings: [] });
  const lacking = results.filter(({ findings }) => findings[0]?.code === 'missing-feature');
  const variants = (some) => new Set(some.map(({ variant }) => variant));
  expect(ran.length).toBeGreaterThan(0);
  expect(variants([...ran, ...lacking])).toEqual(variants(results));
  expect(diagnostics).toEqual([]);
});

describe('the verdict', () => {
  it('gives no count of ULP for a gross error', async () => {
    expect((await outcome({ wgsl: each('out[id.x] = 25;'), cases: given([0]) })).said).toMatch(
      /got 25, expected 0\.$/m,
    );
  });

  it('says how many are wrong, the worst, got, want and the ULP', async () => {
    const wgsl = each('out[id.x] = bitcast<f32>(bitcast<u32>(2 * x[id.x]) + id.x);');
    const result = await outcome({ wgsl, cases: given([1, 1, 1, 1]), precision: { max_ulp: 1 } });
    expect(result.said).toBe(
      'fail\nmismatch k.wgsl:3 2 of 4 elements of `out` are wrong (max_ulp 1). The worst is out[3]: got 2.00000072, expected 2, which is 3 ULP away.',
    );
    expect(engine.outputs(result)).toMatchObject([{ name: 'out', worst: 3, status: Uint8Array.of(0, 0, 1, 1) }]);
  });

  it.each([
    [{ max_ulp: 1, max_absolute: 0.2 }, 'pass'],
    [{ max_absolute: 0.01, max_relative: 0.06 }, 'pass'],
    [{ max_absolute: 0.09, max_relative: 0.04 }, 'fail'],
    [undefined, 'fail'],
  ])('under %j is %s for 2.1 in place of 2', async (precision, verdict) => {
    expect((await outcome({ wgsl: each('out[id.x] = 2.1 * x[id.x];'), cases: given([1]), precision })).verdict).toBe(
      verdict,
    );
  });

  it('matches NaN and the infinities only with themselves', async () => {
    const copy = { wgsl: each('out[id.x] = x[id.x];'), precision: { max_ulp: 1e9 } };
    const verdict = async (x, out) => (await outcome({ ...copy, cases: given(x, out) })).verdict;
    expect(await verdict([NaN, Infinity, 1], [NaN, Infinity, 1])).toBe('pass');
    for (const [x, out] of [
      [NaN, 1],
      [1, NaN],
      [Infinity, 3e38],
      [Infinity, -Infinity],
    ])
      expect(await verdict([x], [out])).toBe('fail');
  });

  it.each([
    ['F32', 'out[id.x] = max(out[id.x], 2 * x[id.x]);'],
    ['F32', 'out[id.x] = min(out[id.x], 2 * x[id.x]);'],
    ['F32', 'out[id.x] += 2 * x[id.x];'],
    ['I32', 'out[id.x] = max(out[id.x], 2 * x[id.x]);'],
    ['U32', 'out[id.x] = min(out[id.x], 2 * x[id.x]);'],
  ])('fails a kernel that leans on what a %s output held: %s', async (dtype, statement) => {
    expect((await outcome({ wgsl: each(statement), dtype })).said).toMatch(
      /^fail\n(mismatch|unwritten) .*accumulate\(out\)/,
    );
  });

  it('tells a right value that equals the poison from one never written', async () => {
    const cases = given([0xfbadf00d], [0xfbadf00d]);
    expect((await outcome({ wgsl: each('out[id.x] = x[id.x];'), dtype: 'U32', cases })).said).toBe('pass');
    expect((await outcome({ wgsl: each('if (x[0] == 0) { out[0] = 0; }'), dtype: 'U32', cases })).said).toMatch(
      /^fail\nunwritten/,
    );
  });

  it('finds unwritten elements and a changed input with no reference', async () => {
    expect((await outcome({ reference: undefined })).said).toBe('unverified');
    const short = await outcome({ reference: undefined, variant: { threads: [8] } });
    expect(short.said).toContain(
      'unwritten k.wgsl:3 2 of 10 elements of `out` were never written; the first is out[8]',
    );
    const wgsl = `var<storage, read_write> x: array<f32>;\n${each('out[id.x] = 0;\nx[3] = 7;')}`;
    expect((await outcome({ wgsl, reference: undefined })).said).toContain(
      'input-changed k.wgsl:5 The kernel changed 1 of 10',
    );
  });

  it('fails a kernel that adds in an absent input', async () => {
    const accept = {
      inputs: ['x', 'bias'].map((name) => ({ name, dtypes: ['F32'], shape: ['len'], optional: name === 'bias' })),
    };
    const wgsl = {
      always: each('out[id.x] = x[id.x] + bias[id.x];'),
      scaled: each('out[id.x] = x[id.x] + f32(has_bias) * bias[id.x];'),
    };
    const { results } = await engine.run(
      project({ wgsl, accept, js: 'out.set(x.map((v, i) => v + (it.has_bias ? it.bias[i] : 0)))' }),
    );
    expect(results.map(({ verdict }) => verdict)).toEqual(['pass', 'pass', 'fail', 'pass']);
  });

  it('is an error where the variant that serves as the reference is broken, selected or not', async () => {
    const files = project({ wgsl: { model: 'fn (', other: DOUBLE }, reference: 'model' });
    const { results } = await engine.run(files, { selection: { variant: 'other' } });
    expect(results).toMatchObject([{ variant: 'other', verdict: 'error', findings: [{ code: 'reference' }] }]);
  });

  it('is `unverified` where that variant does not serve the case', async () => {
    const variants = [
      { variant: 'model', entry_point: 'k.wgsl', where: ['len > 99'] },
      { variant: 'k', entry_point: 'k.wgsl' },
    ];
    const { results } = await engine.run(project({ variants, reference: 'model' }), { live: true });
    expect(results.map(({ verdict }) => verdict)).toEqual(['skipped', 'unverified']);
  });

  it('does not quietly trust a reference that fills nothing, or puts NaN in an integer', async () => {
    const wgsl = each('out[id.x] = 0;');
    expect((await outcome({ wgsl, js: 'return x.map((v) => 2 * v)' })).said).toMatch(
      /^error\nreference .* `x`, `out`, `len`/,
    );
    expect((await outcome({ wgsl, dtype: 'I32', js: 'out.fill(x[it.N])' })).said).toMatch(
      /^error\nreference .*NaN in `out`/,
    );
  });

  it('keeps apart the answers for params that JSON would write alike', async () => {
    const verdict = async (lo) =>
      (await outcome({ params: [['lo', 'f32', lo]], js: 'out.set(x.map((v) => Math.max(2 * v, it.lo)))' })).verdict;
    expect([await verdict(-Infinity), await verdict(Infinity)]).toEqual(['pass', 'fail']);
  });

  it('gives the reference the f32 that the kernel gets', async () => {
    const options = {
      wgsl: each('out[id.x] = 1 + 1e6 * (gain - 0.1f);'),
      params: [['gain', 'f32', 0.1]],
      js: 'out.fill(1 + 1e6 * (it.gain - Math.fround(0.1)))',
    };
    expect((await outcome(options)).said).toBe('pass');
  });
});

describe('timing', () => {
  const cost = { flops: '3 * len', bytes_moved: '2 * len * dtype_bytes' };

  it('measures against the first variant that is right, with rates from the cost', async () => {
    const { results } = await engine.run(
      project({ wgsl: { wrong: each('out[id.x] = 0;'), one: DOUBLE, two: `${DOUBLE}const a = 1;` }, cost }),
    );
    const [wrong, one, two] = results;
    expect(wrong).toMatchObject({ medianNs: null, speedup: null, timing: null });
    expect(one).toMatchObject({ baseline: 'one', speedup: 1, gflops: 30 / one.medianNs, gbps: 80 / one.medianNs });
    expect(two).toMatchObject({
      baseline: 'one',
      speedup: one.medianNs / two.medianNs,
      paired: [{ variant: 'one', speedup: expect.closeTo(1 / one.paired[0].speedup) }],
      timing: { clock: 'timestamp' },
    });
  });

  it('uses the wall clock, and says so, without timestamp queries', async () => {
    const { timing } = await outcome({}, engineOnCountedClock());
    expect(timing).toMatchObject({ clock: 'wall', medianNs: 5e6 });
    expect(timing.batch).toBeGreaterThan(1);
  });

  it('gives up timestamps that cannot be true', async () => {
    // Queries that are never resolved read as zero.
    const change = (device) => {
      const create = device.createCommandEncoder.bind(device);
      return Object.assign(device, { createCommandEncoder: () => Object.assign(create(), { resolveQuerySet() {} }) });
    };
    const lying = engineOn({ gpu: gpuWith({ change }) });
    expect((await outcome({}, lying)).timing.clock).toBe('wall');
    await lying.dispose();
  });
});

describe('runs', () => {
  function spied() {
    const pipelines = vi.fn();
    const reference = vi.fn(callReference);
    const change = (device) => {
      const create = device.createComputePipelineAsync.bind(device);
      return Object.assign(device, { createComputePipelineAsync: (wanted) => (pipelines(), create(wanted)) });
    };
    return { pipelines, reference, engine: engineOn({ gpu: gpuWith({ change }), callReference: reference }) };
  }

  it('redo only what an edit touched', async () => {
    const { engine, pipelines, reference } = spied();
    const run = async (options) => (await engine.run(project({ len: 11, ...options }), { live: true })).results;
    const first = await run({ wgsl: { a: DOUBLE, b: `${DOUBLE}const b = 1;` } });
    expect(await run({ wgsl: { a: `// A comment.\n${DOUBLE}`, b: `${DOUBLE}const b = 1;` } })).toEqual(first);
    await run({ wgsl: { a: DOUBLE, b: each('out[id.x] = x[id.x] + x[id.x];') } });
    // One is the empty dispatch's.
    expect([pipelines.mock.calls.length, reference.mock.calls.length]).toEqual([4, 1]);
    // The first mismatch has the reference called on moved inputs, and the next one reuses those calls.
    const edited = await run({ wgsl: { a: DOUBLE, b: each('out[id.x] = 0;') } });
    expect(edited.map(({ verdict }) => verdict)).toEqual(['pass', 'fail']);
    const calls = reference.mock.calls.length;
    await run({ wgsl: { a: DOUBLE, b: each('out[id.x] = 1;') } });
    expect([pipelines.mock.calls.length, reference.mock.calls.length]).toEqual([6, calls]);
    await engine.dispose();
  });

  it('never reuse a verdict after the reference, the data, the bounds or the lines change', async () => {
    const wgsl = each('out[id.x] = 2 * abs(x[id.x]);');
    expect((await outcome({ wgsl, cases: given([1]) })).verdict).toBe('pass');
    expect((await outcome({ wgsl, cases: given([1]), js: 'out.fill(3)' })).verdict).toBe('fail');
    expect(
      (await outcome({ wgsl, cases: given([1]), js: 'out.fill(3)', precision: { max_absolute: 1 } })).verdict,
    ).toBe('pass');
    expect((await outcome({ wgsl, cases: given([-1]) })).said).toContain('k.wgsl:3');
    expect((await outcome({ wgsl: `\n${wgsl}`, cases: given([-1]) })).said).toContain('k.wgsl:4');
  });

  it('stop when cancelled, and the next one works', async () => {
    const stop = new AbortController();
    const onResult = vi.fn(() => stop.abort(new Error('cancelled')));
    await expect(
      engine.run(project({ wgsl: { a: DOUBLE, b: DOUBLE } }), { signal: stop.signal, onResult }),
    ).rejects.toThrow('cancelled');
    expect(onResult).toHaveBeenCalledOnce();
    expect((await outcome({})).said).toBe('pass');
  });

  it.each([
    ['verifying', 1],
    ['timing', 4],
  ])('wait to be asked after the device is lost in %s', async (_, fatal) => {
    let [devices, submits] = [0, 0];
    const change = (device) => {
      const finish = device.createCommandEncoder.bind(device);
      devices++;
      return Object.assign(device, { createCommandEncoder: () => (++submits === fatal && device.destroy(), finish()) });
    };
    const fragile = engineOn({ gpu: gpuWith({ change }), simulation: 'without-adapter' });
    const files = project({ wgsl: { a: DOUBLE, b: `${DOUBLE}const b = 1;` } });
    const said = async (live) =>
      (await fragile.run(files, { live })).results.map((one) =>
        [one.verdict, ...one.findings.map(({ code, message }) => `${code} ${message}`)].join(' '),
      );
    const lost = Array(2).fill(expect.stringMatching(/^error device-lost .*until you run it again/));
    expect([await said(true), await said(true), devices]).toEqual([lost, lost, 1]);
    expect([await said(false), await said(true), devices]).toEqual([['pass', 'pass'], ['pass', 'pass'], 2]);
    await fragile.dispose();
  });
});
