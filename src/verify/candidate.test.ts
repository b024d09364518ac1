import { expect, it } from 'vitest';
import { lowerProject } from '../engine/lower.ts';
import { DOUBLE, engine, main, project } from '../engine/testing.ts';
import { problemsOf } from './select.ts';

const policy = { budget: 3600, minSamples: 3, maxSamples: 3 };
/** Right unless `W` is 3. */
const SIZED = main('if (id.x < len) { out[id.x] = select(2.0, 0.0, W == 3) * x[id.x]; }', 'W');
const variants = [
  { variant: 'plain', entry_point: 'plain.wgsl' },
  { variant: 'sized', entry_point: 'sized.wgsl', tune: { W: [1, 2, 3, 8] }, where: ['W <= len'] },
];
const cases = [{ name: 'by', dims: { len: [4, 5] } }];
const choosing = (W, more = {}) =>
  project({
    wgsl: { plain: DOUBLE, sized: SIZED },
    variants,
    cases,
    chosen: [{ case: 'by[len=4]', dtypes: ['F32', 'F32'], variant: 'sized', config: { W } }],
    ...more,
  });
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

it('runs and lowers the chosen values on their case, unless others are set', async () => {
  const ran = async (selection) =>
    (await engine.run(choosing(2), { live: true, selection })).results.map(({ config, chosen }) => [config.W, chosen]);
  expect(await ran({ variant: 'sized' })).toEqual([
    [2, true],
    [1, undefined],
  ]);
  expect((await ran({ variant: 'sized', set: { W: 1 } }))[0]).toEqual([1, undefined]);
  expect(lowerProject(choosing(2), { variant: 'sized' }).modules[0].config).toEqual({ W: 2 });
});

it('is exported and prepared without a search, and leaves the baseline alone', async () => {
  const events = [];
  const options = { policy, selection: { case: 'by[len=4]' }, onEvent: ({ kind }) => events.push(kind) };
  const winner = { variant: 'sized', config: { W: 2 } };
  expect((await engine.export(choosing(2), options)).made).toMatchObject({
    ...winner,
    source: 'chosen',
    verdict: 'pass',
  });
  const { value: prepared } = await engine.prepare(choosing(2), options);
  expect(prepared.decision).toMatchObject({ winner, source: 'chosen' });
  prepared.dispose();
  expect(events).not.toContain('candidate');
  const { decisions } = await engine.tune(choosing(2), { policy, selection: { case: 'by[len=4]', variant: 'sized' } });
  expect(decisions).toMatchObject([{ source: 'tuned', baseline: { config: { W: 1 } }, chosen: winner }]);
});

it.each([
  ['is wrong', choosing(3), 'not-right'],
  ['is wrong, where its variant is the reference', choosing(3, { reference: 'sized' }), 'not-right'],
  ['does not meet `where`', choosing(8), 'binding'],
  ['is not listed', choosing(7), 'binding'],
])('exports nothing in the place of a choice that %s', async (_, files, code) => {
  const report = await engine.export(files, { policy });
  expect([report.made, codes(report)[0]]).toEqual([null, code]);
  const { results, diagnostics } = await engine.run(files, { live: true });
  expect(
    results.some(({ verdict }) => verdict === 'fail') || diagnostics.some(({ severity }) => severity === 'error'),
  ).toBe(true);
});

it('gives the calls of a kernel their choices in turn', async () => {
  const part = `\`\`\`fkc
kernel: part
accept: { inputs: [{ name: x, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: out, shape: [len] }] }
entry_point: k.wgsl
tune: { W: [1, 2, 4] }
\`\`\``;
  const calls = [4, 2].map((W) => ({ kernel: 'part', variant: 'part', config: { W } }));
  const piped = [{ variant: 'v', steps: Array(3).fill({ kernel: 'part' }) }];
  const files = project({
    wgsl: SIZED,
    variants: piped,
    chosen: [{ variant: 'v', calls }],
    files: { 'part.fkc.md': part },
  });
  const [problem] = problemsOf(files, { kernel: 'k' });
  expect(problem.plan(problem.variants[0]).value.calls.map(({ config }) => config.W)).toEqual([4, 2, 2]);
  const { made } = await engine.export(files, { selection: { kernel: 'k' } });
  expect(made.facts.filter(([name]) => name === 'Calls').map(([, text]) => text)).toEqual([
    'part: part W=4',
    'part: part W=2',
  ]);
});

it('takes a plain case before a sweep of its name, unless the sweep is asked for', () => {
  const files = project({ cases: [[6, 7], 4].map((len) => ({ name: 'a', dims: { len } })) });
  const names = (selection) => problemsOf(files, selection).map((problem) => problem.case.name);
  expect([names({ case: 'a' }), names({ case: 'a', sweep: 'a' })]).toEqual([['a'], ['a[len=6]', 'a[len=7]']]);
});

it.each([
  ['the section', { where: ['len > 99'] }],
  ['every variant', { variant: { where: ['len > 99'] } }],
])('says that nothing ran where %s skips every case', async (_, parts) => {
  const files = project({ ...parts, cases: [{ dims: { len: 3 } }], ...(parts.variant && { where: ['len < 9'] }) });
  const reports = [
    await engine.run(files),
    await engine.check(files),
    await engine.tune(files),
    await engine.export(files),
  ];
  for (const { diagnostics } of reports)
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([{ code: 'nothing-ran' }]);
});
