// A Program on one set of values and buffers: its scratch memory, uniforms and bind groups.
import { refuse, type Program } from './choose.ts';
import { createGroups, encodeCommands, type Command, type Pipeline } from './encode.ts';
import { compute } from './formula.ts';
import { instantiate, wordBytes, type Call, type Launch } from './program.ts';

// WebGPU's flags, so that no global is needed.
export const USAGE = { COPY_SRC: 0x4, COPY_DST: 0x8, UNIFORM: 0x40, STORAGE: 0x80 };
/** The largest `minUniformBufferOffsetAlignment` that WebGPU allows. */
const UNIFORM_ALIGNMENT = 256;
const UPLOAD = new Uint8Array(16 * UNIFORM_ALIGNMENT);

export const LIMITS_USED = [
  'maxComputeWorkgroupsPerDimension',
  'maxStorageBufferBindingSize',
  'maxBufferSize',
  'minStorageBufferOffsetAlignment',
] as const;
export type Limits = Record<(typeof LIMITS_USED)[number], number>;

/** Reading a buffer's size or usage is a call into the browser, and neither ever changes. */
const DESCRIBED = new WeakMap<GPUBuffer, { size: number; usage: number }>();

export interface Compiled extends Program {
  pipelines: Pipeline[];
  /** Taken out of `steps`. */
  clears: Launch[];
}

/** Part of a buffer. An operand's has its name. */
interface Region {
  buffer: GPUBuffer;
  offset: number;
  bytes: number;
  name?: string | undefined;
}

interface Made {
  bound: Region[];
  command: Command;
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

/** One call of `bind`. What it cannot serve is a RangeError. */
export class Binding {
  private readonly owned: GPUBuffer[] = [];
  private commands: Command[] = [];
  /** They zero the scratch memory where `clearBuffer` cannot, in an open pass. */
  private zeroing: Command[] | undefined;
  /** By the Program's number. */
  private readonly regions: Region[] = [];
  private readonly operands: Region[] = [];
  private destroyed = false;
  private readonly device: GPUDevice;
  private readonly limits: Limits;
  private readonly program: Compiled;
  private readonly values: Map<string, number>;

  constructor(device: GPUDevice, limits: Limits, program: Compiled, values: Map<string, number>) {
    this.device = device;
    this.limits = limits;
    this.program = program;
    this.values = values;
  }

  bind(given: Record<string, GPUBuffer | GPUBufferBinding>): void {
    const { program, regions, values } = this;
    const instance = instantiate(program.steps, values);
    for (const name in program.ports) {
      const { buffer, bytes, starts = buffer, ends } = program.ports[name]!;
      const region = this.operand(name, given[name], compute(bytes, values));
      regions[buffer] = regions[ends === undefined ? starts : instance.finally(ends)] = region;
      this.operands.push(region);
    }
    // The caller's buffer may not allow `clearBuffer`.
    const theirs = program.clears.filter(({ clears }) => this.region(clears!).name !== undefined);
    const calls = theirs.length > 0 ? [...instantiate(theirs, values).calls, ...instance.calls] : instance.calls;
    this.commands = this.commandsFor(calls);
  }

  encode(target: GPUCommandEncoder | GPUComputePassEncoder, descriptor?: GPUComputePassDescriptor): void {
    const { program, regions } = this;
    if (this.destroyed) refuse(program, 'this binding has been destroyed.');
    if (!('beginComputePass' in target)) {
      const isOurs = ({ clears }: Launch): boolean => regions[clears!]!.name === undefined;
      this.zeroing ??= this.commandsFor(instantiate(program.clears.filter(isOurs), this.values).calls);
      encodeCommands(target, this.zeroing);
      return encodeCommands(target, this.commands);
    }
    for (const { clears } of program.clears)
      if (regions[clears!]!.name === undefined) target.clearBuffer(regions[clears!]!.buffer);
    const pass = descriptor ? target.beginComputePass(descriptor) : target.beginComputePass();
    encodeCommands(pass, this.commands);
    pass.end();
  }

  destroy(): void {
    this.destroyed = true;
    for (const buffer of this.owned) buffer.destroy();
  }

  private commandsFor(calls: Call[]): Command[] {
    const uniforms = this.writeUniforms(calls);
    const commands: Command[] = [];
    const made: Made[] = [];
    for (const call of calls) {
      const bound = call.bind.map((one) => (one instanceof Uint8Array ? uniforms.pop()! : this.storage(one)));
      const ends = call.launch.copies && bound.filter((_, i) => 'bytes' in call.bind[i]!);
      const isIdle = ends && ends[0]!.buffer === ends[1]!.buffer && ends[0]!.offset === ends[1]!.offset;
      if (!isIdle) commands.push(this.commandFor(call, bound, made));
    }
    return commands;
  }

  private storage({ buffer: index, bytes }: { buffer: number; bytes: number }): Region {
    const { buffer, offset, name } = this.region(index);
    this.within('maxStorageBufferBindingSize', bytes);
    return { buffer, offset, bytes, name };
  }

  private commandFor({ launch, workgroups }: Call, bound: Region[], made: Made[]): Command {
    for (const count of workgroups) this.within('maxComputeWorkgroupsPerDimension', count);
    const pipeline = this.program.pipelines[launch.shader]!;
    const isSame = ({ buffer, offset, bytes }: Region, i: number): boolean =>
      buffer === bound[i]!.buffer && offset === bound[i]!.offset && bytes === bound[i]!.bytes;
    const like = recent(made, (one) => one.command.pipeline === pipeline.pipeline && one.bound.every(isSame));
    if (like) return { pipeline: pipeline.pipeline, groups: like.command.groups, workgroups };
    const { bindings } = this.program.shaders[launch.shader]!;
    checkSharing(bound, bindings);
    const entries = bound.map(({ buffer, offset, bytes }, i) => {
      const { group, binding } = bindings[i]!;
      return { group, binding, resource: { buffer, offset, size: bytes } };
    });
    const command = { pipeline: pipeline.pipeline, groups: createGroups(this.device, pipeline, entries), workgroups };
    made.push({ bound, command });
    return command;
  }

  private within(limit: keyof Limits, needed: number): void {
    if (needed > this.limits[limit])
      throw new RangeError(`it needs ${limit} of ${needed}, and has ${this.limits[limit]}.`);
  }

  private operand(name: string, given: GPUBuffer | GPUBufferBinding | undefined, bytes: number): Region {
    const { buffer, offset = 0, size } = given && 'buffer' in given ? given : ({ buffer: given } as GPUBufferBinding);
    let known = DESCRIBED.get(buffer);
    if (!known && typeof buffer?.size !== 'number') throw new RangeError(`"${name}" needs a GPUBuffer.`);
    if (!known) DESCRIBED.set(buffer, (known = { size: buffer.size, usage: buffer.usage }));
    const room = Math.min(size ?? Infinity, known.size - offset);
    const alignment = this.limits.minStorageBufferOffsetAlignment;
    if (room < bytes) throw new RangeError(`"${name}" needs ${bytes} bytes, and its buffer has ${room}.`);
    if (!(known.usage & USAGE.STORAGE)) throw new RangeError(`the buffer of "${name}" needs the usage STORAGE.`);
    if (offset < 0 || offset % alignment !== 0)
      throw new RangeError(`the offset of "${name}" must be a multiple of ${alignment}.`);
    for (const other of this.operands) {
      const overlaps = other.buffer === buffer && other.offset < offset + bytes && offset < other.offset + other.bytes;
      if (!overlaps) continue;
      const [written, beside] = this.program.ports[name]!.writable ? [name, other.name!] : [other.name!, name];
      if (this.program.ports[written]!.writable)
        throw new RangeError(
          `"${written}" is written, so it cannot share a buffer with "${beside}", where they overlap.`,
        );
    }
    return { buffer, offset, bytes, name };
  }

  private create(size: number, usage: number): GPUBuffer {
    this.within('maxBufferSize', size);
    const buffer = this.device.createBuffer({ size, usage: usage | USAGE.COPY_DST });
    this.owned.push(buffer);
    return buffer;
  }

  /** Scratch memory is made when it is first bound. */
  private region(index: number): Region {
    const known = this.regions[index];
    if (known) return known;
    const { bytes: formula, head, fill } = this.program.buffers[index]!;
    const bytes = compute(formula, this.values);
    const region = { buffer: this.create(bytes, USAGE.STORAGE), offset: 0, bytes };
    if (head || fill) {
      const words = new Uint32Array(fill ? bytes / 4 : head!.words.length).fill(fill ?? 0);
      if (head) new Uint8Array(words.buffer).set(wordBytes(head, this.values));
      this.device.queue.writeBuffer(region.buffer, 0, words);
    }
    return (this.regions[index] = region);
  }

  /** All of them go in one buffer. It gives their places, the last one's first. */
  private writeUniforms(calls: Call[]): Region[] {
    const distinct: { bytes: Uint8Array<ArrayBuffer>; offset: number }[] = [];
    const places: typeof distinct = [];
    let size = 0;
    for (const { bind } of calls) {
      for (const bytes of bind) {
        if (!(bytes instanceof Uint8Array)) continue;
        let like = recent(distinct, (one) => areEqual(one.bytes, bytes));
        if (!like) {
          distinct.push((like = { bytes, offset: Math.ceil(size / UNIFORM_ALIGNMENT) * UNIFORM_ALIGNMENT }));
          size = like.offset + bytes.length;
        }
        places.push(like);
      }
    }
    if (size === 0) return [];
    const buffer = this.create(size, USAGE.UNIFORM);
    // `writeBuffer` copies at once, so one array serves every call.
    const all = size <= UPLOAD.length ? UPLOAD : new Uint8Array(size);
    for (const { bytes, offset } of distinct) all.set(bytes, offset);
    this.device.queue.writeBuffer(buffer, 0, all.buffer, 0, size);
    return places.reverse().map(({ bytes, offset }) => ({ buffer, offset, bytes: bytes.length, name: undefined }));
  }
}

/** WebGPU lets no dispatch bind one buffer both for reading only and for writing, even in ranges that lie apart. */
function checkSharing(bound: Region[], bindings: Program['shaders'][number]['bindings']): void {
  bound.forEach(({ buffer, name }, i) => {
    const reader =
      bindings[i]!.type === 'storage' &&
      bound.find((other, j) => other.buffer === buffer && bindings[j]!.type !== 'storage');
    if (reader)
      throw new RangeError(
        `"${name}" is written, so it cannot share a buffer with "${reader.name}", which is only read.`,
      );
  });
}
