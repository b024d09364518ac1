// Makes a Program of a variant's steps and those of the kernels that they call, and a Plan of that Program.
//
// A repeat is planned once, as a loop whose counter is a variable. That is a guess: where an iteration turns out to
// need a shader, a callee or a buffer of its own, or to be at fault, planning starts again with that repeat written out.
import { distinct, type Diagnostic } from '../base/diagnostic.ts';
import { capture, fail, failWith, isFailure, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { evaluate, namesOf, type Expr } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import { LIMITS } from '../contract/limits.ts';
import { callStepsOf, filesOf, type CallStep, type EntryStep, type Step } from '../contract/steps.ts';
import { snapped, type Formula } from '../runtime/formula.ts';
import { isDense } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { textureSizeOf } from '../tensor/texture.ts';
import type { Unit } from '../wgsl/preprocess/unit.ts';
import { Builder } from './builder.ts';
import { calleeFormulas, checkStructs } from './callee.ts';
import { Calls, type Call, type ChooseCall } from './calls.ts';
import { chooseConfig } from './config.ts';
import { environmentFor } from './environment.ts';
import { extentsOf } from './extents.ts';
import { apply, ceilDivided, formulaOf, productOf, sameFormula, substitute } from './formulas.ts';
import type { Frame, Iteration, Slot, StepScope } from './frame.ts';
import { frameOf, stepScopeOf, swappable, swapSlots, tensorsOf } from './frame.ts';
import { countsBuffer } from './indirect.ts';
import { fillPlan, type PlannedProgram } from './instance.ts';
import { checkCount, DEFAULT_LOOP_LIMIT } from './limits.ts';
import { Lowering } from './lowering.ts';
import { labelOf, Parts } from './parts.ts';
import { Passing } from './passing.ts';
import type { Config, Plan } from './plan.ts';
import { Unroll, Variables } from './variables.ts';
import { receivedBy, type Tensor, type Workload } from './workload.ts';

export interface Planned {
  program: PlannedProgram;
  plan: Plan;
  warnings: Diagnostic[];
  /** In the order of their first run, each before the calls that it makes itself. */
  calls: Call[];
  /** The contracts and WGSL files that it comes from. */
  files: string[];
  /** Its steps' WGSL, preprocessed and parsed. */
  units: Unit[];
}

/** How a Plan differs from the one that is timed. */
export interface Build {
  /** For the simulator: `debug_print` and shape checks stay in. */
  withMarks?: boolean;
  /** The variant's scratch buffers are outputs too, so that they are read back. */
  keepScratch?: boolean;
  /** The kernel's own `loop_limit` counts only above this. */
  leastLoopLimit?: number;
}

/** Where in the steps the planner is. */
interface Context {
  frame: Frame;
  iteration: Iteration | null;
  /** The planned variant, then each callee down to this one, as `kernel/variant`. */
  trail: string[];
  /** The part of the planned variant's step that this is inside; null outside any call. */
  part: number | null;
  loopLimit: number;
}

interface Count {
  value: number;
  formula: Formula;
}

/** A small case may take a count below 0, as it does `len - 2` or `log2(len)`. That is none, as it is in a `for`. */
function countOf(expr: Expr, stepScope: StepScope): Count {
  const count = Math.ceil(snapped(evaluate(expr, stepScope.scope)));
  if (!(count >= 0 || (count < 0 && namesOf(expr).length > 0)))
    fail('binding', `\`${expr.text}\` is ${count} here, so it is no count.`, expr.span);
  const whole = apply('ceil', apply('snap', substitute(formulaOf(expr, stepScope))));
  return { value: Math.max(count, 0), formula: apply('max', whole, 0) };
}

function countsOf({ launch, indirect }: EntryStep, stepScope: StepScope): Count[] {
  if (indirect) return [];
  const output = stepScope.workload.outputs[0]!;
  if (!launch && output.texture) {
    const formulas = textureSizeOf(output.texture, extentsOf(output, stepScope));
    return textureSizeOf(output.texture, output.shape).map((value, i) => ({
      value,
      formula: substitute(formulas[i]!),
    }));
  }
  const formula = substitute(productOf(extentsOf(output, stepScope)));
  return launch?.counts.map((expr) => countOf(expr, stepScope)) ?? [{ value: elementCount(output.shape), formula }];
}

function narrowSubgroupSizes(plan: Plan, { name, subgroupSizes }: Variant): void {
  if (!subgroupSizes) return;
  plan.subgroupSizes = (plan.subgroupSizes ?? subgroupSizes).filter((size) => subgroupSizes.includes(size));
  if (plan.subgroupSizes.length === 0)
    fail('binding', `This variant calls \`${name}\`, and their \`subgroup_sizes\` have no size in common.`, plan.span);
}

const nameOf = ({ workload, variant }: Frame): string => `${workload.kernel.name}/${variant.name}`;
const stateOf = ({ slots }: Frame): string => JSON.stringify(slots.map(({ buffer, layout }) => [buffer, layout]));

/** One try at planning. */
class Planner {
  /** Some repeat has been planned as a loop. */
  guessed = false;
  private readonly variables = new Variables();
  private readonly builder: Builder;
  private readonly parts: Parts;
  private readonly passing: Passing;
  private readonly warnings = new Set<Diagnostic>();
  private readonly variants = new Set<Variant>();
  private iterations = 0;

  constructor(
    private readonly plan: Plan,
    private readonly lowering: Lowering,
    private readonly calls: Calls,
    private readonly build: Build,
    private readonly isUnrolled: (step: Step) => boolean,
  ) {
    this.builder = new Builder(plan, this.variables);
    this.parts = new Parts(plan);
    this.passing = new Passing(this.builder, this.parts);
  }

  run(workload: Workload, variant: Variant): Planned {
    const { plan, builder, variables, variants } = this;
    const frame = frameOf(receivedBy(variant, workload), variant, plan.config, variables);
    variants.add(variant);
    this.passing.start(frame, workload);
    this.steps(variant.steps, {
      frame,
      iteration: null,
      trail: [nameOf(frame)],
      part: null,
      loopLimit: plan.loopLimit,
    });
    builder.finish();
    const isKept = ({ role }: Slot): boolean => role === 'output' || (role === 'scratch' && !!this.build.keepScratch);
    const outputs = frame.slots.filter(isKept).map(({ written, buffer }): [Tensor, number] => [written!, buffer]);
    const values = new Map([...workload.case.dims, ...workload.case.params]);
    this.parts.finish(variant.steps, fillPlan(builder, values, outputs));
    for (const one of variants) narrowSubgroupSizes(plan, one);
    const files = [...variants].flatMap((one) => [one.span.file, ...filesOf(one).map(({ path }) => path)]);
    const program = {
      values,
      fixed: variables.fixed,
      conditions: variables.conditions,
      buffers: builder.buffers,
      steps: builder.steps,
      outputs: new Map(outputs.map(([{ name }, buffer]) => [name, buffer])),
    };
    return {
      program,
      plan,
      warnings: distinct([...this.warnings]),
      calls: this.calls.made,
      files: [...new Set(files)],
      units: this.lowering.units,
    };
  }

  private steps(steps: Step[], context: Context): void {
    for (const step of steps) {
      if (!step.repeat) {
        this.once(step, context);
        continue;
      }
      const { iterations: expr, swaps } = step.repeat;
      const count = countOf(expr, stepScopeOf(context.frame, context.iteration));
      checkCount('iterations', (this.iterations += count.value), expr.span);
      const pairs = swaps.map((swap) => swappable(context.frame, swap, this.variables));
      // Nothing is chosen or tuned for a call that is never made.
      const idle = count.formula === 0 || (count.value === 0 && callStepsOf([step]).length > 0);
      if (!this.isUnrolled(step) && !idle && pairs.every((pair) => canTrade(pair, context))) {
        this.loop(step, count, pairs, context);
        continue;
      }
      this.variables.fix(`\`repeat: ${expr.text}\` depends on it, and its iterations are not alike`, count.formula);
      for (let value = 0; value < count.value; value++) {
        this.once(step, { ...context, iteration: { value, formula: value } });
        pairs.forEach(swapSlots);
      }
    }
  }

  private loop(step: Step, count: Count, pairs: [Slot, Slot][], context: Context): void {
    const { builder, parts } = this;
    const before = stateOf(context.frame);
    const { loop: outer } = parts;
    this.guessed = true;
    builder.repeat(step, count.formula, (counter, repeat) => {
      parts.loop = repeat;
      this.once(step, { ...context, iteration: { value: 0, formula: counter } });
      if (stateOf(context.frame) !== before) throw new Unroll(step);
      for (const [one, other] of pairs) builder.swap(step, [one.buffer, other.buffer]);
    });
    parts.loop = outer;
  }

  private once(step: Step, context: Context): void {
    if (step.kind === 'group') return this.steps(step.steps, context);
    checkCount('iterations', (this.iterations += Number(!step.repeat)), this.plan.span);
    const part = context.part ?? this.parts.enter(step);
    const stepScope = stepScopeOf(context.frame, context.iteration);
    if (step.kind === 'entry') this.launch(step, stepScope, context, part);
    else this.call(step, stepScope, context, part);
  }

  private launch(step: EntryStep, stepScope: StepScope, { trail, loopLimit }: Context, part: number): void {
    const { builder, variables, lowering } = this;
    const counts = countsOf(step, stepScope);
    const outcome = capture(() => {
      const environment = { ...environmentFor(step, stepScope), withMarks: this.build.withMarks };
      return { environment, lowered: lowering.lower(step, stepScope.variant, environment) };
    });
    // A launch of no threads is not compiled, and a dim of 0 may well be more than its `bind` or its generics can take.
    if (!outcome.ok && counts.some(({ value }) => value === 0))
      return variables.fix(
        `\`${labelOf(step)}\` launches no threads in this case`,
        ...counts.map(({ formula }) => formula),
      );
    const { environment, lowered } = unwrap(outcome);
    for (const warning of lowered.warnings) this.warnings.add(warning);
    for (const [name, { formulas = [] }] of lowering.constantsOf(step, stepScope.variant, environment))
      variables.fix(`\`${name}\` is a constant in \`${step.file.path}\``, ...formulas);
    const shader = builder.shader(lowered.shader, { label: [...trail.slice(1), labelOf(step)].join(' › '), loopLimit });
    const per = step.launch?.unit === 'workgroups' ? null : lowered.shader.workgroupSize;
    const workgroups = [0, 1, 2].map((axis) => ceilDivided(counts[axis]?.formula ?? 1, per?.[axis] ?? 1));
    if (workgroups.includes(0)) return;
    const span =
      (step.launch ?? step.indirect)?.span ??
      (stepScope.variant.steps.length > 1 ? step.file.span : stepScope.variant.span);
    const buffers = stepScope.slots.map(({ buffer }) => buffer);
    const site = { span, part };
    const indirect = step.indirect && {
      indirect: countsBuffer(builder, step.indirect, lowered.shader, stepScope, site),
    };
    builder.launch(lowered.shader, { shader, workgroups, ...indirect }, environment, buffers, site);
  }

  private call(step: CallStep, stepScope: StepScope, context: Context, part: number): void {
    const { plan, variables } = this;
    const { call: made, variant: callee, args } = this.calls.resolve(step, stepScope, context.trail.length);
    const given = calleeFormulas(step, made.workload, args, stepScope, variables);
    const frame = frameOf(receivedBy(callee, made.workload), callee, made.config, variables, given);
    checkStructs(step, frame, args);
    for (const { name, extents } of frame.slots.flatMap((slot) => (slot.role === 'scratch' ? [] : tensorsOf(slot)))) {
      const text = `\`${name}\` in \`${step.kernel.name}\` to have the shape of \`${args.get(name)?.name}\``;
      if (args.has(name)) variables.requireEqual(extents, args.get(name)!.extents, text);
    }
    const trail = [...context.trail, nameOf(frame)];
    if (context.trail.includes(nameOf(frame))) {
      const fix = 'Call another kernel, or name another `variant` of this one.';
      fail('binding', `These calls go in a circle: ${trail.join(' → ')}. ${fix}`, step.kernel.span);
    }
    if (context.trail.length > LIMITS.callDepth)
      fail('binding', `Calls of kernels may nest at most ${LIMITS.callDepth} deep.`, step.kernel.span);
    const loopLimit = made.workload.kernel.loopLimit?.iterations ?? context.loopLimit;
    plan.loopLimit = Math.max(plan.loopLimit, loopLimit);
    this.variants.add(callee);
    this.passing.call(step, frame, args, part, () =>
      this.steps(callee.steps, { frame, iteration: null, trail, part, loopLimit }),
    );
  }
}

/** Whether a loop can swap them as it runs. A callee's input is its caller's, and must stay where the caller has it. */
function canTrade([one, other]: [Slot, Slot], { trail }: Context): boolean {
  const isLent = trail.length > 1 && (one.role === 'input' || other.role === 'input');
  return (
    !isLent && isDense(one.layout) && sameFormula({ ...one.layout, clamp: null }, { ...other.layout, clamp: null })
  );
}

/** Fails on or skips a variant that cannot run on this workload. Needs no GPU, and makes no data. */
export function planVariant(
  project: Project,
  workload: Workload,
  variant: Variant,
  set?: Config,
  choose?: ChooseCall,
  build: Build = {},
): Planned {
  if (variant.diagnostics.length > 0) failWith(variant.diagnostics);
  const config = chooseConfig(variant, workload, set);
  const loopLimit = Math.max(build.leastLoopLimit ?? 0, workload.kernel.loopLimit?.iterations ?? DEFAULT_LOOP_LIMIT);
  const lowering = new Lowering(project);
  const unrolled = new Set<Step>();
  for (let all = false; ;) {
    const empty = { buffers: [], shaders: [], origins: [], dispatches: [], parts: [] };
    const plan: Plan = { config, ...empty, loopLimit, span: variant.span };
    const planner = new Planner(plan, lowering, new Calls(project, choose), build, (step) => all || unrolled.has(step));
    try {
      return planner.run(workload, variant);
    } catch (thrown) {
      if (thrown instanceof Unroll) unrolled.add(thrown.step);
      else if (planner.guessed && (isFailure(thrown) || thrown instanceof RangeError)) all = true;
      else throw thrown;
    }
  }
}
