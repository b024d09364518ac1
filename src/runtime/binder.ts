// From dispatches to commands: their uniforms and bind groups. Whatever runs on a device is bound here.
import { createGroups, type Command, type Pipeline } from './encode.ts';
import { descriptorOf, TEXTURE_LIMITS, viewFor, type ProgramTexture, type Sampling } from './textures.ts';

// WebGPU's flags, so that no global is needed.
export const USAGE = { COPY_SRC: 0x4, COPY_DST: 0x8, UNIFORM: 0x40, STORAGE: 0x80, INDIRECT: 0x100 };
/** The largest `minUniformBufferOffsetAlignment` that WebGPU allows. */
const UNIFORM_ALIGNMENT = 256;
const UPLOAD = new Uint8Array(16 * UNIFORM_ALIGNMENT);

const LIMITS_USED = [
  'maxComputeWorkgroupsPerDimension',
  'maxStorageBufferBindingSize',
  'maxBufferSize',
  'minStorageBufferOffsetAlignment',
  'maxTextureDimension1D',
  'maxTextureDimension2D',
  'maxTextureDimension3D',
  'maxTextureArrayLayers',
] as const;
export type Limits = Record<(typeof LIMITS_USED)[number], number>;

/** A copy, since reading a limit is a call into the browser. */
export const limitsUsed = ({ limits }: GPUDevice): Limits =>
  Object.fromEntries(LIMITS_USED.map((name) => [name, limits[name]])) as Limits;

/** Part of a buffer. One that the caller of a module brought has its operand's name. */
export interface Region {
  buffer: GPUBuffer;
  offset: number;
  size: number;
  name?: string | undefined;
}

export type Resource = Region | GPUTextureView | GPUSampler;

export interface Unbound {
  pipeline: Pipeline;
  workgroups: number[] | Region;
  /** For each of the pipeline's entries. The binder puts a Region in the place of a uniform's bytes. */
  bind: (Resource | Uint8Array)[];
}

/** How far back a uniform or a dispatch looks for its like. The iterations of a repeat often bind the same things. */
const RECENT = 16;

function recent<T>(all: T[], isLike: (one: T) => boolean): T | undefined {
  for (let i = all.length - 1; i >= 0 && i >= all.length - RECENT; i--) if (isLike(all[i]!)) return all[i];
  return undefined;
}

function areEqual(these: Uint8Array, those: Uint8Array): boolean {
  for (let i = 0; i < these.length; i++) if (these[i] !== those[i]) return false;
  return these.length === those.length;
}

function isSame(one: Resource, other: Resource): boolean {
  if (!('buffer' in one && 'buffer' in other)) return one === other;
  return one.buffer === other.buffer && one.offset === other.offset && one.size === other.size;
}

/** WebGPU lets no dispatch bind one buffer both for reading only and for writing, even in ranges that lie apart. */
function checkSharing(bound: Partial<Region>[], { entries }: Pipeline): void {
  const isWritten = (i: number): boolean => entries[i]?.buffer?.type === 'storage';
  bound.forEach(({ buffer, name }, i) => {
    const reader = name && isWritten(i) && bound.find((other, j) => other.buffer === buffer && !isWritten(j));
    if (reader)
      throw new RangeError(
        `"${name}" is written, so it cannot share a buffer with "${reader.name}", which is only read.`,
      );
  });
}

/** It owns what it makes until `destroy`. What the device cannot serve is a RangeError. */
export class Binder {
  private readonly owned: (GPUBuffer | GPUTexture)[] = [];
  private samplers: Map<string, GPUSampler> | undefined;
  readonly device: GPUDevice;
  readonly limits: Limits;

  constructor(device: GPUDevice, limits: Limits) {
    this.device = device;
    this.limits = limits;
  }

  commandsFor(dispatches: Unbound[]): Command[] {
    this.placeUniforms(dispatches);
    const made: { bound: Resource[]; command: Command }[] = [];
    return dispatches.map(({ pipeline, workgroups, bind }): Command => {
      const bound = bind as Resource[];
      if (!Array.isArray(workgroups)) checkSharing([...bound, workgroups] as Partial<Region>[], pipeline);
      else for (const count of workgroups) this.within('maxComputeWorkgroupsPerDimension', count);
      const like = recent(
        made,
        (one) => one.command.pipeline === pipeline.pipeline && one.bound.every((its, i) => isSame(its, bound[i]!)),
      );
      if (like) return { pipeline: pipeline.pipeline, groups: like.command.groups, workgroups };
      checkSharing(bound as Partial<Region>[], pipeline);
      const command = { pipeline: pipeline.pipeline, groups: this.groupsFor(pipeline, bound), workgroups };
      made.push({ bound, command });
      return command;
    });
  }

  groupsFor(pipeline: Pipeline, bound: Resource[]): GPUBindGroup[] {
    return createGroups(this.device, pipeline, bound);
  }

  viewOf(name: string, given: unknown, wanted: ProgramTexture, values: Map<string, number>): GPUTextureView {
    return viewFor(name, given, wanted, values);
  }

  within(limit: keyof Limits, needed: number): void {
    if (needed > this.limits[limit])
      throw new RangeError(`it needs ${limit} of ${needed}, and has ${this.limits[limit]}.`);
  }

  create(size: number, usage: number): GPUBuffer {
    this.within('maxBufferSize', size);
    const buffer = this.device.createBuffer({ size, usage: usage | USAGE.COPY_DST });
    this.owned.push(buffer);
    return buffer;
  }

  createView(wanted: ProgramTexture, values: ReadonlyMap<string, number>): GPUTextureView {
    const descriptor = descriptorOf(wanted, values);
    TEXTURE_LIMITS[wanted.dimension].forEach((limit, axis) => this.within(limit, descriptor.size[axis]!));
    const texture = this.device.createTexture(descriptor);
    this.owned.push(texture);
    return texture.createView({ dimension: wanted.dimension });
  }

  sampler({ filter, address }: Sampling): GPUSampler {
    const samplers = (this.samplers ??= new Map<string, GPUSampler>());
    const modes = { addressModeU: address, addressModeV: address, addressModeW: address };
    if (!samplers.has(filter + address))
      samplers.set(filter + address, this.device.createSampler({ magFilter: filter, minFilter: filter, ...modes }));
    return samplers.get(filter + address)!;
  }

  destroy(): void {
    for (const resource of this.owned) resource.destroy();
  }

  /** All of them go in one buffer. */
  private placeUniforms(dispatches: Unbound[]): void {
    const distinct: { bytes: Uint8Array; region: Region }[] = [];
    let size = 0;
    for (const { bind } of dispatches) {
      for (let i = 0; i < bind.length; i++) {
        const bytes = bind[i];
        if (!(bytes instanceof Uint8Array)) continue;
        let like = recent(distinct, (one) => areEqual(one.bytes, bytes));
        if (!like) {
          const offset = Math.ceil(size / UNIFORM_ALIGNMENT) * UNIFORM_ALIGNMENT;
          // The buffer is made once its size is known.
          distinct.push((like = { bytes, region: { buffer: null!, offset, size: bytes.length, name: undefined } }));
          size = offset + bytes.length;
        }
        bind[i] = like.region;
      }
    }
    if (size === 0) return;
    const buffer = this.create(size, USAGE.UNIFORM | USAGE.STORAGE);
    // `writeBuffer` copies at once, so one array serves every call.
    const all = size <= UPLOAD.length ? UPLOAD : new Uint8Array(size);
    for (const { bytes, region } of distinct) {
      all.set(bytes, region.offset);
      region.buffer = buffer;
    }
    this.device.queue.writeBuffer(buffer, 0, all.buffer, 0, size);
  }
}
