// PreparedOperation on a real device: the Program that an export would hold, on the same runtime.
import { isError, startOf } from '../base/diagnostic.ts';
import { captureAsync, fail, failWith, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { createKernel } from '../runtime/kernel.ts';
import { gather } from '../tensor/strided.ts';
import { outputsOf } from '../verify/outputs.ts';
import { startingContents } from '../verify/poison.ts';
import { isRight } from '../verify/result.ts';
import { adoptedVariant, problemsOf } from '../verify/select.ts';
import { DeviceEvaluator } from '../tune/device-evaluator.ts';
import { review } from '../tune/review.ts';
import type { Settled } from '../tune/session.ts';
import type { Tuner } from '../tune/tuner.ts';
import type { ProblemSummary, TuneOptions } from '../tune/types.ts';
import { BoundProgram } from './bound-program.ts';
import { PreparedOperation, type Executable } from './prepared.ts';
import { shipmentOf } from './shipment.ts';

/** Operands by name, dense and row-major in their dtypes. Each member of a struct is one, as `ps.pos`. */
type Operands = ReadonlyMap<string, Uint8Array>;

/** An input that is left out is the case's own. */
export type PreparedKernel = PreparedOperation<
  Pick<ProblemSummary, 'kernel' | 'case' | 'dtypes'>,
  Operands,
  Promise<Outcome<Operands>>
>;

export interface PrepareRequest extends TuneOptions {
  /** The prepared build has no loop guard. A kernel with loops or indirect launches takes other inputs only if you trust it to end on them. */
  trustInputs?: boolean;
}

async function executableFor(
  tuner: Tuner,
  settled: Settled,
  options: PrepareRequest,
): Promise<Executable<Operands, Promise<Outcome<Operands>>>> {
  const { hit, decision } = settled;
  // It outlives the request, and so the request's signals.
  const problem = settled.candidates.problem.with({ signal: undefined });
  const candidates = settled.candidates.on(problem);
  const { device, policy } = candidates.context;
  const evaluator = new DeviceEvaluator(candidates.on(problem.with({ signal: options.signal })));
  const { verdict, findings } = await evaluator.verify(decision.winner!);
  if (!isRight(verdict)) failWith(findings);
  const { faults, coverage } = await evaluator.safety(decision.winner!);
  if (faults.length > 0) failWith(faults);
  decision.sanitized = coverage;
  const planned = unwrap(candidates.plan(decision.winner!));
  const { plan } = planned;
  const shipment = shipmentOf(planned, candidates.workload);
  await problem.testData.generate();
  const own = problem.testData.inputs();
  const bound = await device.watch(
    plan.span,
    async () => new BoundProgram(device, await createKernel(device.gpu, [shipment.program]), shipment, planned),
  );
  const closed =
    !options.trustInputs &&
    (plan.shaders.some(({ loops }) => loops) || plan.dispatches.some(({ indirect }) => indirect !== undefined));

  const launch = async (inputs: Operands): Promise<Operands> => {
    for (const [name, { length }] of inputs) {
      const wanted = own.get(name)?.length ?? fail('binding', `The kernel has no input \`${name}\`.`, plan.span);
      if (length !== wanted) fail('binding', `\`${name}\` must have ${wanted} bytes, not ${length}.`, plan.span);
      if (closed)
        fail('loop-limit', 'This kernel might never end on other inputs. Prepare it with `trustInputs`.', plan.span);
    }
    const before = startingContents(plan, new Map([...own, ...inputs]), 0);
    const after = await device.watch(plan.span, () => bound.execute(before));
    return new Map(
      outputsOf(plan).map(({ name, dtype, layout, index }) => [name, gather(dtype, layout, after[index]!)]),
    );
  };
  const reviewNow = async (pairs: number): Promise<boolean> =>
    hit !== null && review(new DeviceEvaluator(candidates), tuner.cache, hit, pairs, { policy, warn: () => {} });
  return {
    execute: (inputs) => tuner.turn(() => captureAsync(() => launch(inputs))),
    review: (pairs) => tuner.turn(() => reviewNow(pairs)),
    dispose: () => void tuner.turn(async () => bound.destroy()),
  };
}

/** The selection must come to one case and dtype key. What is chosen for it needs no search. */
export function prepare(tuner: Tuner, project: Project, options: PrepareRequest): Promise<Outcome<PreparedKernel>> {
  return captureAsync(async () => {
    const problems = problemsOf(project, options.selection ?? {});
    const { length } = problems;
    if (length > 1) fail('usage', `The selection has ${length} cases and dtype keys. Narrow it to one.`, startOf(''));
    const settled: Settled[] = [];
    const adopted = problems[0] && !options.fresh && adoptedVariant(problems[0]);
    const policy = adopted ? { ...options.policy, mode: 'disabled' as const } : options.policy;
    const { diagnostics } = await tuner.tune(project, { ...options, policy }, (one) => settled.push(one));
    const [only] = settled;
    if (!only?.decision.winner) {
      if (diagnostics.length > 0) failWith(diagnostics.some(isError) ? diagnostics.filter(isError) : diagnostics);
      fail('usage', 'Nothing was decided: the selection is empty, or the search was stopped.', startOf(''));
    }
    const { decision, candidates } = only;
    const executable = await tuner.turn(() => executableFor(tuner, only, options));
    const key = { kernel: decision.kernel, case: decision.case, dtypes: decision.dtypes };
    return new PreparedOperation(key, decision, executable, candidates.context.policy.banWindow);
  });
}
