// The examples' F16 variants on an adapter, where other tests simulate them. `vitest --mode f16` runs this on lavapipe.
import { describe, expect, it } from 'vitest';
import { withoutBench } from '../../scripts/examples.ts';
import { problemsOf } from '../verify/select.ts';
import { context, engine, examples } from './testing.ts';

const hasF16 = (await engine.adapter()).features.includes('shader-f16');

/** The first case of each, since lavapipe takes seconds to compile a large kernel. */
const halves = examples.flatMap(({ name, project }) => {
  const problem = [...problemsOf(withoutBench(project), {}, context)].find(({ key }) => key.dtypes.includes('F16'));
  return problem ? { name, problem } : [];
});

it('has an adapter with f16, and examples for it', ({ skip }) => {
  const lack = 'F16 is not tested: no adapter has `shader-f16`. On Linux, install micromamba, which fetches lavapipe.';
  if (!hasF16 && !process.env.CI) {
    console.warn(lack);
    skip();
  }
  expect(hasF16, lack).toBe(true);
  expect(halves.length).toBeGreaterThanOrEqual(8);
});

describe.runIf(hasF16)('F16', { timeout: 600_000 }, () => {
  it.each(halves)('$name passes on the adapter', async ({ problem }) => {
    let passed = 0;
    for (const variant of problem.variants) {
      const { verdict, findings, simulated } = await problem.verify(variant);
      if (findings[0]?.code === 'not-eligible') continue;
      const where = `${variant.name}: ${findings[0]?.message}`;
      expect.soft({ verdict, simulated }, where).toEqual({ verdict: 'pass', simulated: false });
      passed++;
    }
    expect(passed).toBeGreaterThan(0);
  });
});
