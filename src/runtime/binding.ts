// A Program on one set of values and on the caller's buffers, with scratch memory of its own.
import { USAGE, type Binder, type Region, type Resource, type Unbound } from './binder.ts';
import { refuse, type Program } from './choose.ts';
import { encodeCommands, type Command, type Pipeline } from './encode.ts';
import { compute } from './formula.ts';
import { instantiate, wordBytes, type Call, type Launch } from './program.ts';
import type { Sampling } from './textures.ts';

/** Reading a buffer's size or usage is a call into the browser, and neither ever changes. */
const DESCRIBED = new WeakMap<GPUBuffer, { size: number; usage: number }>();

/** What the caller brings for an operand. */
export type GivenResource = GPUBuffer | GPUBufferBinding | GPUTexture | GPUTextureView;

export interface Compiled extends Program {
  pipelines: Pipeline[];
  /** Taken out of `steps`. */
  clears: Launch[];
}

/** One call of `bind`. What it cannot serve is a RangeError. */
export class Binding {
  private commands: Command[] = [];
  /** They zero the scratch memory where `clearBuffer` cannot, in an open pass. */
  private zeroing: Command[] | undefined;
  /** By the Program's number. */
  private readonly regions: Region[] = [];
  private readonly operands: Region[] = [];
  /** By the Program's number, for its textures. */
  private readonly views: GPUTextureView[] = [];
  private destroyed = false;
  private readonly binder: Binder;
  private readonly program: Compiled;
  private readonly values: Map<string, number>;

  constructor(binder: Binder, program: Compiled, values: Map<string, number>) {
    this.binder = binder;
    this.program = program;
    this.values = values;
  }

  bind(given: Record<string, GivenResource>): void {
    const { program, regions, values } = this;
    const instance = instantiate(program.steps, values);
    for (const name in program.ports) {
      const { buffer, bytes, starts = buffer, ends } = program.ports[name]!;
      const twin = ends === undefined ? starts : instance.finally(ends);
      const { texture } = program.buffers[buffer]!;
      if (texture) {
        this.checkUnshared(name, given);
        this.views[buffer] = this.views[twin] = this.binder.viewOf(name, given[name], texture, values);
        continue;
      }
      const region = this.operand(name, given[name] as GPUBuffer, compute(bytes, values));
      regions[buffer] = regions[twin] = region;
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
    this.binder.destroy();
  }

  private commandsFor(calls: Call[]): Command[] {
    const dispatches: Unbound[] = [];
    for (const { launch, workgroups: direct, indirect, bind: wanted } of calls) {
      const workgroups = indirect === undefined ? direct : this.counts(indirect);
      const bind = wanted.map((one) => (one instanceof Uint8Array ? one : this.resource(one)));
      const ends = launch.copies && (bind.filter((one) => !(one instanceof Uint8Array)) as Partial<Region>[]);
      const [from, to] = ends ?? [];
      const isIdle = from && (from.buffer ? from.buffer === to!.buffer && from.offset === to!.offset : from === to);
      if (!isIdle) dispatches.push({ pipeline: this.program.pipelines[launch.shader]!, workgroups, bind });
    }
    return this.binder.commandsFor(dispatches);
  }

  private resource(wanted: { buffer: number; bytes: number } | Sampling): Resource {
    if (!('buffer' in wanted)) return this.binder.sampler(wanted);
    const { texture } = this.program.buffers[wanted.buffer]!;
    if (!texture) return this.storage(wanted);
    return (this.views[wanted.buffer] ??= this.binder.createView(texture, this.values));
  }

  private checkUnshared(name: string, given: Record<string, GivenResource>): void {
    const { ports } = this.program;
    const other = Object.keys(ports).find((one) => one !== name && given[one] === given[name]);
    if (given[name] && other && ports[name]!.writable)
      throw new RangeError(`"${name}" is written, so it cannot share a texture with "${other}".`);
  }

  private counts(index: number): Region {
    const region = this.region(index);
    if (region.name !== undefined && !(DESCRIBED.get(region.buffer)!.usage & USAGE.INDIRECT))
      throw new RangeError(`the buffer of "${region.name}" needs the usage INDIRECT.`);
    return { ...region, offset: region.offset + (this.program.buffers[index]!.head?.size ?? 0) };
  }

  private storage({ buffer: index, bytes }: { buffer: number; bytes: number }): Region {
    const { buffer, offset, name } = this.region(index);
    this.binder.within('maxStorageBufferBindingSize', bytes);
    return { buffer, offset, size: bytes, name };
  }

  private operand(name: string, given: GPUBuffer | GPUBufferBinding | undefined, bytes: number): Region {
    const { buffer, offset = 0, size } = given && 'buffer' in given ? given : ({ buffer: given } as GPUBufferBinding);
    let known = DESCRIBED.get(buffer);
    if (!known && typeof buffer?.size !== 'number') throw new RangeError(`"${name}" needs a GPUBuffer.`);
    if (!known) DESCRIBED.set(buffer, (known = { size: buffer.size, usage: buffer.usage }));
    const room = Math.min(size ?? Infinity, known.size - offset);
    const alignment = this.binder.limits.minStorageBufferOffsetAlignment;
    if (room < bytes) throw new RangeError(`"${name}" needs ${bytes} bytes, and its buffer has ${room}.`);
    if (!(known.usage & USAGE.STORAGE)) throw new RangeError(`the buffer of "${name}" needs the usage STORAGE.`);
    if (offset < 0 || offset % alignment !== 0)
      throw new RangeError(`the offset of "${name}" must be a multiple of ${alignment}.`);
    for (const other of this.operands) {
      const overlaps = other.buffer === buffer && other.offset < offset + bytes && offset < other.offset + other.size;
      if (!overlaps) continue;
      const [written, beside] = this.program.ports[name]!.writable ? [name, other.name!] : [other.name!, name];
      if (this.program.ports[written]!.writable)
        throw new RangeError(
          `"${written}" is written, so it cannot share a buffer with "${beside}", where they overlap.`,
        );
    }
    return { buffer, offset, size: bytes, name };
  }

  /** Scratch memory is made when it is first bound. */
  private region(index: number): Region {
    const known = this.regions[index];
    if (known) return known;
    const { bytes: formula, head, fill, indirect } = this.program.buffers[index]!;
    const bytes = compute(formula, this.values);
    const region = {
      buffer: this.binder.create(bytes, USAGE.STORAGE | (indirect ? USAGE.INDIRECT : 0)),
      offset: 0,
      size: bytes,
    };
    if (head || fill) {
      const words = new Uint32Array(fill ? bytes / 4 : head!.words.length).fill(fill ?? 0);
      if (head) new Uint8Array(words.buffer).set(wordBytes(head, this.values));
      this.binder.device.queue.writeBuffer(region.buffer, 0, words);
    }
    return (this.regions[index] = region);
  }
}
