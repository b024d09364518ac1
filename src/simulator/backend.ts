// The simulator as a Backend: what it offers, and how much work it does for a verdict.
import { formatNumber } from '../base/count.ts';
import type { Span } from '../base/diagnostic.ts';
import { captureAsync, unwrap } from '../base/outcome.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import type { Backend, CompiledPlan } from '../gpu/backend.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import type { Timeout } from '../gpu/execute.ts';
import { checkSizes, excessesOf, lackOf, missingFeature } from '../gpu/limits.ts';
import { threadsOf, type Dispatch, type Plan } from '../plan/plan.ts';
import { skip } from '../plan/workload.ts';
import { extentOf } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { checkCompiles } from './compile/compile.ts';
import { LEAST_THREAD_WORK, LIMITS } from './limits.ts';
import type { Listener } from './listener.ts';
import { simulate, type Budget, type SimulateOptions } from './simulate.ts';

/** The scalar operations of one execution, in a run that follows an edit and in one that was asked for. */
export const BUDGETS = { live: 2 ** 26, asked: 2 ** 28 };
/** In all buffers of a Plan. */
const MAX_ELEMENTS = 2 ** 24;
/** Once this share of the budget is spent, an execution that is heading for this many times the budget is given up. */
const PROJECTION = { after: 1 / 64, times: 2 };

const FEATURES = new Set([
  'bgra8unorm-storage',
  'float32-filterable',
  'shader-f16',
  'subgroups',
  'texture-formats-tier1',
  'texture-formats-tier2',
]);
const LANGUAGE_FEATURES = new Set([
  'buffer_view',
  'linear_indexing',
  'packed_4x8_integer_dot_product',
  'pointer_composite_access',
  'readonly_and_readwrite_storage_textures',
  'subgroup_id',
  'subgroup_uniformity',
  'swizzle_assignment',
  'texture_and_sampler_let',
  'texture_formats_tier1',
  'uniform_buffer_standard_layout',
  'unrestricted_pointer_parameters',
]);

export const SIMULATOR: AdapterDetails = {
  name: 'Simulator',
  vendor: 'assay',
  architecture: 'simulator',
  device: '',
  description: "Assay's WGSL simulator",
  software: true,
  simulator: true,
  clock: 'wall',
  features: [...FEATURES],
  limits: LIMITS,
};

/** The first feature that the Plan needs and the simulator does not have. */
function missingOnSimulator(plan: Plan): ReturnType<typeof missingFeature> {
  return missingFeature(plan, FEATURES, LANGUAGE_FEATURES);
}

/**
 * Why the simulator takes a device's place, if it does: for a feature, or for a shader with more threads or bindings than
 * the device allows. Too much workgroup memory stays an error, since a GPU seldom has as much as the simulator.
 */
export function whySimulated(plan: Plan, device: Device): string | undefined {
  if (missingOnSimulator(plan)) return undefined;
  const lack = lackOf(plan, device);
  if (lack) return lack.message;
  const past = plan.shaders.flatMap((shader) => excessesOf(shader, device.gpu.limits, 'the adapter'));
  if (past.some(({ limit }) => limit === 'maxComputeWorkgroupStorageSize')) return undefined;
  return past[0] && plan.shaders.every((shader) => excessesOf(shader, LIMITS, '').length === 0)
    ? past[0].text
    : undefined;
}

const groupsOf = ({ workgroups: [x, y, z] }: Dispatch): number => x * y * z;

/** Calls `giveUp` as soon as the workgroups so far show that the rest will not fit the budget. */
export function projection(plan: Plan, budget: Budget, giveUp: () => never): Listener {
  const whole = budget.left;
  const shaders = plan.shaders.map(() => ({ groups: 0, done: 0, spent: 0 }));
  for (const dispatch of plan.dispatches) shaders[dispatch.shader]!.groups += groupsOf(dispatch);
  let running = shaders[0]!;
  let left = whole;
  return {
    startDispatch({ dispatch }) {
      running = shaders[plan.dispatches[dispatch]!.shader]!;
    },
    endWorkgroup() {
      running.done++;
      running.spent += left - budget.left;
      left = budget.left;
      const { groups, done, spent } = running;
      if (spent > PROJECTION.after * whole && (spent / done) * groups > PROJECTION.times * whole) giveUp();
    },
  };
}

export class SimulatorBackend implements Backend {
  readonly details = SIMULATOR;

  /** `budget` is for each execution. `reason` is a sentence on why the adapter does not run this, if there is one. */
  constructor(
    private readonly budget: number,
    private readonly reason = '',
  ) {}

  /** Fails on a Plan that it would not run, however small its case. */
  check(plan: Plan): void {
    const missing = missingOnSimulator(plan);
    if (missing) skip('missing-feature', `The simulator does not have \`${missing.feature}\`.`, missing.span);
    checkSizes(plan, LIMITS, 'the simulator');
    for (const { shader } of plan.dispatches) checkCompiles(plan.shaders[shader]!);
  }

  async compile(plan: Plan, { signal }: Timeout): Promise<CompiledPlan> {
    this.check(plan);
    this.checkBulk(plan);
    return { warnings: [], execute: (contents) => this.simulate(plan, contents, { signal }), executePlain: null };
  }

  async watch<T>(_: Span, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const value = await work();
    signal?.throwIfAborted();
    return value;
  }

  /** One execution within the budget, as for a verdict, that a tool may listen to. */
  async simulate(plan: Plan, contents: Contents, options: Omit<SimulateOptions, 'budget'>): Promise<Contents> {
    this.checkBulk(plan);
    const budget = { left: this.budget };
    const listeners = [...(options.listeners ?? []), projection(plan, budget, () => this.pastBudget(plan))];
    let hint = ' No workgroup ended, so look for a loop that never ends too.';
    listeners.push({ endWorkgroup: () => (hint = '') });
    const all = { subgroupSize: plan.subgroupSizes?.[0], ...options, listeners, budget };
    const done = await captureAsync(() => simulate(plan, contents, all));
    if (!done.ok && done.diagnostics[0]!.code === 'not-simulated' && budget.left < 0) this.pastBudget(plan, hint);
    return unwrap(done);
  }

  /** The same, but it goes on until the budget is spent, for a tool that has a use for the start of an execution. */
  start(plan: Plan, contents: Contents, options: Omit<SimulateOptions, 'budget'>): Promise<Contents> {
    const budget = { left: this.budget };
    return simulate(plan, contents, { subgroupSize: plan.subgroupSizes?.[0], ...options, budget });
  }

  /** Skips a Plan that is plainly too large. */
  checkBulk(plan: Plan): void {
    const elements = plan.buffers.reduce(
      (sum, { tensor }) => sum + (tensor ? Math.max(elementCount(tensor.shape), extentOf(tensor.layout)) : 0),
      0,
    );
    if (elements > MAX_ELEMENTS) this.refuse(plan, `limit of ${formatNumber(MAX_ELEMENTS)} elements`);
    const threads = plan.dispatches.reduce((sum, dispatch) => sum + threadsOf(plan, dispatch), 0);
    if (threads * LEAST_THREAD_WORK > this.budget) this.pastBudget(plan);
  }

  private pastBudget(plan: Plan, hint = ''): never {
    return this.refuse(plan, `budget of ${formatNumber(this.budget)} operations`, hint);
  }

  private refuse({ span }: Plan, limit: string, hint = ''): never {
    const advice = this.budget < BUDGETS.asked ? 'Press Run to allow more, or use' : 'Use';
    const message = `${this.reason} This case is past the simulator's ${limit}. ${advice} a smaller case.${hint}`;
    return skip('not-simulated', message.trim(), span);
  }
}
