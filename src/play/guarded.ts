// Every frame runs on data that the kernel has not met, so a played Program keeps its loop guards.
import { formatNumber } from '../base/count.ts';
import { fail } from '../base/outcome.ts';
import { WORK_A_SECOND } from '../gpu/limits.ts';
import { threadsOf, type Plan } from '../plan/plan.ts';
import type { Program } from '../runtime/choose.ts';
import { MOST, type Step } from '../runtime/program.ts';
import { guard } from '../wgsl/guard/guard.ts';
import { ITERATIONS_PER_CHARGE, STATE } from '../wgsl/guard/runtime.ts';
import type { Shader } from '../wgsl/lower.ts';
import type { PlayedGuard } from './types.ts';

/** How long one frame may hold the adapter. */
export const FRAME_SECONDS = { software: 10, hardware: 0.5 };

/** What every adapter has. */
const LEAST_WORKGROUP_BYTES = 16384;
const MOST_CHARGES = 2 ** 31 - 1;

function withState(steps: Step[], shader: number, state: { buffer: number; bytes: number }): Step[] {
  return steps.map((step) => {
    if ('repeat' in step) return { ...step, steps: withState(step.steps, shader, state) };
    return 'shader' in step && step.shader === shader ? { ...step, bind: [...step.bind, state] } : step;
  });
}

/** Changes `program`, whose shaders come from `sources`, so that each one that loops binds its guard's state as a port. */
export function addGuards(program: Program, sources: Shader[], plan: Plan, stepsPerFrame: number): PlayedGuard[] {
  const looping = sources.filter(({ loops }) => loops);
  const { limits } = program;
  return looping.map((shader) => {
    const index = sources.indexOf(shader);
    const limit = plan.origins[plan.shaders.indexOf(shader)]?.loopLimit ?? plan.loopLimit;
    const roomForFlag = shader.workgroupBytes + 16 <= LEAST_WORKGROUP_BYTES;
    const { wgsl, entryPoint, slot, sites } = guard(shader, { limit, quiet: false, medium: 'buffer', roomForFlag });
    const entries = [...program.shaders[index]!.entries, { ...slot, buffer: { type: 'storage' as const } }];
    program.shaders[index] = { code: wgsl, entryPoint, entries };
    const stored = entries.filter(({ buffer }) => buffer && buffer.type !== 'uniform').length;
    limits.maxStorageBuffersPerShaderStage = Math.max(limits.maxStorageBuffersPerShaderStage ?? 0, stored);

    const port = `guard ${index}`;
    const bytes = 4 * (STATE.iterations + sites.length);
    const buffer = program.buffers.push({ bytes }) - 1;
    program.ports[port] = { buffer, bytes, writable: true };
    program.steps = withState(program.steps, index, { buffer, bytes });

    // Each thread pays a charge at its first iteration, however short its loops are.
    const own = plan.dispatches.filter((one) => plan.shaders[one.shader]!.wgsl === shader.wgsl);
    const threads = stepsPerFrame * own.reduce((sum, one) => sum + threadsOf(plan, one), 0);
    const chargesOn = (adapter: keyof typeof FRAME_SECONDS): number => {
      const work = (WORK_A_SECOND[adapter] * FRAME_SECONDS[adapter]) / looping.length;
      return Math.min(MOST_CHARGES, threads + Math.ceil(work / ITERATIONS_PER_CHARGE / shader.inlinedSize));
    };
    return { port, charges: { software: chargesOn('software'), hardware: chargesOn('hardware') }, limit, sites };
  });
}

/** No guard stops a launch that is too large, and a frame cannot wait to read an indirect one's counts. */
export function checkLaunches({ dispatches, span }: Plan, stepsPerFrame: number): void {
  if (dispatches.length * stepsPerFrame > MOST.dispatches) {
    const most = formatNumber(MOST.dispatches);
    fail('launch-limit', `A frame may make ${most} launches, and this takes more. Lower \`steps_per_frame\`.`, span);
  }
  const indirect = dispatches.find((one) => one.indirect !== undefined);
  if (indirect)
    fail('launch-limit', 'A variant with an `indirect` launch does not play, since nothing bounds it.', indirect.span);
}
