// Unrolls a variant's steps, and those of the kernels that they call, into one flat Plan.
import { distinct, type Diagnostic } from '../base/diagnostic.ts';
import { capture, fail, failWith, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { evaluate, namesOf, type Expr } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import { LIMITS } from '../contract/limits.ts';
import { filesOf, type CallStep, type EntryStep, type Step } from '../contract/steps.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Shader } from '../wgsl/lower.ts';
import { Builder } from './builder.ts';
import { Calls, type Call, type ChooseCall } from './calls.ts';
import { chooseConfig } from './config.ts';
import { environmentFor } from './environment.ts';
import { frameOf, stepScopeOf, swapper, type Frame, type StepScope } from './frame.ts';
import { checkCount, DEFAULT_LOOP_LIMIT } from './limits.ts';
import { Lowering } from './lowering.ts';
import { labelOf, Parts } from './parts.ts';
import { Passing } from './passing.ts';
import type { Config, Dispatch, Plan } from './plan.ts';
import { snapped } from './shapes.ts';
import { receivedBy, type Workload } from './workload.ts';

export interface Planned {
  plan: Plan;
  warnings: Diagnostic[];
  /** In the order of their first run, each before the calls that it makes itself. */
  calls: Call[];
  /** The contracts and WGSL files that it comes from. */
  files: string[];
}

/** How a Plan differs from the one that is timed. */
export interface Build {
  /** For the simulator: `debug_print` and shape checks stay in. */
  instrumented?: boolean;
  /** The variant's scratch buffers are outputs too, so that they are read back. */
  keepScratch?: boolean;
  /** The kernel's own `loop_limit` counts only above this. */
  leastLoopLimit?: number;
}

/** Where in the steps the planner is. */
interface Context {
  frame: Frame;
  iteration: number | null;
  /** The planned variant, then each callee down to this one, as `kernel/variant`. */
  trail: string[];
  /** The part of the planned variant's step that this is inside; null outside any call. */
  part: number | null;
  loopLimit: number;
}

/** A small case may take a count below 0, as it does `len - 2` or `log2(len)`. That is none, as it is in a `for`. */
function countOf(expr: Expr, { scope }: StepScope): number {
  const count = Math.ceil(snapped(evaluate(expr, scope)));
  if (count >= 0 || (count < 0 && namesOf(expr).length > 0)) return Math.max(count, 0);
  return fail('binding', `\`${expr.text}\` is ${count} here, so it is no count.`, expr.span);
}

function countsOf({ launch }: EntryStep, stepScope: StepScope): number[] {
  return launch?.counts.map((expr) => countOf(expr, stepScope)) ?? [elementCount(stepScope.workload.outputs[0]!.shape)];
}

function workgroupsOf({ launch }: EntryStep, shader: Shader, counts: number[]): Dispatch['workgroups'] {
  const per = launch?.unit === 'workgroups' ? null : shader.workgroupSize;
  const along = (axis: number): number => Math.ceil((counts[axis] ?? 1) / (per?.[axis] ?? 1));
  return [along(0), along(1), along(2)];
}

function narrowSubgroupSizes(plan: Plan, { name, subgroupSizes }: Variant): void {
  if (!subgroupSizes) return;
  plan.subgroupSizes = (plan.subgroupSizes ?? subgroupSizes).filter((size) => subgroupSizes.includes(size));
  if (plan.subgroupSizes.length === 0)
    fail('binding', `This variant calls \`${name}\`, and their \`subgroup_sizes\` have no size in common.`, plan.span);
}

const nameOf = ({ workload, variant }: Frame): string => `${workload.kernel.name}/${variant.name}`;

/** Fails on or skips a variant that cannot run on this workload. Needs no GPU, and makes no data. */
export function planVariant(
  project: Project,
  workload: Workload,
  variant: Variant,
  set?: Config,
  choose?: ChooseCall,
  { instrumented, keepScratch = false, leastLoopLimit = 0 }: Build = {},
): Planned {
  if (variant.diagnostics.length > 0) failWith(variant.diagnostics);
  const config = chooseConfig(variant, workload, set);
  const loopLimit = Math.max(leastLoopLimit, workload.kernel.loopLimit?.iterations ?? DEFAULT_LOOP_LIMIT);
  const plan: Plan = {
    config,
    buffers: [],
    shaders: [],
    origins: [],
    dispatches: [],
    parts: [],
    loopLimit,
    span: variant.span,
  };
  const builder = new Builder(plan);
  const parts = new Parts(plan);
  const lowering = new Lowering(project);
  const calls = new Calls(project, choose);
  const passing = new Passing(builder, parts);
  const warnings = new Set<Diagnostic>();
  const variants = new Set([variant]);
  let iterations = 0;

  function runSteps(steps: Step[], context: Context): void {
    for (const step of steps) {
      if (!step.repeat) {
        runOnce(step, context);
        continue;
      }
      const { iterations: expr, swap } = step.repeat;
      const count = countOf(expr, stepScopeOf(context.frame, context.iteration));
      checkCount('iterations', (iterations += count), expr.span);
      const trade = swap && swapper(context.frame, swap);
      for (let iteration = 0; iteration < count; iteration++) {
        runOnce(step, { ...context, iteration });
        trade?.();
      }
    }
  }

  function runOnce(step: Step, context: Context): void {
    if (step.kind === 'group') return runSteps(step.steps, context);
    checkCount('iterations', (iterations += Number(!step.repeat)), variant.span);
    const part = context.part ?? parts.enter(step);
    const stepScope = stepScopeOf(context.frame, context.iteration);
    if (step.kind === 'entry') launch(step, stepScope, context, part);
    else call(step, stepScope, context, part);
  }

  function launch(step: EntryStep, stepScope: StepScope, { trail, loopLimit }: Context, part: number): void {
    const counts = countsOf(step, stepScope);
    const outcome = capture(() => {
      const environment = { ...environmentFor(step, stepScope), instrumented };
      return { environment, lowered: lowering.lower(step, stepScope.variant, environment) };
    });
    // A launch of no threads is not compiled, and a dim of 0 may well be more than its `bind` or its generics can take.
    if (!outcome.ok && counts.includes(0)) return;
    const { environment, lowered } = unwrap(outcome);
    for (const warning of lowered.warnings) warnings.add(warning);
    const index = builder.shader(lowered.shader, { label: [...trail.slice(1), labelOf(step)].join(' › '), loopLimit });
    const workgroups = workgroupsOf(step, lowered.shader, counts);
    if (workgroups.includes(0)) return;
    const span = step.launch?.span ?? (stepScope.variant.steps.length > 1 ? step.file.span : stepScope.variant.span);
    const buffers = stepScope.slots.map(({ buffer }) => buffer);
    builder.launch(lowered.shader, index, environment, buffers, { workgroups, span, part });
  }

  function call(step: CallStep, stepScope: StepScope, context: Context, part: number): void {
    const { call: made, variant: callee, args } = calls.resolve(step, stepScope, context.trail.length);
    const frame = frameOf(receivedBy(callee, made.workload), callee, made.config);
    const trail = [...context.trail, nameOf(frame)];
    if (context.trail.includes(nameOf(frame))) {
      const fix = 'Call another kernel, or name another `variant` of this one.';
      fail('binding', `These calls go in a circle: ${trail.join(' → ')}. ${fix}`, step.kernel.span);
    }
    if (context.trail.length > LIMITS.callDepth)
      fail('binding', `Calls of kernels may nest at most ${LIMITS.callDepth} deep.`, step.kernel.span);
    const loopLimit = made.workload.kernel.loopLimit?.iterations ?? context.loopLimit;
    plan.loopLimit = Math.max(plan.loopLimit, loopLimit);
    variants.add(callee);
    passing.call(step, frame, args, part, () =>
      runSteps(callee.steps, { frame, iteration: null, trail, part, loopLimit }),
    );
  }

  const frame = frameOf(receivedBy(variant, workload), variant, config);
  passing.start(frame, workload);
  runSteps(variant.steps, { frame, iteration: null, trail: [nameOf(frame)], part: null, loopLimit });
  passing.end(frame, keepScratch);
  builder.finish();
  parts.finish(variant.steps);
  for (const one of variants) narrowSubgroupSizes(plan, one);
  const files = [...variants].flatMap((one) => [one.span.file, ...filesOf(one).map(({ path }) => path)]);
  return { plan, warnings: distinct([...warnings]), calls: calls.made, files: [...new Set(files)] };
}
