// What `run --save` keeps of a problem: its inputs, the expected outputs, and each variant's own.
import { decode } from '../tensor/dtype.ts';
import { writeNpy } from '../tensor/npy.ts';
import type { Problem, Verified } from '../verify/problem.ts';
import type { Subject } from '../verify/result.ts';
import { inExpectedOrder } from '../verify/rows.ts';

/** Names one array of a run. */
export interface ArrayName extends Omit<Subject, 'variant'> {
  kind: 'input' | 'expected' | 'output';
  /** Null but for an output. */
  variant: string | null;
  operand: string;
}

export interface NpyArray extends ArrayName {
  npy: Uint8Array;
}

/** Each is dense and row-major. There are none where no variant ran. */
export function* arraysOf(problem: Problem, verified: Verified[]): Generator<NpyArray> {
  const views = verified.flatMap(({ candidate, views }) => views.map((view) => ({ ...view, of: candidate.variant })));
  if (views.length === 0) return;
  const common = { kernel: problem.kernel.name, case: problem.case.name, dtypes: problem.key.dtypes, variant: null };
  const { inputs, outputs } = problem.testData.workload;
  for (const { name, dtype, shape } of inputs) {
    const bytes = problem.testData.inputs().get(name);
    if (bytes) yield { ...common, kind: 'input', operand: name, npy: writeNpy(dtype, shape, decode(dtype, bytes)) };
  }
  for (const { name } of outputs) {
    const view = views.find((one) => one.name === name && one.want);
    if (!view) continue;
    const npy = writeNpy(view.dtype, view.shape, inExpectedOrder(view.want!, view.rows));
    yield { ...common, kind: 'expected', operand: name, npy };
  }
  for (const { of, name, dtype, shape, got } of views)
    yield { ...common, kind: 'output', variant: of.name, operand: name, npy: writeNpy(dtype, shape, got) };
}
