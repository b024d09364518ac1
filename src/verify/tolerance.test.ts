// The default tolerance from both sides: each right kernel passes, and a slip of the same kernel fails.
import { describe, expect, it } from 'vitest';
import { engine, main, outcome, project } from '../engine/testing.ts';
import { scaleOf } from './tolerance.ts';

const each = (value) => main(`let i = id.x; if (i < len) { let v = x[i]; out[i] = ${value}; }`, 64);
const on = (x, len = 500) => ({ cases: [{ dims: { len }, inputs: { x } }] });
const mapped = (js) => `out.set(x.map((v, i) => ${js}))`;
const verdicts = async (options) =>
  (await engine.run(project(options), { live: true })).results.map(({ verdict, findings }) =>
    verdict === 'pass' ? verdict : findings[0].code,
  );

describe('element by element', () => {
  it.each([
    ['a mask', [-1, 1], 'i % 2 ? -1e9 : v', 'select(v, -1e9, i % 2 == 1)', 'select(0.0, -1e9, i % 2 == 1)'],
    ['a sentinel', [0, 1e-6], 'i % 2 ? -1 : v', 'select(v, -1, i % 2 == 1)', 'select(1.01 * v, -1, i % 2 == 1)'],
    ['one sentinel', [0, 1e-6], 'i ? v : -1', 'select(-1, v, i > 0)', 'select(-1, 1.01 * v, i > 0)'],
    ['a wide range', [-20, 20], 'Math.exp(v)', 'exp(v)', 'exp(max(v, 0))'],
    ['a constant', [0, 100], 'Math.PI * v', '3.14159265 * v', '3.14 * v'],
    ['a scaled sine', [-3, 3], '1000 * Math.sin(v)', '1000 * sin(v)', '1001 * sin(v)'],
    ['a shrunk sine', [-3, 3], 'Math.sin(v) / 1e4', 'sin(v) / 1e4', 'sin(v) / 1.01e4'],
    ['a large angle', [-1e4, 1e4], 'Math.cos(1.1 * v)', 'cos(1.1 * v)', 'cos(1.1001 * v)'],
    ['close sines', [-1, 1], 'Math.sin(v + 0.1) - Math.sin(v)', 'sin(v + 0.1) - sin(v)', 'sin(v + 0.11) - sin(v)'],
    ['lanes', [-1, 1], 'Math.cos(v) - Math.cos(2 * v)', 'dot(cos(vec2(v, 2 * v)), vec2(1, -1))', 'cos(v) - 1'],
    ['a clamp', [0, 0.02], 'Math.min(Math.cos(v), 1) - 1', 'min(cos(v) + 2e-4, 1) - 1', 'cos(v) - 1.01'],
    ['tan', [-1.5, 1.5], 'Math.tan(v)', 'tan(v)', 'tan(v) + 0.01'],
    ['acos', [-1, 1], 'Math.acos(v)', 'acos(v)', 'acos(v) * 1.002'],
    ['atan2', [-9, 9], 'Math.atan2(v, 2)', 'atan2(v, 2)', 'atan2(v, 2.01)'],
    ['pow', [0.5, 1.5], 'v ** 40', 'pow(v, 40)', 'pow(v, 40.01)'],
    ['sinh near 0', [-1e-3, 1e-3], 'Math.sinh(v)', 'sinh(v)', 'sinh(1.01 * v)'],
    ['asinh', [-30, 30], 'Math.asinh(v)', 'asinh(v)', 'log(2 * abs(v))'],
    ['acosh', [1, 1.01], 'Math.acosh(v)', 'acosh(v)', 'sqrt(2 * (v - 1))'],
    ['atanh', [-0.01, 0.01], 'Math.atanh(v)', 'atanh(v)', '1.01 * v'],
    ['expm1', [0, 1e-3], 'Math.expm1(v)', 'exp(v) - 1', '1.01 * v'],
    ['the tail of softplus', [-12, -8], 'Math.log1p(Math.exp(v))', 'log(1 + exp(v))', 'log(1 + exp(v + 0.1))'],
    ['a difference', [1, 1.001], 'v * v - 1.001', 'v * v - 1.001', 'v * v - 1.00101'],
  ])('%s', async (_, uniform, js, right, wrong) => {
    const wgsl = { right: each(right), wrong: each(wrong) };
    expect(await verdicts({ wgsl, js: mapped(js), ...on({ uniform }) })).toEqual(['pass', 'mismatch']);
  });

  it('gives a long row of equal values no allowance for length', async () => {
    const options = { wgsl: each('3.14 * v'), js: mapped('Math.PI * v'), ...on({ constant: 0.7 }, 100_000) };
    expect(await verdicts(options)).toEqual(['mismatch']);
  });

  it('keeps a built-in apart from a function of the same name, and from a constant', async () => {
    const wgsl = `const HALF = cos(1.0471976); fn abs(v: f32) -> f32 { return 1.0 - v; }
      ${main('const ONE = exp(0f); let i = id.x; if (i < len) { out[i] = abs(cos(x[i])) * 2 * HALF * ONE; }')}`;
    expect(await verdicts({ wgsl, js: mapped('1 - Math.cos(v)'), ...on({ uniform: [-0.01, 0.01] }) })).toEqual([
      'pass',
    ]);
  });

  it('says so where the built-ins may be off by more than the answer', async () => {
    const options = { wgsl: each('1 - cos(v)'), js: mapped('1 - Math.cos(v)'), ...on({ uniform: [-0.01, 0.01] }) };
    expect((await outcome(options)).said).toMatch(/^pass\nweak-tolerance .* Add a case with other data/);
  });

  it.each([
    ['on the edge', { iota: 1 }, 'Math.floor(v)', 'floor(v) - 1'],
    ['at a tie', { constant: 3 }, '(v >= x[0] ? 5 : 0)', '0.0'],
    ['just short of the edge', { constant: 6.9999995 }, 'Math.floor(v)', 'round(v)'],
  ])('is not widened by a jump %s', async (_, x, js, wrong) => {
    expect(await verdicts({ wgsl: each(wrong), js: mapped(js), ...on(x, 50) })).toEqual(['mismatch']);
  });

  it.each([{}, { precision: { max_ulp: 0 } }])('lets a subnormal be zero, and no normal number: %o', async (bound) => {
    const options = { wgsl: each('0.0'), js: mapped('v'), ...bound };
    expect(await verdicts({ ...options, ...on({ constant: 1e-38 }) })).toEqual(['pass']);
    expect(await verdicts({ ...options, ...on({ constant: 1.2e-38 }) })).toEqual(['mismatch']);
  });
});

describe('sums', () => {
  const total = (count) => main(`var sum = 0.0; for (var i = 0u; i < ${count}; i++) { sum += x[i]; } out[0] = sum;`, 1);
  const summing = (missing) => ({
    wgsl: { right: total('len'), wrong: total(`len - ${missing}`) },
    output: { shape: [1] },
    js: 'out[0] = x.reduce((a, b) => a + b)',
  });

  it.each([
    ['equal terms', { constant: 0.1 }, 100_000, 1000],
    ['other equal terms', { constant: 0.3 }, 100_000, 1000],
    ['nearly equal terms', { uniform: [100, 100.01] }, 100_000, 1000],
    ['scattered terms', { uniform: [0, 1] }, 100_000, 64],
    ['terms that cancel', { uniform: [-1000, 1000] }, 100_000, 1],
    ['a few terms that cancel', { values: [1e6, 0.3, -1e6, 20] }, 4, 1],
  ])('of %s', async (_, x, len, missing) => {
    expect(await verdicts({ ...summing(missing), ...on(x, len) })).toEqual(['pass', 'mismatch']);
  });

  const normed = (divisor, variance) =>
    main(
      `var mean = 0.0; for (var i = 0u; i < len; i++) { mean += x[i]; } mean /= f32(len);
      var sum = 0.0; for (var i = 0u; i < len; i++) { sum += ${variance}; }
      for (var i = 0u; i < len; i++) { out[i] = (x[i] - mean) * inverseSqrt(abs(sum) / f32(${divisor}) + 1e-5); }`,
      1,
    );
  const CENTRED = '(x[i] - mean) * (x[i] - mean)';
  const layerNorm = {
    variant: { threads: [1] },
    js: `const mean = x.reduce((a, b) => a + b) / len;
      const variance = x.reduce((a, v) => a + (v - mean) ** 2, 0) / len;
      out.set(x.map((v) => (v - mean) / Math.sqrt(variance + 1e-5)))`,
  };

  it('in a layer norm: 767 for 768, and a variance that cancels', async () => {
    const right = normed('len', CENTRED);
    const fewer = { right, wrong: normed('len - 1', CENTRED) };
    const unstable = { right, wrong: normed('len', 'x[i] * x[i] - mean * mean') };
    expect(await verdicts({ ...layerNorm, wgsl: fewer, len: 768 })).toEqual(['pass', 'mismatch']);
    const offset = on({ uniform: [1000, 1000.2] }, 64);
    expect(await verdicts({ ...layerNorm, wgsl: unstable, ...offset })).toEqual(['pass', 'mismatch']);
    expect(await verdicts({ ...layerNorm, wgsl: right, ...on({ constant: 0.1 }, 768) })).toEqual(['pass']);
  });

  const window = (from, to, by) =>
    main(
      `let i = i32(id.x); if (id.x >= len) { return; } var sum = 0.0;
      for (var k = ${from}; k != ${to}; k += ${by}) { sum += x[(i + k) % i32(len)] * x[(3 * i + 7 * k + 1) % i32(len)]; }
      out[i] = sum;`,
      64,
    );
  const products = {
    wgsl: { forwards: window(0, 1000, 1), backwards: window(999, -1, -1), short: window(0, 999, 1) },
    js: 'for (let i = 0; i < len; i++) for (let k = 0; k < 1000; k++) out[i] += x[(i + k) % len] * x[(3 * i + 7 * k + 1) % len]',
    ...on({ uniform: [-1000, 1000] }, 5003),
  };

  it('of products, of which some cancel to nearly nothing', async () => {
    expect(await verdicts(products)).toEqual(['pass', 'pass', 'mismatch']);
  });

  it('against a reference variant that adds in another order', async () => {
    const { results } = await engine.run(project({ ...products, reference: 'forwards' }), { live: true });
    expect(results.map(({ verdict }) => verdict)).toEqual(['unverified', 'pass', 'fail']);
  });
});

describe('the reference variant', () => {
  const variants = ['model', 'other'].map((variant) => ({ variant, entry_point: 'k.wgsl', tune: { BIAS: [0, 1] } }));
  const files = project({ wgsl: each('2 * v + BIAS'), variants, reference: 'model' });

  it('keeps its own tune values where others are set', async () => {
    const { results } = await engine.run(files, { selection: { set: { BIAS: 1 } }, timing: false });
    expect(results.map(({ verdict }) => verdict)).toEqual(['fail', 'fail']);
  });

  it('that stops compiling is an error for the others, though it was skipped before', async () => {
    const other = { variant: 'other', entry_point: 'k.wgsl' };
    const run = async (model) => {
      const options = { variants: [{ variant: 'model', entry_point: 'm.wgsl', ...model }, other], reference: 'model' };
      const { results } = await engine.run(project({ ...options, files: { 'm.wgsl': 'fn (' } }), { live: true });
      return results.map(({ verdict }) => verdict);
    };
    expect(await run({ where: ['len > 99'] })).toEqual(['skipped', 'unverified']);
    expect(await run({})).toEqual(['error', 'error']);
  });
});

it('says so where the reference refuses moved inputs', async () => {
  const js = `if (x.some((v) => v !== Math.fround(v))) throw 'not f32'; ${mapped('v')}`;
  expect((await outcome({ wgsl: each('2 * v'), js })).said).toMatch(/^fail\nmismatch .*No slack.*not f32/);
});

describe('integers', () => {
  const aged = (ticks) => `struct P { pos: vec3f, age: i32 }
    @group(0) @binding(0) var<storage> before: array<P>;
    @group(0) @binding(1) var<storage, read_write> after: array<P>;
    ${main(`if (id.x < len / 4) { after[id.x] = P(before[id.x].pos / 3, ${ticks}); }`)}`;

  it.each([1, 1 << 30, -1, 0])('in a struct match to the bit: %i', async (age) => {
    const js = `const floats = Float32Array.from(x, (v) => v / 3); const words = new Int32Array(floats.buffer);
      for (let i = 3; i < len; i += 4) words[i] = ${age}; out.set(floats)`;
    const wgsl = { right: aged(age), wrong: aged(age - 1), sign: aged(age === 0 ? 'i32(-2147483648)' : 0) };
    expect(await verdicts({ wgsl, js, len: 16 })).toEqual(['pass', 'mismatch', 'mismatch']);
  });

  it('name Math.fround only where the last bit of an input decides', async () => {
    const binned = (values, value) =>
      outcome({
        wgsl: each(`u32(${value})`),
        js: mapped('v * 10'),
        output: { dtype_rule: 'fixed(U32)' },
        ...on({ values }, values.length),
      });
    expect((await binned([0.15, 0.7], 'v * 10')).said).toMatch(/^fail\nmismatch .*`Math.fround`/);
    expect((await binned([0.15, 0.65], 'ceil(v * 10)')).said).toMatch(/^fail\nmismatch (?!.*fround)/);
  });
});

describe('a faulty reference', () => {
  const ZEROS = each('0.0');

  it.each([
    ['returns its answer', 'return x.map((v) => 2 * v)', /writes `out` on no written case.*`x`, `out`, `len`/],
    ['fills a copy', 'out.slice().fill(1)', /writes `out` on no written case/],
    ['gives only NaN', 'out.set(x.map((v) => v * it.gian))', /gives only NaN for `out`/],
  ])('%s', async (_, js, message) => {
    const { verdict, findings } = await outcome({ wgsl: ZEROS, js });
    expect(verdict).toBe('error');
    expect(findings).toMatchObject([
      { code: 'reference', file: 'reference.js', message: expect.stringMatching(message) },
    ]);
  });

  it('is not one that writes zeros, or writes on another case, or whose case states the zeros', async () => {
    const js = 'x.forEach((v, i) => v > 5 && (out[i] = v))';
    const wgsl = each('select(0, v, v > 5)');
    const quiet = { name: 'quiet', dims: { len: 2 } };
    const loud = { name: 'loud', dims: { len: 2 }, inputs: { x: { constant: 6 } } };
    const stated = { ...quiet, name: 'stated', outputs: { out: { values: [0, 0] } } };
    expect(await verdicts({ wgsl, js, cases: [quiet] })).toEqual(['reference']);
    expect(await verdicts({ wgsl, js, cases: [quiet, loud] })).toEqual(['pass', 'pass']);
    expect(await verdicts({ wgsl, js, cases: [quiet, stated] })).toEqual(['pass', 'pass']);
    expect((await outcome({ wgsl, js: mapped('(v > 5 ? v : 0)') })).said).toMatch(/^pass\nidle-reference/);
  });
});

it('takes the scale from values of at most 1, less sentinels', () => {
  expect(scaleOf(Float64Array.of(0.5, -0.5, 1e9, NaN))).toBe(0.5);
  expect(scaleOf(Float64Array.of(-1, -1, 2 ** -20, -(2 ** -20)))).toBe(2 ** -20);
  expect(scaleOf(Float64Array.of(2, Infinity))).toBe(0);
});
