// Each gallery kernel, exported on its small case and then called outside the project at other sizes.
import { expect, it } from 'vitest';
import { withoutBench } from '../../scripts/examples.ts';
import { unwrap } from '../base/outcome.ts';
import { context, engine, examples } from '../engine/testing.ts';
import { workloadOf } from '../plan/workload.ts';
import { problemOf } from '../verify/select.ts';
import { loaded } from './testing.ts';

const SIZES = [1, 3, 17, 64, 131];
const along = (dim, step = 1) => SIZES.map((size) => ({ [dim]: step * size }));

/** The variant that wins on the benchmark's adapter, and five sizes that its `where` allows. */
const GALLERY = {
  attention: ['register', [1, 2, 5, 16, 17].map((fours, i) => ({ heads: 1 + (i % 3), seq: 4 * fours }))],
  conv2d: ['register', along('height')],
  histogram: ['own', along('len', 52)],
  'layer-norm': ['rows', along('rows')],
  'linear-gelu': ['register', along('m')],
  matmul: ['vectorized', along('m')],
  matvec: ['rows', along('rows')],
  'matvec-q4': ['rows', along('rows')],
  'prefix-sum': ['strips', along('len', 52)],
  softmax: ['chunks', along('rows')],
  sum: ['strips', along('len', 52)],
  transpose: ['blocks', along('rows', 4)],
};

it('covers every example that has a `bench` case', () => {
  const timed = examples.filter(({ project }) => problemOf(project, { case: 'bench' }));
  expect(timed.map(({ name }) => name).sort()).toEqual(Object.keys(GALLERY).sort());
});

it.each(Object.entries(GALLERY))(
  '%s serves five sizes from shared buffers, with no compile',
  async (id, [variant, sizes]) => {
    const project = withoutBench(examples.find(({ name }) => name === id).project);
    // These two are a little faster with `m` a constant, so their contracts leave it to the option.
    const dynamic = id === 'matmul' || id === 'linear-gelu' ? ['m'] : [];
    const { made, diagnostics } = await engine.export(project, {
      selection: { variant },
      policy: { mode: 'disabled' },
      dynamic,
    });
    expect(diagnostics).toEqual([]);
    expect([made.verdict, made.programs[0].free]).toEqual(['pass', Object.keys(sizes[0])]);
    const { call } = await loaded(made);
    const problem = problemOf(project, {}, context);
    for (const [i, values] of sizes.entries()) {
      const dims = new Map([...problem.case.dims, ...Object.entries(values)]);
      const workload = workloadOf(problem.kernel, { ...problem.case, dims }, problem.key);
      const { testData } = problem.on(workload);
      const outputs = await call(Object.fromEntries(testData.inputs()), values, i % 2 === 1);
      const [[name, want]] = await testData.expected();
      const scale = want.reduce((most, one) => Math.max(most, Math.abs(one)), 0);
      const allowed = unwrap(problem.workload).outputs[0].dtype === 'F32' ? 1e-4 * scale : 0;
      const wrong = want.findIndex((one, at) => !(Math.abs(outputs[name][at] - one) <= allowed));
      expect([want.length > 0, wrong], JSON.stringify(values)).toEqual([true, -1]);
    }
  },
);
