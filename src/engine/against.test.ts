// On a clock that counts dispatches, so that a version with more steps is slower by a known ratio.
import { expect, test } from 'vitest';
import { DOUBLE, engineOnCountedClock, project } from './testing.ts';

const withSteps = (repeat) => project({ variants: [{ variant: 'k', steps: [{ entry_point: 'k.wgsl', repeat }] }] });
const run = (now, old, maxSlowdown?) =>
  engineOnCountedClock().run(now, { against: { project: old, name: 'main', maxSlowdown } });

test.each([
  [5, undefined, 'slower', []],
  [5, 1.1, 'slower', ['slowdown']],
  [5, 1.3, 'slower', []],
  [4, 1.1, 'tie', []],
  [2, 1.1, 'faster', []],
])('%i steps in place of 4, with a limit of %s', async (steps, limit, verdict, codes) => {
  const { results, diagnostics } = await run(withSteps(steps), withSteps(4), limit);
  expect(results).toMatchObject([{ verdict: 'pass', against: { ratio: expect.closeTo(steps / 4), verdict } }]);
  expect(diagnostics.map(({ code }) => code)).toEqual(codes);
});

test.each([
  [{ kernel: 'other' }, /no kernel `k`/],
  [{ wgsl: { other: DOUBLE } }, /no variant `k`/],
  [{ cases: [{ name: 'other', dims: { len: 10 } }] }, /no case `one`/],
  [{ cases: [{ name: 'one', dims: { len: 20 } }] }, /has changed: `len` is 20 there, and 10 here/],
  [{ dtype: 'I32' }, /does not take the dtypes F32, F32/],
  [{ wgsl: DOUBLE.replace('2 *', '3 *') }, /verdict there is `fail`.* k.wgsl:3: /],
])('says why %j gives nothing to compare with, and passes no gate', async (change, why) => {
  const cases = [{ name: 'one', dims: { len: 10 } }];
  const { results, diagnostics } = await run(project({ cases }), project({ cases, ...change }), 1.1);
  expect(results).toMatchObject([{ verdict: 'pass', against: null }]);
  expect(diagnostics).toMatchObject([
    { code: 'not-compared', severity: 'warning', message: expect.stringMatching(why) },
    { code: 'nothing-ran', severity: 'error' },
  ]);
});

test('a new variant beside one that is compared does not fail the gate', async () => {
  const { results, diagnostics } = await run(project({ wgsl: { k: DOUBLE, added: DOUBLE } }), project(), 1.1);
  expect(results.map(({ against }) => against?.verdict)).toEqual(['tie', undefined]);
  expect(diagnostics).toMatchObject([{ severity: 'warning' }]);
});
