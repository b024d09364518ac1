// What a dispatch costs when it does nothing. A time near that says little of the kernel.
import { createGroups, createPipeline, encodeCommands, type Command } from '../runtime/encode.ts';
import type { Benchmark } from './clock.ts';
import type { Sampler } from './sampler.ts';
import type { Timing } from './statistics.ts';

/** A time is bound by the launch below this many times that of its dispatches, were they empty. */
export const LAUNCH_BOUND = 3;

/** It may write its buffer, so each dispatch waits for the one before, as a kernel's does. */
const EMPTY_SHADER = `@group(0) @binding(0) var<storage, read_write> word: u32;
@compute @workgroup_size(1) fn main() { _ = &word; }`;

/** In one execution, so that no clock that works can miss it. */
const EMPTY_DISPATCHES = 16;

export interface LaunchTiming extends Timing {
  /** What as many empty dispatches take. */
  launchNs: number;
  /** The time is so near `launchNs` that it says little of the kernel. */
  launchBound: boolean;
}

/** The time of one, from the sampler of `emptyDispatch`. Where the clock was too coarse for it, this is only what it surely takes. */
export function launchNsOf({ benchmark, fastestNs, blurNs }: Sampler): number {
  return Math.max(0, fastestNs - blurNs) / benchmark!.dispatches;
}

export function withLaunch<T extends Timing>(timing: T, launchNs: number): T & LaunchTiming {
  return { ...timing, launchNs, launchBound: timing.medianNs < LAUNCH_BOUND * launchNs };
}

export async function emptyDispatch(gpu: GPUDevice): Promise<Benchmark & { destroy(): void }> {
  const module = gpu.createShaderModule({ code: EMPTY_SHADER });
  const pipeline = await createPipeline(gpu, { module }, [{ group: 0, binding: 0, buffer: { type: 'storage' } }]);
  const buffer = gpu.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
  const groups = createGroups(gpu, pipeline, [{ buffer }]);
  const command: Command = { pipeline: pipeline.pipeline, groups, workgroups: [1, 1, 1] };
  return {
    dispatches: EMPTY_DISPATCHES,
    divisible: false,
    perPass: Infinity,
    caches: 'warm',
    guessNs: 0,
    reserve() {},
    encode: (pass, executions) => encodeCommands(pass, Array<Command>(executions * EMPTY_DISPATCHES).fill(command)),
    finish() {},
    destroy: () => buffer.destroy(),
  };
}
