// One small pass through each command on the adapter, for `npm run test:quick`, which leaves out their own tests.
import { expect, it } from 'vitest';
import { DOUBLE, engine, main, project } from './testing.ts';

it('run times a right kernel, and fails a wrong one', async () => {
  const wrong = main('if (id.x < len) { out[id.x] = 3 * x[id.x]; }');
  const { results } = await engine.run(project({ wgsl: { right: DOUBLE, wrong } }), { live: true });
  expect(results).toMatchObject([
    { verdict: 'pass', medianNs: expect.any(Number) },
    { verdict: 'fail', medianNs: null, findings: [{ code: 'mismatch' }] },
  ]);
});

it('check finds a missing bounds check that the written case hides', async () => {
  const { results } = await engine.check(project({ len: 8, wgsl: main('out[id.x] = 2 * x[id.x];') }), { bail: true });
  expect(results[0]).toMatchObject({ verdict: 'pass', generated: false });
  expect(results.flatMap(({ findings }) => findings.map(({ code }) => code))).toContain('out-of-bounds');
});

it('tune picks the one candidate that is right', async () => {
  const wgsl = main('if (id.x < len) { out[id.x] = FACTOR * x[id.x]; }');
  const files = project({ wgsl, variant: { tune: { FACTOR: [3, 2] } } });
  const { decisions } = await engine.tune(files, { policy: { budget: 3600 } });
  expect(decisions).toMatchObject([{ winner: { config: { FACTOR: 2 } } }]);
});
