import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { unwrap } from '../base/outcome.ts';
import { resolveContract, resolveProject } from '../contract/resolve.ts';
import { scratchBytesOf } from '../plan/plan.ts';
import { planVariant } from '../plan/planner.ts';
import { problemsOf } from '../verify/select.ts';
import { engine, main, project } from './testing.ts';
import { untrustedReason } from './trust.ts';

const each = (body) => main(`let i = id.x; if (i < size) { ${body} }`);
const V = { name: 'v', dtypes: ['F32', 'U32'], shape: ['size'] };
const ONCE = { kernel: 'part', bind: { v: 'x', r: 'out' } };
const plus = (amount) => `out.set(x.map((v) => v + ${amount}))`;

/** `k` runs `steps`, which may call `part`, in a contract of another folder. That adds 1 to `v`, giving `r`. */
function calling(steps, js, { wgsl = each('r[i] = v[i] + 1;'), inputs = [V], r, fields, caller, files, ...part } = {}) {
  const section = {
    kernel: 'part',
    accept: { inputs, ...(fields && { op_params: { fields } }) },
    return: { outputs: [{ name: 'r', shape: ['size'], ...r }] },
    cases: [{ dims: { size: 3 }, ...(fields && { params: { by: 1 } }) }],
    ...(!part.variants && !part.steps && { entry_point: 'part.wgsl' }),
    ...part,
  };
  const contract = `\`\`\`fkc\n${stringify(section, { aliasDuplicateObjects: false })}\`\`\`\n`;
  const variants = [{ variant: 'v', scratch: [{ name: 't', shape: ['len'] }], steps }];
  return project({
    dtype: 'U32',
    js,
    variants,
    files: { 'lib/p.fkc.md': contract, 'lib/part.wgsl': wgsl, ...files },
    ...caller,
  });
}

async function run(...args) {
  const { results, diagnostics } = await engine.run(calling(...args), { live: true, selection: { kernel: 'k' } });
  if (results.length === 0) throw new Error(JSON.stringify(diagnostics));
  const { verdict, findings } = results[0];
  return { ...results[0], said: [verdict, ...findings.map((f) => `${f.code} ${f.file} ${f.message}`)].join('\n') };
}
const said = async (...args) => (await run(...args)).said;
const again = (repeat) => [ONCE, { kernel: 'part', repeat, swap: ['out', 't'], bind: { v: 'out', r: 't' } }];

describe('a callee', () => {
  it('needs no cases of its own, unless nothing calls it', async () => {
    const files = calling([ONCE], plus(1), { cases: undefined });
    const { results, diagnostics } = await engine.run(files, { live: true });
    expect(results.map(({ kernel, verdict }) => `${kernel} ${verdict}`)).toEqual([
      'k pass',
      'part skipped',
      'part skipped',
    ]);
    expect([diagnostics, resolveContract('lib/p.fkc.md', files).diagnostics]).toEqual([[], []]);
    files.delete('contract.fkc.md');
    expect(resolveProject(files).diagnostics).toMatchObject([{ severity: 'error', code: 'binding' }]);
  });

  it('has its scratch zeroed on each call', async () => {
    const wgsl = each('s[i] += 1; r[i] = v[i] + s[i];');
    expect(await said(again(3), plus(4), { wgsl, scratch: [{ name: 's', shape: ['size'] }] })).toBe('pass');
  });

  it('starts an accumulated output at zero on each call', async () => {
    expect(await said(again(3), plus(4), { wgsl: each('r[i] += v[i] + 1;'), r: { aliasing: 'accumulate(r)' } })).toBe(
      'pass',
    );
  });

  it('works in place on a copy, or on the one buffer that is bound', async () => {
    const part = { wgsl: each('r[i] += 1;'), r: { aliasing: 'in_place(v)' } };
    expect(await said([ONCE, { kernel: 'part', repeat: 2, bind: { v: 'out' } }], plus(3), part)).toBe('pass');
    expect(await said([{ kernel: 'part', bind: { v: 'x' } }, ONCE], plus(2), part)).toMatch(
      /^fail\ninput-changed lib\/part.wgsl/,
    );
  });

  it("works in place on what its input is bound to, though the caller has a buffer of its output's name", async () => {
    const part = { wgsl: each('out[i] += 1;'), r: { name: 'out', aliasing: 'in_place(v)' } };
    const steps = [
      { entry_point: 'fill.wgsl::before' },
      { kernel: 'part', bind: { v: 't' } },
      { entry_point: 'fill.wgsl::after' },
    ];
    const copy = (name, to, from) => main(`if (id.x < len) { ${to}[id.x] = ${from}[id.x]; }`).replace('main', name);
    const files = { 'fill.wgsl': copy('before', 't', 'x') + copy('after', 'out', 't') };
    expect(await said(steps, plus(1), { ...part, files })).toBe('pass');
  });

  it('gets an input apart from its output, though one buffer is bound to both', async () => {
    const steps = [ONCE, { kernel: 'part', repeat: 2, bind: { v: 'out', r: 'out' } }];
    const wgsl = each('r[i] = v[size - 1 - i] + 1;');
    expect(await said(steps, 'out.set(x.map((v) => v + 3).reverse())', { wgsl })).toBe('pass');
  });

  it('may take one buffer twice, even as `read_write`', async () => {
    const declared = ['v', 'w'].map(
      (name, i) => `@group(0) @binding(${i}) var<storage, read_write> ${name}: array<u32>;`,
    );
    const part = { inputs: [V, { ...V, name: 'w' }], wgsl: declared.join('') + each('r[i] = v[i] + w[i];') };
    const steps = [{ kernel: 'part', bind: { v: 'x', w: 'x', r: 'out' } }];
    expect(await said(steps, 'out.set(x.map((v) => 2 * v))', part)).toBe('pass');
  });

  it('hands back an output that a swap has moved', async () => {
    const part = {
      wgsl: each('s[i] += v[i] + 1;'),
      scratch: [{ name: 's', shape: ['size'] }],
      steps: [{ entry_point: 'part.wgsl', repeat: 1, swap: ['s', 'r'] }],
    };
    expect(await said(again(4), plus(5), part)).toBe('pass');
  });

  it('runs without an optional input that nothing is bound to', async () => {
    const part = {
      inputs: [V, { ...V, name: 'w', optional: true }],
      wgsl: each('r[i] = v[i] + select(1, w[i], has_w);'),
    };
    expect(await said([ONCE], plus(1), part)).toBe('pass');
    expect(await said([{ ...ONCE, bind: { ...ONCE.bind, w: 'x' } }], 'out.set(x.map((v) => 2 * v))', part)).toBe(
      'pass',
    );
  });

  it('takes a param by name or by `bind`', async () => {
    const part = { fields: { by: { kind: 'u32' } }, wgsl: each('r[i] = v[i] + by;') };
    const by = (value) => [{ ...ONCE, bind: { ...ONCE.bind, by: value } }];
    expect(await said([ONCE], plus(5), { ...part, caller: { params: [['by', 'u32', 5]] } })).toBe('pass');
    expect(await said(by('len / 2'), plus(5), part)).toBe('pass');
    expect(await said([{ ...by('iteration + 1')[0], repeat: 3 }], plus(3), part)).toBe('pass');
    expect(await said(by('len / 4'), '', part)).toMatch(/^error\nbinding .* whole number .* not 2.5/);
    expect(await said([ONCE], '', part)).toMatch(/^error\nbinding .* needs a value for `by`/);
  });

  it.each([
    ['2 * size + 4', {}, 'pass', 3],
    ['13 - size', {}, 'pass', 3],
    ['ceil(size / 2)', { size: 19 }, 'pass', 19],
    ['ceil(size / 2)', {}, 'No one value of `size`'],
    ['3 * size', {}, 'No one value of `size`'],
    ['7 + 0 * size', { size: 1 }, 'needs `v` to be 7, but `x` is 10'],
  ])('has its dim solved from the extent %s, with %j', async (extent, bind, expected, size) => {
    const part = {
      inputs: [{ ...V, shape: [extent] }],
      r: { shape: [extent] },
      wgsl: main('if (id.x < n) { r[id.x] = size; }'),
    };
    expect(await said([{ ...ONCE, bind: { ...ONCE.bind, ...bind } }], `out.fill(${size})`, part)).toContain(expected);
  });

  it.each([
    [{ inputs: [{ ...V, dtypes: ['F32'] }] }, ONCE.bind, /^error\nbinding .* takes `v` as F32 here, but `x` is U32/],
    [{ inputs: [{ ...V, shape: ['size', 1] }] }, ONCE.bind, /^error\nbinding .* to be \[size, 1\], but `x` is 10/],
    [{}, { r: 'out' }, /^error\nbinding .* needs a buffer for `v`/],
    [{}, { ...ONCE.bind, sise: 1 }, /^error\nbinding .* Did you mean `size`/],
    [{ where: ['size % 3 == 0'] }, ONCE.bind, /^skipped\nnot-eligible .* size=10, does not meet/],
    [
      { steps: [{ kernel: 'k', bind: { x: 'v', out: 'r' } }] },
      ONCE.bind,
      /^error\nbinding .* k\/v → part\/part → k\/v/,
    ],
    [{ kernel: 'part', precision: 3 }, ONCE.bind, /^error\nbinding .* `part`, at lib\/p.fkc.md:\d+, has errors/],
  ])('with %j and %j cannot run', async (part, bind, expected) => {
    expect(await said([{ kernel: 'part', bind }], '', part)).toMatch(expected);
  });

  it('keeps its own `loop_limit`', async () => {
    const wgsl = each('r[i] = v[i]; for (var k = 0u; k < 5000 + v[i]; k++) { r[i] += u32(k == 0); }');
    expect(await said([ONCE], plus(1), { wgsl, loop_limit: 100 })).toMatch(
      /loop-limit lib\/part.wgsl .* after 100 iterations/,
    );
    expect(untrustedReason(calling([ONCE], '', { loop_limit: 1e9 }), { kernel: 'k' })).toMatch(/raises loop_limit/);
  });

  it('gets a strided input as it is or as a dense copy, by its own flags, and reads it with its own clamp', async () => {
    const layout = { contiguous: 'accepted', strided: 'accepted' };
    const caller = {
      accept: { inputs: [{ name: 'x', dtypes: ['U32'], shape: ['len'], layout, clamp: 'mirror' }] },
      cases: [{ dims: { len: 10 }, inputs: { x: { strides: [3] } } }],
    };
    const wgsl = each('r[i] = v_load(i + 1);');
    const js = 'out.set([...x.slice(1), 7])';
    const v = { ...V, clamp: 'constant(7)' };
    expect(await run([ONCE], js, { caller, wgsl, inputs: [{ ...v, layout }] })).toMatchObject({
      said: 'pass',
      contiguizeNs: null,
    });
    const copied = await run([{ ...ONCE, repeat: 3 }], js, { caller, wgsl, inputs: [v] });
    expect(copied.said).toBe('pass');
    expect(copied.parts).toMatchObject([
      { label: 'dense copy of x', runs: 1, ns: copied.contiguizeNs },
      { label: 'part', runs: 3 },
    ]);
  });
});

describe('the choice of a callee', () => {
  const variants = [
    { variant: 'small', entry_point: 'part.wgsl', where: ['size < 4'] },
    { variant: 'any', entry_point: 'part.wgsl', tune: { W: [1, 2] } },
    { variant: 'last', entry_point: 'part.wgsl', tune: { W: [3, 4] }, scratch: [{ name: 's', shape: ['W'] }] },
  ];
  const files = calling([ONCE, { ...ONCE, variant: 'any', repeat: 2 }], '', { variants });
  const told = ({ calls }) =>
    calls.map(({ variant, config, workload }) => `${variant} ${config.W} ${workload.case.name}`);
  const [problem] = problemsOf(files, { kernel: 'k' });

  it('is the first eligible variant, with any tune value that is set', () => {
    expect(told(unwrap(problem.plan(problem.variants[0])))).toEqual(['any 1 size=10', 'any 1 size=10']);
    const [set] = problemsOf(files, { kernel: 'k', set: { W: 2 } });
    expect(told(unwrap(set.plan(set.variants[0])))).toEqual(['any 2 size=10', 'any 2 size=10']);
  });

  it("is the caller's, but for a variant that the step names", () => {
    const planned = planVariant(files, unwrap(problem.workload), problem.variants[0], {}, () => ({
      variant: 'last',
      config: { W: 4 },
    }));
    expect(told(planned)).toEqual(['last 4 size=10', 'any 1 size=10']);
    expect(scratchBytesOf(planned.plan)).toBe(4 * (10 + 4));
  });
});

it("changes a variant's revision with the kernels that it calls, in whichever contract", () => {
  const revision = (part, resolve = resolveProject) =>
    resolve(calling([ONCE], '', part)).sections[0].records[0].revision;
  const usual = revision({});
  expect(revision({}, (files) => resolveContract('contract.fkc.md', files))).toBe(usual);
  expect(revision({ cases: [{ dims: { size: 9 } }] })).toBe(usual);
  const included = (text) => ({ include: ['i.wgsl'], files: { 'lib/i.wgsl': text } });
  const others = [{}, { wgsl: '' }, { threads: [1] }, included('// a'), included('// b')];
  expect(new Set(others.map((part) => revision(part))).size).toBe(others.length);
});
