// What executes a Plan. A verdict needs no more of a device than this; the timer uses the device itself.
import type { Diagnostic, Span } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import type { Plan } from '../plan/plan.ts';
import type { AdapterDetails } from './adapter.ts';
import type { Contents } from './bound-plan.ts';
import { compile, compileSafe, withGuards } from './compile.ts';
import type { Device } from './device.ts';
import { execute, type Timeout } from './execute.ts';
import { checkLimits } from './limits.ts';

/** From what a Plan's buffers start with to what they hold afterwards. */
type Execute = (contents: Contents) => Promise<Contents>;

export interface CompiledPlan {
  warnings: Diagnostic[];
  /** It ends on any data, since its loops are guarded. */
  execute: Execute;
  /**
   * The build that is timed and shipped, for contents on which `execute` has ended. Null where there is no loop, and so
   * only one build. A kernel with a loop that polls stays under a guard that adds no barrier.
   */
  executePlain: Execute | null;
}

export interface Backend {
  details: AdapterDetails;
  /** Fails where the Plan is past the limits, or does not compile. `guardedOnly` gives no plain build and no warnings. */
  compile(plan: Plan, timeout: Timeout, guardedOnly?: boolean): Promise<CompiledPlan>;
  /** Starts to compile the guarded build, where that can go on beside other work. It reports nothing. */
  precompile?(plan: Plan, timeout: Timeout): void;
  /** Runs `work`, and fails at `at` if memory runs out or the device is lost meanwhile. */
  watch<T>(at: Span, work: () => Promise<T>, signal?: AbortSignal): Promise<T>;
}

export class GpuBackend implements Backend {
  readonly details: AdapterDetails;

  constructor(readonly device: Device) {
    this.details = device.details;
  }

  async compile(plan: Plan, timeout: Timeout, guardedOnly = false): Promise<CompiledPlan> {
    const { device } = this;
    checkLimits(plan, device, timeout.seconds);
    if (guardedOnly) {
      const programs = await compileSafe(device, plan, timeout.signal);
      return {
        warnings: [],
        execute: (contents) => execute(device, plan, programs, contents, timeout),
        executePlain: null,
      };
    }
    const { programs: plain, warnings } = await compile(device, plan, timeout.signal);
    const guarded = await withGuards(device, plan, plain, false, timeout.signal);
    const guards = [...guarded.values()].flatMap((program) => program.guard ?? []);
    const addsBarriers = guards.some((guard) => guard.addsBarriers);
    const executeQuiet: Execute = async (contents) =>
      execute(device, plan, await withGuards(device, plan, plain, true, timeout.signal), contents, timeout);
    const ended = new WeakSet<Contents>();
    const executePlain: Execute = async (contents) => {
      if (guards.some(({ polls }) => polls)) return executeQuiet(contents);
      // A barrier of the guard's may be all that ended a loop, so a build that adds none has to end too.
      if (!ended.has(contents) && addsBarriers) await executeQuiet(contents);
      ended.add(contents);
      return execute(device, plan, plain, contents, timeout);
    };
    return {
      warnings,
      execute: (contents) => execute(device, plan, guarded, contents, timeout),
      executePlain: guards.length > 0 ? executePlain : null,
    };
  }

  precompile(plan: Plan, { seconds, signal }: Timeout): void {
    if (capture(() => checkLimits(plan, this.device, seconds)).ok)
      compileSafe(this.device, plan, signal).catch(() => null);
  }

  watch<T>(at: Span, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.device.watchLoss(at, work, signal);
  }
}
