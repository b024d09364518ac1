// Runs Programs on the caller's device and buffers.
import { lackFor, programsFor, refuse, valuesFor, valuesText, type Program, type Values } from './choose.ts';
import { createGroups, createPipeline, encodeCommands, type Command, type Pipeline } from './encode.ts';
import { compute } from './formula.ts';
import { instantiate, wordBytes, type Call } from './program.ts';

export interface Kernel<Name extends string, Given = Values> {
  /** Checks the values and the buffers, and makes the scratch memory and bind groups that go with them. */
  bind(buffers: Record<Name, GPUBuffer | GPUBufferBinding>, values?: Given): Bound;
}

export interface Bound {
  /** Records one execution in an open compute pass, or in a new one, which `descriptor` may label or time. */
  encode(target: GPUCommandEncoder | GPUComputePassEncoder, descriptor?: GPUComputePassDescriptor): void;
  /** Frees what `bind` made. The caller's buffers are left alone. */
  destroy(): void;
}

// WebGPU's flags, so that no global is needed.
export const USAGE = { COPY_SRC: 0x4, COPY_DST: 0x8, UNIFORM: 0x40, STORAGE: 0x80 };
const COMPUTE_STAGE = 0x4;
/** The largest `minUniformBufferOffsetAlignment` that WebGPU allows. */
const UNIFORM_ALIGNMENT = 256;

const LIMITS_USED = [
  'maxComputeWorkgroupsPerDimension',
  'maxStorageBufferBindingSize',
  'maxBufferSize',
  'minStorageBufferOffsetAlignment',
] as const;

interface Compiled extends Program {
  pipelines: Pipeline[];
}

/** Part of a buffer. An operand's has its name. */
interface Region {
  buffer: GPUBuffer;
  offset: number;
  bytes: number;
  name?: string;
}

/** One call of `bind`. What it cannot serve is a RangeError. */
class Binding {
  readonly owned: GPUBuffer[] = [];
  readonly commands: Command[] = [];
  /** By the Program's number. */
  private readonly regions = new Map<number, Region>();
  private readonly device: GPUDevice;
  private readonly limits: Record<(typeof LIMITS_USED)[number], number>;
  private readonly program: Compiled;
  private readonly values: Map<string, number>;

  constructor(device: GPUDevice, limits: Binding['limits'], program: Compiled, values: Map<string, number>) {
    this.device = device;
    this.limits = limits;
    this.program = program;
    this.values = values;
  }

  bind(given: Record<string, GPUBuffer | GPUBufferBinding>): void {
    const { program, regions } = this;
    const instance = instantiate(program.steps, this.values);
    const ports = Object.entries(program.ports);
    for (const [name, port] of ports)
      regions.set(port.buffer, this.operand(name, given[name], compute(port.bytes, this.values)));
    for (const [, { buffer, starts, ends }] of ports)
      regions.set(ends === undefined ? (starts ?? buffer) : instance.finally(ends), regions.get(buffer)!);
    const regionAt = (one: Call['bind'][number]): Region | undefined =>
      'bytes' in one ? regions.get(one.buffer) : undefined;
    const calls = instance.calls.filter(({ launch, bind }) => {
      const [first, second] = launch.copies ? bind.filter((one) => 'bytes' in one).map(regionAt) : [];
      return !first || first !== second;
    });
    const uniformAt = this.uniforms(calls);
    // The iterations of a repeat often bind the same things.
    const known = new Map<string, GPUBindGroup[]>();
    for (const { launch, workgroups, bind } of calls) {
      this.within('maxComputeWorkgroupsPerDimension', Math.max(...workgroups));
      const pipeline = program.pipelines[launch.shader]!;
      const key = `${launch.shader} ${bind.map((one) => ('bytes' in one ? `${one.buffer} ${one.bytes}` : uniformAt(one).offset))}`;
      if (!known.has(key)) {
        const { bindings } = program.shaders[launch.shader]!;
        const bound = bind.map((one) =>
          'bytes' in one ? { ...this.region(one.buffer), bytes: one.bytes } : uniformAt(one),
        );
        checkSharing(bound, bindings);
        const entries = bound.map(({ buffer, offset, bytes }, i) => {
          this.within('maxStorageBufferBindingSize', bytes);
          return {
            group: bindings[i]!.group,
            binding: bindings[i]!.binding,
            resource: { buffer, offset, size: bytes },
          };
        });
        known.set(key, createGroups(this.device, pipeline, entries));
      }
      this.commands.push({ pipeline: pipeline.pipeline, groups: known.get(key)!, workgroups });
    }
  }

  private within(limit: keyof Binding['limits'], needed: number): void {
    if (needed > this.limits[limit])
      throw new RangeError(`it needs ${limit} of ${needed}, and has ${this.limits[limit]}.`);
  }

  private operand(name: string, given: GPUBuffer | GPUBufferBinding | undefined, bytes: number): Region {
    const { buffer, offset = 0, size } = given && 'buffer' in given ? given : ({ buffer: given } as GPUBufferBinding);
    if (typeof buffer?.size !== 'number') throw new RangeError(`"${name}" needs a GPUBuffer.`);
    const room = Math.min(size ?? Infinity, buffer.size - offset);
    const alignment = this.limits.minStorageBufferOffsetAlignment;
    if (room < bytes) throw new RangeError(`"${name}" needs ${bytes} bytes, and its buffer has ${room}.`);
    if (!(buffer.usage & USAGE.STORAGE)) throw new RangeError(`the buffer of "${name}" needs the usage STORAGE.`);
    if (offset < 0 || offset % alignment !== 0)
      throw new RangeError(`the offset of "${name}" must be a multiple of ${alignment}.`);
    for (const other of this.regions.values()) {
      const overlaps = other.buffer === buffer && other.offset < offset + bytes && offset < other.offset + other.bytes;
      const [written, beside] = this.program.ports[name]!.writable ? [name, other.name!] : [other.name!, name];
      if (overlaps && this.program.ports[written]!.writable)
        throw new RangeError(
          `"${written}" is written, so it cannot share a buffer with "${beside}", where they overlap.`,
        );
    }
    return { buffer, offset, bytes, name };
  }

  private create(size: number, usage: number): GPUBuffer {
    this.within('maxBufferSize', size);
    const buffer = this.device.createBuffer({ label: this.program.label, size, usage: usage | USAGE.COPY_DST });
    this.owned.push(buffer);
    return buffer;
  }

  /** Scratch memory is made when it is first bound. */
  private region(index: number): Region {
    const known = this.regions.get(index);
    if (known) return known;
    const { bytes: formula, head, fill } = this.program.buffers[index]!;
    const bytes = compute(formula, this.values);
    const region = { buffer: this.create(bytes, USAGE.STORAGE), offset: 0, bytes };
    if (head || fill) {
      const words = new Uint32Array(fill ? bytes / 4 : head!.words.length).fill(fill ?? 0);
      if (head) new Uint8Array(words.buffer).set(wordBytes(head, this.values));
      this.device.queue.writeBuffer(region.buffer, 0, words);
    }
    this.regions.set(index, region);
    return region;
  }

  /** Puts all the uniforms in one buffer, and gives the place of each. */
  private uniforms(calls: Call[]): (uniform: Uint8Array) => Region {
    const offsets = new Map<Uint8Array, number>();
    const distinct = new Map<string, number>();
    let size = 0;
    for (const one of calls.flatMap(({ bind }) => bind)) {
      if ('bytes' in one) continue;
      const key = one.join();
      if (!distinct.has(key)) {
        distinct.set(key, Math.ceil(size / UNIFORM_ALIGNMENT) * UNIFORM_ALIGNMENT);
        size = distinct.get(key)! + one.length;
      }
      offsets.set(one, distinct.get(key)!);
    }
    const buffer = size > 0 ? this.create(size, USAGE.UNIFORM) : undefined;
    const all = new Uint8Array(size);
    for (const [one, offset] of offsets) all.set(one, offset);
    if (buffer) this.device.queue.writeBuffer(buffer, 0, all);
    return (one) => ({ buffer: buffer!, offset: offsets.get(one)!, bytes: one.length });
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

async function compileShader(
  device: GPUDevice,
  program: Program,
  shader: Program['shaders'][number],
): Promise<Pipeline> {
  const { code, entryPoint, bindings } = shader;
  const module = device.createShaderModule({ label: program.label, code });
  const wrong = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (wrong) refuse(program, `line ${wrong.lineNum} of the WGSL does not compile here: ${wrong.message}`);
  const entries = bindings.map(({ group, binding, type }) => ({
    group,
    binding,
    visibility: COMPUTE_STAGE,
    buffer: { type },
  }));
  return createPipeline(device, { module, entryPoint }, entries);
}

/** Compiles each Program that the device can run. The first one's values are the defaults. */
export async function createKernel<Name extends string>(
  device: GPUDevice,
  programs: Program<Name>[],
): Promise<Kernel<Name>> {
  const usable = programs.filter((program) => !lackFor(program, device));
  const last = programs[programs.length - 1]!;
  if (usable.length === 0) refuse(last, lackFor(last, device)!);
  const pipelines = new Map<string, Promise<Pipeline>>();
  const compiled = await Promise.all(
    usable.map(async (program): Promise<Compiled> => {
      for (const shader of program.shaders)
        if (!pipelines.has(shader.code)) pipelines.set(shader.code, compileShader(device, program, shader));
      return { ...program, pipelines: await Promise.all(program.shaders.map(({ code }) => pipelines.get(code)!)) };
    }),
  );
  // Reading a limit is a call into the browser.
  const limits = Object.fromEntries(LIMITS_USED.map((name) => [name, device.limits[name]])) as Binding['limits'];
  return {
    bind(buffers, given = {}) {
      const values = valuesFor(programs[0]!, given);
      const program = programsFor(compiled, values)[0]!;
      const binding = new Binding(device, limits, program, values);
      let destroyed = false;
      const destroy = (): void => {
        destroyed = true;
        for (const buffer of binding.owned) buffer.destroy();
      };
      try {
        binding.bind(buffers);
      } catch (thrown) {
        destroy();
        const at = valuesText(program, values);
        throw thrown instanceof RangeError ? refuse(program, `${at && `with ${at}, `}${thrown.message}`) : thrown;
      }
      const encode: Bound['encode'] = (target, descriptor = { label: program.label }) => {
        if (destroyed) refuse(program, 'this binding has been destroyed.');
        if (!('beginComputePass' in target)) return encodeCommands(target, binding.commands);
        const pass = target.beginComputePass(descriptor);
        encodeCommands(pass, binding.commands);
        pass.end();
      };
      return { encode, destroy };
    },
  };
}
