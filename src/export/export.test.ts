import { expect, it } from 'vitest';
import { DOUBLE, engine, project } from '../engine/testing.ts';
import { each, exported } from './testing.ts';

const WRONG = each('out[i] = 3 * x[i];');
const fact = ({ facts }, name) => facts.find(([label]) => label === name)[1];

it('gives the first right candidate until the cache has a winner, and says which it is', async () => {
  const parts = { wgsl: { wrong: WRONG, some: each('out[i] = BY * x[i];') }, variant: { tune: { BY: [1, 2] } } };
  const by = (mode) => exported(parts, { policy: { mode, budget: 3600 } });
  const right = { variant: 'some', config: { BY: 2 }, verdict: 'pass' };

  const baseline = await by('cache-only');
  expect(baseline).toMatchObject({ ...right, source: 'cache-miss', tuned: false });
  for (const { text } of baseline.files)
    expect(text).toContain('not tuned: the baseline, since the tuning cache has no');
  expect(await by('explore')).toMatchObject({ ...right, source: 'tuned', tuned: true });
  // The engine has no store, so only its own tuner can know this.
  const cached = await by('cache-only');
  expect(cached).toMatchObject({ ...right, source: 'memory-cache', tuned: true });
  expect(fact(cached, 'Choice')).toMatch(/^the tuned winner of 4 candidates/);
});

it('is of the case that it names, where a sweep has the same name', async () => {
  const cases = [4, [6, 7]].map((len) => ({ name: 'a', dims: { len } }));
  const made = await exported({ cases }, { policy: {} });
  expect([made.case, made.text('wgsl')]).toEqual(['a', expect.stringContaining('const len = 4;')]);
});

it('names each dtype key apart, where the first input has one dtype in all', async () => {
  const inputs = [
    { name: 'by', dtypes: ['F32'], shape: [] },
    { name: 'x', dtypes: ['I32', 'U32'], shape: ['len'] },
  ];
  const parts = { accept: { inputs }, output: { dtype_rule: 'passthrough(x)' } };
  const stemOn = async (dtype) => (await exported(parts, { selection: { dtypes: ['F32', dtype, dtype] } })).stem;
  expect([await stemOn('I32'), await stemOn('U32')]).toEqual(['k-len-10-i32', 'k-len-10-u32']);
});

it('exports a called kernel as it was tuned', async () => {
  const part = `\`\`\`fkc
kernel: part
accept: { inputs: [{ name: x, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: out, shape: [len] }] }
reference: reference.js
cases: [{ dims: { len: 3 } }]
entry_point: k.wgsl
tune: { BY: [1, 2] }
\`\`\``;
  const variants = [{ variant: 'v', steps: [{ kernel: 'part' }] }];
  const parts = { wgsl: each('out[i] = BY * x[i];'), variants, files: { 'part.fkc.md': part } };
  const made = await exported(parts, { selection: { kernel: 'k' }, policy: {} });
  expect(fact(made, 'Calls')).toBe('part: part BY=2');
  expect(made.text('wgsl')).toMatch(/const BY = 2;/);
});

it.each([
  ['a search', {}, 'no-winner'],
  ['no search', { policy: { mode: 'disabled' } }, 'not-right'],
  ['a fixed choice', { selection: { variant: 'k', set: { BY: 3 } } }, 'not-right'],
])('exports nothing that is wrong, after %s', async (_, options, code) => {
  const { made, diagnostics } = await engine.export(project({ wgsl: WRONG, variant: { tune: { BY: [3] } } }), options);
  expect(made).toBeNull();
  expect(diagnostics[0]).toMatchObject({ severity: 'error', code });
});

it.each([
  ['there is no reference', undefined],
  ['it is the reference itself', 'k'],
])('says unverified where %s', async (_, reference) => {
  const made = await exported({ wgsl: DOUBLE, reference }, { policy: {} });
  expect(made.verdict).toBe('unverified');
  for (const { text } of made.files) expect(text).toContain('unverified: it runs, but no reference');
  expect(made.text('page')).toContain('"unverified":true');
});

it('ships a loop without its guard', async () => {
  const made = await exported({ wgsl: each('out[i] = 0; for (var k = 0; k < 2; k++) { out[i] += x[i]; }') });
  expect(made.text('wgsl').match(/^@group/gm)).toHaveLength(2);
});
