// Every frame runs on data that the kernel has not met, so a played Program keeps its loop guards.
import { formatNumber } from '../base/count.ts';
import { fail } from '../base/outcome.ts';
import { WORK_A_SECOND } from '../gpu/limits.ts';
import { threadsOf, type Plan } from '../plan/plan.ts';
import type { Program } from '../runtime/choose.ts';
import type { Formula } from '../runtime/formula.ts';
import { MOST, type Launch, type Step } from '../runtime/program.ts';
import { iterationBoundOf, MOST_BOUND } from '../wgsl/analysis/iterations.ts';
import { guard } from '../wgsl/guard/guard.ts';
import { ITERATIONS_PER_CHARGE, STATE } from '../wgsl/guard/runtime.ts';
import type { Shader } from '../wgsl/lower.ts';
import { findEntry } from '../wgsl/passes/entry.ts';
import { reparse } from '../wgsl/passes/rename.ts';
import type { PlayedGuard } from './types.ts';

/** How long one frame may hold the adapter. */
export const FRAME_SECONDS = { software: 10, hardware: 0.5 };

/** What every adapter has. */
const LEAST_WORKGROUP_BYTES = 16384;
const MOST_CHARGES = 2 ** 31 - 1;

export function mapLaunches(steps: Step[], shader: number, change: (launch: Launch) => Step[]): Step[] {
  return steps.flatMap((step) => {
    if ('repeat' in step) return { ...step, steps: mapLaunches(step.steps, shader, change) };
    return 'shader' in step && step.shader === shader ? change(step) : step;
  });
}

/** Gives, for a launch of `shader`, a bound on the iterations of each thread, if its uniforms set one. */
function boundsOf(shader: Shader): (launch: Launch) => Formula | null {
  const { module, entryPoint } = reparse(shader, () => false);
  const entry = findEntry(module, entryPoint, shader.span);
  return ({ bind, indirect }) => {
    if (indirect !== undefined) return null;
    return iterationBoundOf(module, entry, (variable, offset, scalar) => {
      const uniform = bind[shader.bindings.findIndex(({ name }) => name === variable)];
      if (!uniform || !('words' in uniform)) return undefined;
      const word = uniform.words[offset / 4] ?? 0;
      return uniform.fields.find(([, at]) => at === offset)?.[3] ?? (scalar === 'i32' ? word | 0 : word >>> 0);
    });
  };
}

/**
 * Changes `program`, whose shaders come from `sources`, so that each one that loops has a guarded build, which binds its
 * state as a port. The guard can double a short loop's time, so the plain build runs wherever it is sure to end in time.
 */
export function addGuards(program: Program, sources: Shader[], plan: Plan, stepsPerFrame: number): PlayedGuard[] {
  const looping = sources.filter(({ loops }) => loops);
  const { limits } = program;
  return looping.flatMap((shader) => {
    const index = sources.indexOf(shader);
    const limit = plan.origins[plan.shaders.indexOf(shader)]?.loopLimit ?? plan.loopLimit;
    // Each thread pays a charge at its first iteration, however short its loops are.
    const own = plan.dispatches.filter((one) => plan.shaders[one.shader]!.wgsl === shader.wgsl);
    const threads = stepsPerFrame * own.reduce((sum, one) => sum + threadsOf(plan, one), 0);
    const chargesOn = (adapter: keyof typeof FRAME_SECONDS): number => {
      const work = (WORK_A_SECOND[adapter] * FRAME_SECONDS[adapter]) / looping.length;
      return Math.min(MOST_CHARGES, threads + Math.ceil(work / ITERATIONS_PER_CHARGE / shader.inlinedSize));
    };
    const charges = { software: chargesOn('software'), hardware: chargesOn('hardware') };

    const chargesEach = Math.floor(Math.min(charges.software, charges.hardware) / threads);
    const most = threads > 0 ? Math.min(limit, MOST_BOUND, chargesEach * ITERATIONS_PER_CHARGE) : 0;
    const boundOf = boundsOf(shader);
    const roomForFlag = shader.workgroupBytes + 16 <= LEAST_WORKGROUP_BYTES;
    const { wgsl, entryPoint, slot, sites } = guard(shader, { limit, quiet: false, medium: 'buffer', roomForFlag });
    const state = { buffer: program.buffers.length, bytes: 4 * (STATE.iterations + sites.length) };
    const uses = { plain: false, guarded: false };
    const plainIndex = program.shaders.length;
    const steps = mapLaunches(program.steps, index, (launch) => {
      const bound = boundOf(launch) ?? Infinity;
      const plain = { ...launch, shader: plainIndex };
      const guarded = { ...launch, bind: [...launch.bind, state] };
      uses.plain ||= typeof bound !== 'number' || bound <= most;
      uses.guarded ||= typeof bound !== 'number' || bound > most;
      if (typeof bound === 'number') return [bound <= most ? plain : guarded];
      return [
        { repeat: ['<=', bound, most], counter: '', steps: [plain] },
        { repeat: ['>', bound, most], counter: '', steps: [guarded] },
      ];
    });
    if (!uses.guarded) return [];

    program.steps = steps;
    if (uses.plain) program.shaders.push(program.shaders[index]!);
    const entries = [...program.shaders[index]!.entries, { ...slot, buffer: { type: 'storage' as const } }];
    program.shaders[index] = { code: wgsl, entryPoint, entries };
    const stored = entries.filter(({ buffer }) => buffer && buffer.type !== 'uniform').length;
    limits.maxStorageBuffersPerShaderStage = Math.max(limits.maxStorageBuffersPerShaderStage ?? 0, stored);
    const port = `guard ${index}`;
    program.buffers.push({ bytes: state.bytes });
    program.ports[port] = { ...state, writable: true };
    return { port, charges, limit, sites };
  });
}

/** An indirect launch counts twice, since a dispatch that checks its counts comes first. */
export function checkLaunches({ dispatches, span }: Plan, stepsPerFrame: number): void {
  const launches = dispatches.length + dispatches.filter(({ indirect }) => indirect !== undefined).length;
  if (launches * stepsPerFrame > MOST.dispatches) {
    const most = formatNumber(MOST.dispatches);
    fail('launch-limit', `A frame may make ${most} launches, and this takes more. Lower \`steps_per_frame\`.`, span);
  }
}
