// The gallery where its small cases do not reach: on long sums, and on several workgroups with other tune values.
import { expect, it } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { addCase } from '../contract/edit/add-case.ts';
import { resolveProject } from '../contract/resolve.ts';
import { problemOf, problemsOf } from '../verify/select.ts';
import { context, examples } from './testing.ts';

/** Check's generated sums are short. These are the longest that `where` allows. */
const LONGEST = {
  matmul: { dims: { m: 2, k: 16384, n: 4 } },
  matvec: { dims: { rows: 5, cols: 16384 } },
  'matvec-q4': { dims: { rows: 5, cols: 16384 }, only: ['x'] },
  sum: { dims: { len: 4194304 } }, // An eighth of the longest, which would take a software adapter a minute.
  softmax: { dims: { rows: 3, cols: 16384 } },
  'layer-norm': { dims: { rows: 3, cols: 16384 }, params: { eps: 0.00001 } },
  conv2d: { dims: { height: 3, width: 3, size: 3, cin: 1820, cout: 4 } },
  'linear-gelu': { dims: { m: 2, k: 16384, n: 4 } },
  attention: { dims: { heads: 1, seq: 1024, dim: 8 } },
};
// Equal terms are the worst for a running sum, since each rounds the same way.
const DATA = { cancelling: { uniform: [-1, 1] }, positive: { uniform: [0, 1] }, equal: { constant: 0.7 } };

it.each(Object.entries(LONGEST))(
  '%s is within the default tolerance on its longest sums',
  async (id, { only, ...shape }) => {
    const files = new Map(examples.find(({ name }) => name === id).project);
    const [kernel] = resolveProject(files).kernels;
    for (const [name, data] of Object.entries(DATA)) {
      const inputs = Object.fromEntries(
        (only ?? kernel.inputs.map(({ name }) => name)).map((one) => [one, { ...data }]),
      );
      const { file, text } = unwrap(addCase(files, kernel.name, { name, ...shape, inputs }));
      const project = new Map(files).set(file, text);
      const passed = [];
      for (const problem of problemsOf(project, { case: name }, context)) {
        for (const variant of problem.variants) {
          const { verdict, findings } = await problem.verify(variant);
          if (verdict === 'pass') passed.push(variant.name);
          else expect.soft(verdict, `${variant.name}, ${name}: ${findings[0].message}`).toBe('skipped');
        }
      }
      expect(passed.length).toBeGreaterThanOrEqual(3);
    }
  },
);

it.each([
  ['matmul', 'blocked', { m: 133, k: 100, n: 140 }, { ROWS: 128, COLS: 128, TN: 8, SPLIT: 4 }],
  ['conv2d', 'blocked', { height: 7, width: 6, cin: 12, cout: 68, size: 3 }, { ROWS: 32, TM: 4, SPLIT: 2 }],
  ['attention', 'flash', { heads: 2, seq: 71, dim: 20 }, { QUERIES: 64, ROWS: 4, KEYS: 8 }],
  ['matvec-q4', 'packed', { rows: 9, cols: 2336 }, { LANES: 64 }],
  ['prefix-sum', 'blocked', { len: 70004 }, { LANES: 64, EACH: 4 }],
  ['prefix-sum', 'subgroup', { len: 70004 }, { LANES: 64, EACH: 4 }],
  ['histogram', 'copies', { len: 9004, bins: 300 }, { LANES: 128, CHUNK: 1024, COPIES: 8 }],
])('%s %s is right on several workgroups with a ragged edge', async (id, variant, dims, set) => {
  const files = new Map(examples.find(({ name }) => name === id).project);
  const { file, text, name } = unwrap(addCase(files, resolveProject(files).kernels[0].name, { name: 'edge', dims }));
  const problem = problemOf(files.set(file, text), { case: name, variant, set }, context);
  expect(await problem.verify(problem.variants[0])).toMatchObject({
    verdict: 'pass',
    findings: [],
    plan: { config: set },
  });
});
