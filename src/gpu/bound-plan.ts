// A Plan's test data on a device, which the runtime binds as it does the buffers of a module's caller.
import { usesOf, type Dispatch, type Plan, type PlanBuffer, type Stretch } from '../plan/plan.ts';
import { Binder, type Limits, type Region, type Resource, type Unbound } from '../runtime/binder.ts';
import { encodeCommands, type Command, type Counts } from '../runtime/encode.ts';
import type { Sampling } from '../runtime/textures.ts';
import { BoundTexture } from './bound-textures.ts';
import type { Program, Programs } from './compile.ts';
import type { Device } from './device.ts';

/** The elements that each of a Plan's buffers starts with; null for zeros, and for a uniform. */
export type Contents = (Uint8Array | null)[];

/** The three counts of an indirect dispatch. */
const COUNTS_BYTES = 12;

/** Owns GPU resources until `destroy`, and shares one buffer among bound plans that only read the same elements. */
export class Pool {
  private readonly owned: { destroy(): void }[] = [];
  private readonly shared = new Map<Uint8Array, GPUBuffer>();

  constructor(readonly device: Device) {}

  own<R extends { destroy(): void }>(resource: R): R {
    this.owned.push(resource);
    return resource;
  }

  buffer(size: number, usage: number): GPUBuffer {
    return this.own(this.device.gpu.createBuffer({ size, usage }));
  }

  /** A buffer in its starting state. */
  filled(planned: PlanBuffer, elements: Uint8Array | null): GPUBuffer {
    const { STORAGE, INDIRECT, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const { queue } = this.device.gpu;
    const buffer = this.buffer(planned.bytes, STORAGE | INDIRECT | COPY_SRC | COPY_DST);
    const bytes = planned.head.length === 0 ? (elements ?? new Uint8Array()) : laidOut(planned, elements);
    // WebGPU writes whole words. Mapping the buffer instead would hold a second copy of it until the next submit.
    const whole = bytes.length - (bytes.length % 4);
    if (whole > 0) queue.writeBuffer(buffer, 0, bytes as Uint8Array<ArrayBuffer>, 0, whole);
    if (whole < bytes.length) queue.writeBuffer(buffer, whole, Uint8Array.of(...bytes.subarray(whole), 0, 0, 0), 0, 4);
    return buffer;
  }

  readOnly(planned: PlanBuffer, elements: Uint8Array | null): GPUBuffer {
    if (!elements || planned.head.length > 0) return this.filled(planned, elements);
    if ((this.shared.get(elements)?.size ?? -1) < planned.bytes)
      this.shared.set(elements, this.filled(planned, elements));
    return this.shared.get(elements)!;
  }

  destroy(): void {
    for (const resource of this.owned) resource.destroy();
  }
}

function laidOut(planned: PlanBuffer, elements: Uint8Array | null): Uint8Array {
  const bytes = new Uint8Array(planned.bytes);
  bytes.set(planned.head);
  if (elements) bytes.set(elements, planned.head.length);
  return bytes;
}

export interface BindOptions {
  /** How many copies there are of what is in `slices` and `copiedTextures`. The Plan is bound to each. */
  copies?: number;
  /** By the Plan's index, buffers that hold a copy every `stride` bytes. */
  slices?: ReadonlyMap<number, { buffer: GPUBuffer; stride: number }>;
  copiedTextures?: number[];
  /** Has the buffers that are only read, where they should outlast the bound plan's own pool. */
  inputs?: Pool;
  /** What a guarded program binds as its state. */
  stateOf?: (program: Program) => Resource;
}

export class BoundPlan {
  /** By the Plan's index, the buffers that some dispatch may write. */
  readonly written = new Map<number, GPUBuffer>();
  /** By the Plan's index, the textures that some dispatch uses. */
  readonly textures = new Map<number, BoundTexture>();
  /** By copy and dispatch. */
  private readonly commands: Command[][];

  constructor(
    pool: Pool,
    plan: Plan,
    programs: Programs,
    contents: Contents,
    { copies = 1, slices, copiedTextures = [], inputs = pool, stateOf }: BindOptions = {},
  ) {
    const buffers = new Map<number, GPUBuffer>();
    for (const index of new Set(
      plan.dispatches.flatMap(({ bound, indirect }) => bound.map(({ buffer }) => buffer).concat(indirect ?? [])),
    )) {
      const [planned, elements] = [plan.buffers[index]!, contents[index]!];
      if (planned.usage !== 'storage') continue;
      if (planned.tensor!.texture) {
        const count = copiedTextures.includes(index) ? copies : 1;
        this.textures.set(index, pool.own(new BoundTexture(pool.device.gpu, plan, index, elements, count)));
        continue;
      }
      const sliced = slices?.get(index)?.buffer;
      if (usesOf(plan, index).written) this.written.set(index, sliced ?? pool.filled(planned, elements));
      buffers.set(index, this.written.get(index) ?? sliced ?? inputs.readOnly(planned, elements));
    }
    const binder = pool.own(new Binder(pool.device.gpu, pool.device.details.limits as Limits));
    const regionOf = (index: number, copy: number, size: number, skip = 0): Region => {
      const offset = copy * (slices?.get(index)?.stride ?? 0);
      return { buffer: buffers.get(index)!, offset: offset + skip, size };
    };
    const unbound = ({ shader, bound, workgroups, indirect }: Dispatch, copy: number): Unbound => {
      const pipeline = programs.get(shader)!;
      const bind = bound.map(({ buffer, bytes }, i): Resource | Uint8Array => {
        const planned = plan.buffers[buffer]!;
        if (planned.usage === 'uniform') return planned.head;
        if (planned.usage === 'sampler') return binder.sampler(plan.shaders[shader]!.bindings[i] as Sampling);
        const views = this.textures.get(buffer)?.views;
        if (views) return views[copy % views.length]!;
        return regionOf(buffer, copy, bytes);
      });
      if (pipeline.guard) bind.push(stateOf!(pipeline));
      if (indirect === undefined) return { pipeline, workgroups, bind };
      return {
        pipeline,
        workgroups: regionOf(indirect, copy, COUNTS_BYTES, plan.buffers[indirect]!.head.length),
        bind,
      };
    };
    const { length } = plan.dispatches;
    const all = Array.from({ length: copies }, (_, copy) => plan.dispatches.map((one) => unbound(one, copy)));
    const commands = binder.commandsFor(all.flat());
    this.commands = all.map((_, copy) => commands.slice(copy * length, (copy + 1) * length));
  }

  /** Gives a buffer that can be mapped, with what an indirect dispatch's counts are at this point of `encoder`. */
  copyCounts(pool: Pool, encoder: GPUCommandEncoder, dispatch: number): GPUBuffer {
    const { buffer, offset } = this.commands[0]![dispatch]!.workgroups as Counts;
    const staging = pool.buffer(COUNTS_BYTES, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    encoder.copyBufferToBuffer(buffer, offset, staging, 0, COUNTS_BYTES);
    return staging;
  }

  /** Executes the Plan, or one stretch of it, `times` times, going round the copies from `first`. */
  encode(pass: GPUComputePassEncoder, times = 1, stretch?: Pick<Stretch, 'start' | 'end'>, first = 0): void {
    let last: Command | undefined;
    for (let time = 0; time < times; time++) {
      const all = this.commands[(first + time) % this.commands.length]!;
      const commands = stretch ? all.slice(stretch.start, stretch.end) : all;
      encodeCommands(pass, commands, last);
      last = commands.at(-1);
    }
  }
}
