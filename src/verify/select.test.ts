import { describe, expect, it } from 'vitest';
import { galleryKernel } from '../../scripts/cards.ts';
import { exampleProject } from '../../scripts/examples.ts';
import { engine, examples, project } from '../engine/testing.ts';
import { problemOf } from './select.ts';

describe('an explicit case', () => {
  const cases = [
    { name: 'small', dims: { len: 4 } },
    { name: 'large', explicit: true, dims: { len: 8 } },
    { name: 'wide', explicit: true, dims: { len: [5, 6] } },
  ];
  const verdicts = async (selection, files = project({ cases })) =>
    (await engine.run(files, { selection, timing: false })).results.map((one) => `${one.case} ${one.verdict}`);

  it('is skipped unless it or its sweep is named', async () => {
    expect(await verdicts({})).toEqual(['small pass', 'large skipped', 'wide[len=5] skipped', 'wide[len=6] skipped']);
    expect(await verdicts({ case: 'large' })).toEqual(['large pass']);
    expect(await verdicts({ sweep: 'wide' })).toEqual(['wide[len=5] pass', 'wide[len=6] pass']);
  });

  it('is an error all the same where it has a mistake', async () => {
    expect(await verdicts({}, project({ cases: [{ ...cases[1], dims: {} }] }))).toEqual(['large error']);
  });

  it('is neither checked nor tuned unless it is named', async () => {
    const files = project({ cases: cases.slice(0, 2) });
    const { results } = await engine.check(files, { timing: false });
    expect(results.filter((one) => one.case === 'large').map(({ verdict }) => verdict)).toEqual(['skipped']);
    const { decisions, diagnostics } = await engine.tune(files, { policy: { mode: 'disabled' } });
    expect([decisions.map((one) => one.case), diagnostics.map(({ severity }) => severity)]).toEqual([
      ['small'],
      ['warning'],
    ]);
  });
});

it.each(examples.filter(({ project }) => galleryKernel(project)))(
  "the `large` case of $name is explicit, and fits WebGPU's default limits",
  ({ name }) => {
    const problem = problemOf(exampleProject(name), { case: 'large' });
    expect(problem.case.explicit).toBe(true);
    const plans = problem.variants.flatMap((variant) => problem.plan(variant).value?.plan ?? []);
    expect(plans.length).toBeGreaterThanOrEqual(3);
    for (const { buffers, dispatches, shaders } of plans) {
      expect(Math.max(...buffers.map(({ bytes }) => bytes))).toBeLessThanOrEqual(2 ** 27);
      expect(Math.max(...dispatches.flatMap(({ workgroups }) => workgroups))).toBeLessThanOrEqual(65535);
      for (const { workgroupBytes, workgroupSize } of shaders) {
        expect(workgroupBytes).toBeLessThanOrEqual(16384);
        expect(workgroupSize.reduce((a, b) => a * b)).toBeLessThanOrEqual(256);
      }
    }
  },
);
