// The gallery under the memory model. `npm run bench -- traffic` does this on the `large` cases, beside the peers.
import { expect, it } from 'vitest';
import { galleryKernel } from '../../scripts/cards.ts';
import { bytesRead, filledWith, MODELLED, wastefulAccesses } from '../../scripts/traffic.ts';
import { unwrap } from '../base/outcome.ts';
import { examples } from '../engine/testing.ts';
import { problemOf } from '../verify/select.ts';

function planOf(id, selection) {
  const problem = problemOf(examples.find(({ name }) => name === id).project, { case: 'bench', ...selection });
  return unwrap(problem.plan(problem.variants[0])).plan;
}

it.each(examples.filter(({ project }) => galleryKernel(project)))(
  '$name has a variant that is coalesced and free of bank conflicts',
  async ({ name }) => {
    expect(await wastefulAccesses(planOf(name, MODELLED[name]), 2)).toEqual([]);
  },
);

it('finds the accesses that are not', async () => {
  expect(await wastefulAccesses(planOf('transpose', { variant: 'naive' }), 1)).toEqual([
    expect.stringMatching(/^out\[/),
  ]);
});

it('counts the bytes that tiles of 64 × 64 must read', async () => {
  const plan = planOf('matmul', { variant: 'blocked' });
  expect(await bytesRead(plan, filledWith(plan, 0), 1)).toBe(2 * 4 * 512 * 512 * (512 / 64));
});
