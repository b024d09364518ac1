// Preprocessed shaders through the features that come after lowering.
import { expect, it } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { followed, ramp } from '../threads/testing.ts';
import { codeRevisions } from '../tune/revisions.ts';
import { checkSafety } from '../tune/safety.ts';
import { problemOf } from '../verify/select.ts';
import { context, engine, main, outcome, project } from './testing.ts';

const each = (body, size = 4) => main(`let i = id.x; if (i < len) {\n${body}\n}`, size);
const SCALED = each('out[i] = GAIN * x[i];');
const branching = (condition, then) => each(`#if ${condition}\n${then}\n#else\nout[i] = 2 * x[i];\n#endif`, 64);

it.each([
  [{ defines: { GAIN: 3 }, variant: { defines: { GAIN: 'max(1, 2)' } } }, /^pass$/],
  [{ defines: { GAIN: 3 }, variant: { tune: { GAIN: [2] } } }, /^pass$/],
  [{ variants: [{ variant: 'k', steps: [{ defines: { GAIN: 2 }, steps: [{ entry_point: 'k.wgsl' }] }] }] }, /^pass$/],
  [{ variant: { include: ['a.wgsl'] }, files: { 'a.wgsl': '#define GAIN 2' } }, /^pass$/],
  [{ defines: { GAIN: 2 }, variant: { defines: { GAIN: false } } }, /compile k.wgsl:4 `GAIN` is not declared/],
  [{ defines: { GAIN: 'lne' } }, /k.wgsl:4 `lne` is not declared[^]*In the macro `GAIN`, defined at contract.fkc.md/],
  [{ variant: { defines: { GAIN: 2 }, tune: { GAIN: [2] } } }, /under both `defines` and `tune`/],
  [{ variant: { defines: { 'a-b': 2 } } }, /cannot be the name of a macro/],
  [{ wgsl: branching('len > 4', ''), dynamic: ['len'] }, /compile k.wgsl:4 `len` is dynamic/],
  [{ wgsl: main('let v = subgroupBroadcastFirst(2.0); if (id.x < len) { out[id.x] = v * x[id.x]; }') }, /^pass$/],
])('defines %#', async (options, said) => {
  expect((await outcome({ wgsl: SCALED, ...options })).said).toMatch(said);
});

it('a condition on a value of each iteration gives each iteration its own shader', async () => {
  const wgsl = branching('round == 0', 'out[i] = 0;').replace('= 2 * x', '+= x');
  const steps = [{ entry_point: 'k.wgsl', repeat: 3, bind: { round: 'iteration' } }];
  expect((await outcome({ wgsl, variants: [{ variant: 'k', steps }] })).verdict).toBe('pass');
});

it('an export does not leave free a dim that a condition reads', async () => {
  const wgsl = `var<uniform> len: u32;\n${branching('len > 100', '')}`;
  const problem = problemOf(project({ wgsl }), {});
  const { program } = unwrap(problem.plan(problem.variants[0]));
  expect([...program.fixed.keys()]).toEqual(['len']);
});

it.each([
  ['len > TILE * 5000 && len % 7 == 0', 'out[i] = x[i];', 'mismatch'],
  ['len == 777', '#error not here', 'not-eligible'],
])('check reaches the branch of `#if %s`', async (condition, then, code) => {
  const files = project({ wgsl: branching(condition, then), variant: { tune: { TILE: [4] } } });
  const { results } = await engine.check(files);
  expect(results.flatMap(({ findings }) => findings)).toContainEqual(
    expect.objectContaining({ code, file: 'k.wgsl', line: 5 }),
  );
});

it("a winner is sanitized in its own case's branches", async () => {
  const racy = `var<workgroup> two: f32;\n${branching('len > 20000', 'two = 2; out[i] = two * x[i];')}`;
  const problem = problemOf(project({ wgsl: racy, len: 600_000 }), {}, context);
  const { faults } = await checkSafety(problem, { variant: problem.variants[0], config: {} });
  expect(faults.map(({ code }) => code)).toEqual(['race']);
});

it('a tuning outlives an edit to a comment in an include, and no other', () => {
  const revision = (text) =>
    codeRevisions(project({ wgsl: `#include "a.inc"\n${SCALED}`, files: { 'a.inc': text } }), 'k').get('k');
  expect(revision('// Two.\n#define  GAIN 2 // here')).toBe(revision('#define GAIN 2'));
  expect(revision('#define GAIN 3')).not.toBe(revision('#define GAIN 2'));
});

it('the debugger steps through includes and macros, and knows where their loops end', async () => {
  const files = {
    'a.inc': '#define REPEAT(s) for (var k = 0; k < 2; k++) { s; } let after = sum;',
    'body.inc': '\nsum += x[i];',
  };
  const body =
    'var sum = 0.0;\nfor (var j = 0; j < 2; j++) {\n#include "body.inc"\n}\nREPEAT(sum += 0);\nout[i] = sum;';
  const { steps } = await followed({ wgsl: `#include "a.inc"\n${each(body)}`, files, ...ramp(4) }, 1);
  const stores = steps.filter(({ site }) => site.name === 'sum' || site.name === 'after');
  expect(
    stores.map(({ site, frame }) =>
      `${site.name} ${site.span.file}:${site.span.line} ${frame ? 'in a loop' : ''}`.trim(),
    ),
  ).toEqual([
    'sum k.wgsl:5',
    ...Array(2).fill('sum body.inc:2 in a loop'),
    ...Array(2).fill('sum k.wgsl:9 in a loop'),
    'after k.wgsl:9',
  ]);
});

it('WESL is tuned and exported as plain WGSL', async () => {
  const files = {
    'k.wesl': `import package::lib::twice;\n${each('out[i] = twice(x[i]);')}`,
    'lib.wesl': '@if(ADD) fn twice(v: f32) -> f32 { return v + v; }\n@else fn twice(v: f32) -> f32 { return v; }',
  };
  const variants = [{ variant: 'k', entry_point: 'k.wesl', tune: { ADD: [false, true] } }];
  const report = await engine.export(project({ files, variants }), { policy: { minSamples: 3, maxSamples: 3 } });
  expect(JSON.stringify(report)).toContain('return v + v;');
});
