// From a problem's variant to frames that are ready to run on a device.
import { fail, unwrap } from '../../base/outcome.ts';
import { rewrite } from '../../export/embedded/resources.ts';
import { shipmentOf } from '../../export/shipment.ts';
import type { Device } from '../../gpu/device.ts';
import { checkLimits } from '../../gpu/limits.ts';
import { awaited, build } from '../../gpu/pipelines.ts';
import type { Planned } from '../../plan/planner.ts';
import { Frames } from '../../play/frames.ts';
import { FRAME_SECONDS } from '../../play/guarded.ts';
import { planLive } from '../../play/live.ts';
import { fixedInPlay, playbackOf } from '../../play/playback.ts';
import { createKernel } from '../../runtime/kernel.ts';
import type { Problem } from '../../verify/problem.ts';

export interface Loaded {
  problem: Problem;
  planned: Planned;
  frames: Frames;
}

/** Pipelines come from the device's cache, so an edit that changes no WGSL compiles nothing. */
export async function loadFrames(problem: Problem, device: Device): Promise<Loaded> {
  const workload = unwrap(problem.workload);
  const variant = problem.variants[0]!;
  const written = unwrap(problem.plan(variant));
  const { stepsPerFrame } = problem.kernel.play!;
  checkLimits(written.plan, device, FRAME_SECONDS[device.details.software ? 'software' : 'hardware'] / stepsPerFrame);
  const planned = await planLive(problem, variant, written, device);
  const { span } = planned.plan;
  const playback = playbackOf(shipmentOf(planned, workload, fixedInPlay(planned, workload)), planned, workload);
  const { program } = playback;
  if ((program.limits.maxStorageBuffersPerShaderStage ?? 0) > device.gpu.limits.maxStorageBuffersPerShaderStage)
    fail('launch-limit', 'This variant does not play, since it leaves no storage buffer for the loop guard.', span);
  const kernel = await createKernel(device.gpu, [program], async (_, __, { code, entryPoint, entries }) => {
    const built = await awaited(build(device, code, entryPoint, entries), undefined);
    return built instanceof Error ? fail('compile', built.message, span) : built;
  });
  await problem.testData.generate();
  return { problem, planned, frames: new Frames(device.gpu, kernel, playback, device.details.software) };
}

/** Gives every input the case's data. */
export function writeStart({ problem, planned: { plan }, frames }: Loaded): void {
  problem.contentsOf(plan).forEach((bytes, index) => {
    const { start, input } = plan.buffers[index]!.tensor ?? {};
    if (start !== 'input') return;
    const words = new Uint32Array(Math.ceil(bytes!.length / 4));
    new Uint8Array(words.buffer).set(bytes!);
    rewrite(frames.device, frames.input(input!), words);
  });
}
