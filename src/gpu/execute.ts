// One execution of a Plan from fresh buffers, read back.
import { LARGE_BYTES, makeRoom } from '../base/memory.ts';
import { fail } from '../base/outcome.ts';
import { loopLimitText } from '../plan/limits.ts';
import { elementBytes, usesOf, type Dispatch, type Plan } from '../plan/plan.ts';
import { ITERATIONS_PER_CHARGE } from '../wgsl/guard/runtime.ts';
import { BoundPlan, Pool, type Contents } from './bound-plan.ts';
import type { Program, Programs } from './compile.ts';
import type { Device } from './device.ts';
import { Download } from './download.ts';
import { GuardState, type Stop } from './guard-state.ts';
import { launchChecker } from './limits.ts';
import { readTexels } from './texels.ts';

/** The work of the first try, in iterations times the shader's inlined size: a fraction of a second on a slow adapter. */
const FIRST_TRY = 2 ** 31;
const MOST_CHARGES = 2 ** 31 - 1;

export interface Timeout {
  /** How long one execution may hold the adapter. */
  seconds: number;
  /** What the user can do about that. */
  advice: string;
  signal?: AbortSignal;
}

interface Try {
  contents: Contents;
  /** With the `loop_limit` of the kernel that was stopped. */
  stop: (Stop & { limit: number }) | null;
  seconds: number;
}

async function tryOnce(
  pool: Pool,
  plan: Plan,
  programs: Programs,
  contents: Contents,
  charges: number,
  timeout: Timeout,
): Promise<Try> {
  const { gpu } = pool.device;
  const states = new Map<Program, GuardState>();
  for (const program of programs.values()) {
    if (program.guard) states.set(program, new GuardState(pool, program.guard, charges));
  }
  const boundPlan = new BoundPlan(pool, plan, programs, contents, {
    stateOf: (program) => states.get(program)!.resource,
  });
  let seconds = 0;
  let start = 0;
  const encodeUpTo = (end: number): GPUCommandEncoder => {
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    boundPlan.encode(pass, 1, { start, end });
    pass.end();
    start = end;
    return encoder;
  };
  /** Gives why a guard has stopped, if one has, once what `waits` for is there. */
  const submit = async (encoder: GPUCommandEncoder, waits: () => Promise<unknown>[]): Promise<Try['stop']> => {
    for (const state of states.values()) state.copyOut(encoder);
    const started = performance.now();
    gpu.queue.submit([encoder.finish()]);
    await Promise.all([...waits(), ...[...states.values()].map(({ staging }) => staging.mapAsync(GPUMapMode.READ))]);
    seconds += (performance.now() - started) / 1000;
    const stops = [...programs].flatMap(([index, program]) => {
      const stop = states.get(program)?.stop();
      return stop ? { ...stop, limit: plan.origins[index]!.loopLimit } : [];
    });
    return stops[0] ?? null;
  };

  // No guard stops a launch that is too large, so an indirect one waits until its counts have been read and checked.
  const checkLaunch = launchChecker(plan, pool.device, timeout.seconds);
  for (const [index, dispatch] of plan.dispatches.entries()) {
    if (dispatch.indirect === undefined) continue;
    timeout.signal?.throwIfAborted();
    const encoder = encodeUpTo(index);
    const counts = boundPlan.copyCounts(pool, encoder, index);
    const stop = await submit(encoder, () => [counts.mapAsync(GPUMapMode.READ)]);
    if (stop) return { contents, stop, seconds };
    checkLaunch({ ...dispatch, workgroups: [...new Uint32Array(counts.getMappedRange())] as Dispatch['workgroups'] });
  }

  const encoder = encodeUpTo(plan.dispatches.length);
  const downloads = new Map<number, Download>();
  for (const [index, buffer] of boundPlan.written) {
    const { input, output } = plan.buffers[index]!.tensor!;
    if (input !== null || output !== null) downloads.set(index, new Download(pool, buffer, encoder));
  }
  const stop = await submit(encoder, () => [...downloads.values()].map((download) => download.ready()));
  if (stop) return { contents, stop, seconds };

  const after = [...contents];
  for (const [index, download] of downloads) {
    const { head, tensor } = plan.buffers[index]!;
    after[index] = await download.read(head.length, elementBytes(tensor!));
  }
  for (const [index, { copies }] of boundPlan.textures) {
    const { input, output } = plan.buffers[index]!.tensor!;
    if (usesOf(plan, index).written && (input !== null || output !== null))
      after[index] = new Uint8Array(await readTexels(gpu, copies[0]!));
  }
  return { contents: after, stop: null, seconds };
}

/**
 * What the operands' buffers hold afterwards. A dispatch cannot be interrupted and a shader has no clock, so a guarded one gets
 * a small budget of iterations first; if it runs out, the time that took tells how large a budget fits the timeout.
 */
export async function execute(
  device: Device,
  plan: Plan,
  programs: Programs,
  contents: Contents,
  timeout: Timeout,
): Promise<Contents> {
  const { seconds: allowed, advice, signal } = timeout;
  const inlinedSize = Math.max(1, ...plan.shaders.map((shader) => shader.inlinedSize));
  // Each guarded program has a budget of its own.
  const budgets = Math.max(1, [...programs.values()].filter(({ guard }) => guard).length);
  const bytes = plan.buffers.reduce((sum, buffer) => sum + buffer.bytes, 0);
  for (let charges = Math.ceil(FIRST_TRY / ITERATIONS_PER_CHARGE / inlinedSize / budgets); ;) {
    signal?.throwIfAborted();
    makeRoom(bytes);
    const pool = new Pool(device);
    const done = await tryOnce(pool, plan, programs, contents, charges, timeout).finally(() => pool.destroy());
    if (bytes >= LARGE_BYTES) {
      // Dawn frees destroyed buffers only once a later submit is done.
      device.gpu.queue.submit([]);
      await device.gpu.queue.onSubmittedWorkDone();
    }
    const { stop, seconds } = done;
    if (!stop) return done.contents;
    if (stop.by === 'thread') {
      fail('loop-limit', loopLimitText(stop.limit), stop.loop);
    }
    if (seconds > allowed / 2 || charges === MOST_CHARGES) {
      fail(
        'loop-limit',
        `The threads were still in this loop after ${seconds.toFixed(1)} s, and it may never end. ${advice}`,
        stop.loop,
      );
    }
    // The time of a short try is mostly overhead and noise, so it is trusted only so far.
    charges = Math.min(MOST_CHARGES, Math.ceil(charges * Math.min(allowed / seconds, 256)));
  }
}
