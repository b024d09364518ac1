// Check's generated sums are short, so the gallery is tried here on the longest that `where` allows.
import { expect, it } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { addCase } from '../contract/edit/add-case.ts';
import { resolveProject } from '../contract/resolve.ts';
import { problemsOf } from '../verify/select.ts';
import { context, examples } from './testing.ts';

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
