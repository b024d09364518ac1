// What a variant leaves in a scratch buffer. A run never reads those back, so the variant is executed once more.
import { counted } from '../base/count.ts';
import { captureAsync, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Engine } from '../engine/engine.ts';
import { problemsOf } from '../engine/select.ts';
import type { OutputView, Subject } from '../engine/types.ts';
import { compile, withGuards } from '../gpu/compile.ts';
import { execute } from '../gpu/execute.ts';
import { checkLimits } from '../gpu/limits.ts';
import { chooseConfig } from '../plan/config.ts';
import { frameOf } from '../plan/frame.ts';
import type { Config, Plan } from '../plan/plan.ts';
import { planVariant } from '../plan/planner.ts';
import { receivedBy, type Workload } from '../plan/workload.ts';
import { decode } from '../tensor/dtype.ts';
import { elementCount } from '../tensor/shape.ts';
import { gather } from '../tensor/strided.ts';
import { calleeChooser } from './chosen.ts';
import { startingContents } from './poison.ts';
import { TestData } from './test-data.ts';
import { timeoutFor } from './verifier.ts';

const MAX_ELEMENTS = 2 ** 26;

export interface ScratchRequest extends Subject {
  /** The tune values that its result ran with. */
  config: Config;
  scratch: string;
}

/**
 * The variant's Plan, with its scratch buffers as further outputs that start at zero. They bind in the same order, and
 * as outputs they are followed through swaps and calls, and read back.
 */
export function planKeepingScratch(project: Project, workload: Workload, variant: Variant, set: Config): Plan {
  const { kernel, outputs } = workload;
  const { slots } = frameOf(receivedBy(variant, workload), variant, chooseConfig(variant, workload, set));
  const tensors = slots.flatMap(({ role, written }) => (role === 'scratch' ? written! : []));
  const operands = variant.scratch.map((one) => ({
    ...one,
    range: null,
    shapeRule: null,
    start: { kind: 'zero' as const },
  }));
  const wider = {
    ...workload,
    kernel: { ...kernel, outputs: [...kernel.outputs, ...operands] },
    outputs: [...outputs, ...tensors],
  };
  return planVariant(project, wider, { ...variant, scratch: [] }, set, calleeChooser(workload, variant, set)).plan;
}

/** Null where the project has no such buffer. */
export function readScratch(
  engine: Engine,
  project: Project,
  { config, scratch: name, ...subject }: ScratchRequest,
): Promise<Outcome<OutputView | null>> {
  return captureAsync(async () => {
    const [problem] = problemsOf(project, subject);
    const variant = problem?.variants[0];
    if (!problem || !variant?.scratch.some((one) => one.name === name)) return null;
    const workload = unwrap(problem.workload);
    const plan = planKeepingScratch(project, workload, variant, config);
    const index = plan.buffers.findIndex(({ tensor }) => tensor?.output === name);
    const { dtype, shape, layout } = plan.buffers[index]!.tensor!;
    if (elementCount(shape) > MAX_ELEMENTS) {
      const limit = counted(MAX_ELEMENTS, 'element');
      fail('launch-limit', `A scratch buffer of over ${limit} cannot be shown. Use a smaller case.`, variant.span);
    }
    const after = await engine.lend(async ({ devices, callReference }) => {
      const device = await devices.acquire(variant.span);
      const timeout = timeoutFor(device, plan, {});
      checkLimits(plan, device, timeout.seconds);
      const before = startingContents(plan, new TestData(project, workload, callReference).inputs(), 0);
      return device.watch(variant.span, async () => {
        const programs = await withGuards(device, plan, (await compile(device, plan)).programs, false);
        return execute(device, plan, programs, before, timeout);
      });
    });
    const got = decode(dtype, gather(dtype, layout, after[index]!));
    return { name, dtype, shape, got, want: null, status: new Uint8Array(got.length), worst: null };
  });
}
