// `generate`, `verify`, `valid`, `order` and a case's `reference`, through runs, checks, the debugger and exports.
import { afterAll, describe, expect, it } from 'vitest';
import { verify } from '../export/embedded/verify.ts';
import { exported } from '../export/testing.ts';
import { createKernel } from '../runtime/kernel.ts';
import { debugged } from '../threads/testing.ts';
import { inputsOf } from './queries/inputs.ts';
import { DOUBLE, engine, gpu, main, outcome, project } from './testing.ts';

const device = await (await gpu.requestAdapter()).requestDevice();
afterAll(() => device.destroy());

const said = async (options) => (await outcome(options)).said;
const input = (more) => ({ accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'], ...more }] } });

async function checked(options, more = { quick: true }) {
  const { results, audits } = await engine.check(project(options), { live: true, ...more });
  return {
    results,
    codes: [...new Set(results.flatMap(({ findings }) => findings.map(({ code }) => code)))],
    counterexamples: audits[0].counterexamples,
    statuses: Object.fromEntries(audits[0].claims.map(({ kind, status }) => [kind, status])),
  };
}

async function onPage(html) {
  const { program, operands, testData } = JSON.parse(/id="contents">(.*)<\/script>/.exec(html)[1]);
  const blocks = [...html.matchAll(/class="block">([^<]*)/g)].map(([, block]) => block);
  return verify(device, await createKernel(device, [program]), operands, testData, blocks);
}

describe('valid and order', () => {
  const COUNT = { name: 'count', shape: [], dtype_rule: 'fixed(U32)', aliasing: 'accumulate(count)' };
  const appending = (row, index = 'len - 1 - id.x') =>
    `var<storage, read_write> count: atomic<u32>;
    ${main(`if (id.x >= len) { return; } let i = ${index};\nif (x[i] > 0) { let at = atomicAdd(&count, 1u);\n${row} }`)}`;
  const ROW = 'out[at] = sqrt(x[i]) / 3; index[at] = i;';
  const append = (row = ROW, more = {}) => ({
    ...input({ range: [-1, 1] }),
    len: 40,
    wgsl: appending(row),
    return: {
      outputs: [
        { name: 'out', shape: ['len'], valid: 'count', order: 'any' },
        { name: 'index', shape: ['len'], dtype_rule: 'fixed(U32)', valid: 'count' },
        COUNT,
      ],
    },
    js: 'x.forEach((v, i) => { if (v > 0) { out[it.count[0]] = Math.sqrt(v) / 3; it.index[it.count[0]++] = i; } })',
    ...more,
  });
  const WRONG = 'out[at] = sqrt(x[i]) / 3;\nif (at == 2) { out[at] = 7; }\nindex[at] = i;';

  it('never take a legal order for a fault', async () => {
    const { codes, statuses } = await checked(append(ROW, { determinism: 'bitwise' }));
    expect(codes.filter((code) => code !== 'idle-reference')).toEqual([]);
    expect(statuses).toMatchObject({ answers: 'held', order: 'held', determinism: 'held' });
  });

  it('hold outputs with one count to one order', async () => {
    const shifted = append('out[at] = sqrt(x[i]) / 3; index[at ^ u32(at < 2)] = i;');
    expect(await said(shifted)).toMatch(/^fail\nmismatch .* 2 of \d+ elements/);
  });

  it('place a wrong row at its store, and debug the thread that wrote it', async () => {
    expect(await said(append(WRONG))).toMatch(/^fail\nmismatch k.wgsl:7 1 of \d+ elements of `out` .* got 7/);
    const { cell } = await debugged(append(WRONG), null);
    expect(cell).toMatchObject({ name: 'out[2]', got: 7, wrong: true });
    expect((await debugged(append(WRONG), 'out[3]')).cell.wrong).toBe(false);
  });

  it('allow each row its own slack', async () => {
    const options = append('out[at] = x[i] * 1001 - y[i] * 1001; index[at] = i;');
    const js = options.js.replace('Math.sqrt(v) / 3', 'v * 1001 - it.y[i] * 1001');
    const inputs = [...options.accept.inputs, { name: 'y', dtypes: ['F32'], shape: ['len'] }];
    const cases = [{ dims: { len: 40 }, inputs: { x: { iota: 0.3 }, y: { iota: 0.3001 } } }];
    expect(await said({ ...options, js, accept: { inputs }, cases })).toBe('pass');
  });

  it('take a variant as the reference, and stated rows that stop early', async () => {
    const wgsl = { k: appending(ROW), forwards: appending(ROW, 'id.x') };
    expect(await said(append(ROW, { wgsl, reference: 'forwards' }))).toBe('pass');
    const outputs = { out: { values: [1, 2] }, index: { values: [0, 2] }, count: { values: [2] } };
    const cases = [{ dims: { len: 3 }, inputs: { x: { values: [9, -1, 36] } }, outputs }];
    expect(await said(append(ROW, { reference: null, cases }))).toBe('pass');
  });

  it('serve a struct whose count comes before its array', async () => {
    const wgsl = `struct Hit { i: u32, v: f32 } struct Hits { count: atomic<u32>, items: array<Hit> }
      var<storage, read_write> out: Hits;
      ${main('if (id.x < len && x[len - 1 - id.x] > 0) { out.items[atomicAdd(&out.count, 1u)] = Hit(len - 1 - id.x, x[len - 1 - id.x]); }')}`;
    const output = { element: 'Hits', valid: 'out.count', order: 'any', aliasing: 'accumulate(out)' };
    const js =
      'x.forEach((v, i) => { if (v > 0) { out.items.i[out.count[0]] = i; out.items.v[out.count[0]++] = v; } })';
    expect(await said({ wgsl, output, js })).toBe('pass');
    expect((await onPage((await exported({ wgsl, output, js })).text('page'))).findings).toEqual([]);
    expect(await said({ wgsl: wgsl.replace('Hit(len - 1 - id.x', 'Hit(id.x'), output, js })).toMatch(/^fail\nmismatch/);
  });

  it('hold on the exported page', async () => {
    const html = (await exported(append())).text('page');
    expect((await onPage(html)).findings).toEqual([]);
    expect((await onPage(html.replace('index[at] = i', 'index[at] = id.x'))).findings[0]).toMatch(/^Wrong: /);
  });

  it.each([
    [{ valid: 'cuont' }, 'Did you mean `count`?'],
    [{ valid: 'out' }, 'cannot have a `valid` itself'],
    [{ order: 'sorted' }, '`sorted` is not a value of `order`'],
    [{ order: 'any', shape: [] }, 'is a scalar'],
  ])('refuse %j', async (output, message) => {
    const options = { return: { outputs: [{ name: 'out', shape: ['len'], ...output }, COUNT] } };
    await expect(outcome(options)).rejects.toThrow(message);
  });
});

describe('generate', () => {
  const generated = (body, more = {}) => ({
    ...input({ generate: 'make.js' }),
    files: { 'make.js': `export default function ({ x, len, random }) {\n${body}\n}` },
    ...more,
  });
  const RISING = 'let v = 0; for (let i = 0; i < len; i++) x[i] = v += random();';
  const LAST = { wgsl: main('if (id.x < len) { out[id.x] = x[len - 1]; }'), js: 'out.fill(Math.max(...x))' };

  it('fills generated cases too, from several seeds', async () => {
    const { codes, results } = await checked(generated(RISING, LAST));
    expect(codes).toEqual([]);
    expect(new Set(results.map((one) => /seed=\d/.exec(one.case)?.[0])).size).toBeGreaterThan(5);
  });

  it('gives the same numbers for a seed, from `Math.random` too, and shows them once a run has', async () => {
    const preview = (options) => inputsOf(project(options), {}).value[0].preview;
    const [first, same, other] = [
      ['random', 1],
      ['Math.random', 1],
      ['random', 2],
    ].map(([call, seed]) => generated(`x[0] = ${call}();`, { cases: [{ dims: { len: 1 }, seed }] }));
    expect(preview(first)).toBe('not run yet');
    for (const options of [first, same, other]) await outcome(options);
    expect([first, same, other].map(preview)).toEqual(['0.465224', '0.465224', '0.856376']);
  });

  it('fills all the inputs that name one function in one call', async () => {
    const inputs = ['x', 'y'].map((name) => ({ name, dtypes: ['F32'], shape: ['len'], generate: 'make.js' }));
    const files = { 'make.js': 'export default ({ x, y, random }) => x.forEach((_, i) => (x[i] = y[i] = random()));' };
    expect(await said({ accept: { inputs }, files, wgsl: DOUBLE.replace('2 *', 'y[id.x] +') })).toBe('pass');
  });

  it.each([
    ['return x.map(random);', /make.js:1 The `generate` function writes `x` on no written case/],
    ['throw new Error("no");', /make.js:2 The `generate` function threw Error: no/],
    ['x[0] = random.constructor("return process")();', /make.js:2 The `generate` function threw EvalError/],
  ])('is an error where it does: %s', async (body, message) => {
    expect(await said(generated(body))).toMatch(message);
  });

  it('is tuned and exported', async () => {
    const made = await exported(generated(RISING, { ...LAST, dynamic: ['len'] }), { policy: { mode: 'explore' } });
    expect([made.verdict, made.programs[0].free]).toEqual(['pass', ['len']]);
    expect(await onPage(made.text('page'))).toMatchObject({ findings: [], compared: 10 });
  });
});

describe('verify', () => {
  const verified = (body, more = {}) => ({
    reference: null,
    verify: 'verify.js',
    files: { 'verify.js': `export default function ({ x, out }) {\n${body}\n}` },
    ...more,
  });
  const DOUBLED = 'if (out.some((v, i) => v !== 2 * x[i])) throw new Error("not doubled");';
  const ticketing = (ticket) => `var<storage, read_write> next: atomic<u32>;
    ${main(`if (id.x < len) { ${ticket} }`)}`;
  const tickets = (ticket) =>
    verified('if (new Set(out).size < out.length) throw new Error("a ticket is given twice");', {
      wgsl: ticketing(ticket),
      variant: { scratch: [{ name: 'next', shape: [], dtype: 'U32' }] },
    });

  it.each([
    [DOUBLED, /^pass$/],
    [DOUBLED.replace('2', '3'), /^fail\nproperty k.wgsl:3 .* throws: not doubled\.$/],
    ['return out[0] === 7;', /^fail\nproperty .* returns false/],
    [')', /^error\nreference verify.js:2 The `verify` function has a syntax error/],
  ])('judges by: %s', async (body, message) => {
    expect(await said(verified(body))).toMatch(message);
  });

  it('judges each schedule, whose outputs may differ', async () => {
    const right = await checked(tickets('out[id.x] = f32(atomicAdd(&next, 1u));'));
    expect([right.codes, right.statuses.order, right.statuses.answers]).toEqual([[], 'held', 'held']);
    const wrong = await checked(tickets('out[id.x] = f32(atomicLoad(&next)); atomicAdd(&next, 1u);'), { bail: true });
    expect(wrong.codes.join()).toMatch(/order-dependent|property/);
  });

  it('shrinks a failure', async () => {
    const { counterexamples } = await checked(
      verified(DOUBLED, { wgsl: DOUBLE.replace('2 *', 'f32(2 + id.x / 16) *') }),
    );
    expect(counterexamples[0]).toMatchObject({ case: { name: 'property', dims: { len: 17 } } });
  });

  it('leaves an exported page only the outputs that it accepted', async () => {
    const made = await exported(verified(DOUBLED));
    expect([made.verdict, made.text('page').includes('not doubled')]).toEqual(['pass', false]);
    expect(await onPage(made.text('page'))).toMatchObject({ findings: [], differs: false });
    expect(await onPage(made.text('page').replace('2 * x', '3 * x'))).toMatchObject({ findings: [], differs: true });
  });
});

it("a case's reference variant is unverified there, which `test` lets by", async () => {
  const options = {
    wgsl: { k: DOUBLE, judge: DOUBLE.replace('2 * x[id.x]', 'x[id.x] + x[id.x]') },
    js: 'if (len === 1000) throw 1; out.set(x.map((v) => 2 * v))',
    cases: [{ dims: { len: 5 } }, { dims: { len: 1000 }, reference: 'judge' }],
  };
  const { results, diagnostics } = await engine.check(project(options), { strict: true, quick: true });
  const large = results.filter((one) => one.case === 'len=1000');
  expect([large.map(({ verdict }) => verdict), diagnostics]).toEqual([['pass', 'unverified'], []]);
  expect(await said({ cases: [{ dims: { len: 5 }, reference: 'kk' }] })).toMatch(/binding .* Did you mean `k`/);
});
