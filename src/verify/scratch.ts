// What a variant leaves in a scratch buffer. A run never reads those back, so the variant is executed once more.
import { counted } from '../base/count.ts';
import { captureAsync, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Config } from '../plan/plan.ts';
import { elementCount } from '../tensor/shape.ts';
import { operandOf } from '../tensor/struct.ts';
import type { OutputView } from './compare.ts';
import { outputsOf, valuesOf } from './outputs.ts';
import type { Context } from './problem.ts';
import type { Subject } from './result.ts';
import { problemOf } from './select.ts';

const MAX_ELEMENTS = 2 ** 26;

export interface ScratchRequest extends Subject {
  /** The tune values that its result ran with. */
  config: Config;
  scratch: string;
}

/** One view, or for structs one for each member. Null where the project has no such buffer. */
export function readScratch(
  context: Context,
  project: Project,
  { config, scratch: name, ...subject }: ScratchRequest,
): Promise<Outcome<OutputView[] | null>> {
  return captureAsync(async () => {
    const problem = problemOf(project, subject, context);
    const variant = problem?.variants[0];
    if (!problem || !variant?.scratch.some((one) => one.name === name)) return null;
    const { plan } = unwrap(problem.plan({ ...problem.candidateOf(variant), config }, { keepScratch: true }));
    const outputs = outputsOf(plan).filter((one) => operandOf(one.name) === name);
    if (outputs.reduce((sum, { shape }) => sum + elementCount(shape), 0) > MAX_ELEMENTS) {
      const limit = counted(MAX_ELEMENTS, 'element');
      fail('launch-limit', `A scratch buffer of over ${limit} cannot be shown. Use a smaller case.`, variant.span);
    }
    const after = await problem.execute(plan, async ({ backend, contents, timeout }) =>
      (await backend.compile(plan, timeout)).execute(contents()),
    );
    return outputs.map((output) => {
      const { name, dtype, shape, structAxes } = output;
      const got = valuesOf(output, after);
      return { name, dtype, shape, structAxes, got, want: null, status: new Uint8Array(got.length), worst: null };
    });
  });
}
