// What follows is the same in every export: it runs a Program.

/** A buffer that the caller brings. Strides and offset count elements. */
export interface Operand {
  /** An `in-place` buffer holds an input before, and an output after. A `consumed` input is left undefined. */
  role: 'input' | 'output' | 'in-place' | 'consumed';
  dtype: 'F32' | 'F16' | 'I32' | 'U32';
  shape: number[];
  strides: number[];
  offset: number;
  /** The least size of the buffer. */
  bytes: number;
  /** The `GPUBufferUsage` flags that it needs. */
  usage: number;
  /** It is bound for writing, so its buffer can serve no other operand. */
  writable: boolean;
}

export interface Kernel<Name extends string> {
  /** Checks the buffers, and makes the scratch memory and bind groups that go with them. */
  bind(buffers: Record<Name, GPUBuffer>): Bound;
}

export interface Bound {
  /** Records one execution: any zeroing, then one compute pass, which `descriptor` may label or time. */
  encode(encoder: GPUCommandEncoder, descriptor?: GPUComputePassDescriptor): void;
  /** Frees what `bind` made. The caller's buffers are left alone. */
  destroy(): void;
}

/** A pair is `[first, step]`: it grows with each round of the repeat that it is in. */
export type Count = number | [number, number];

export interface Launch {
  shader: number;
  workgroups: Count[];
  /** For each of the shader's bindings: one of the Program's buffers, or a uniform's 32-bit words. */
  bind: ({ buffer: number; bytes: number } | { words: Count[] })[];
}

export type Step = Launch | { repeat: number; steps: Step[] };

export interface Program<Name extends string = string> {
  label: string;
  features: GPUFeatureName[];
  limits: Record<string, number>;
  operands: Record<Name, Operand>;
  shaders: {
    entryPoint: string;
    bindings: { group: number; binding: number; type: GPUBufferBindingType }[];
    code: string;
  }[];
  /** The caller's, or one that starts with `words` and then has `fill` in every other word. */
  buffers: ({ operand: Name } | { bytes: number; words?: number[]; fill?: number })[];
  /** Before each execution, these ranges are zeroed, or copied `from` the start of another buffer. */
  resets: { buffer: number; offset: number; bytes: number; from?: number }[];
  steps: Step[];
}

// WebGPU's flags, so that no global is needed.
export const USAGE = { COPY_SRC: 0x4, COPY_DST: 0x8, UNIFORM: 0x40, STORAGE: 0x80 };
const COMPUTE_STAGE = 0x4;

interface Pipeline {
  pipeline: GPUComputePipeline;
  layouts: GPUBindGroupLayout[];
}

function fail({ label }: Program, message: string): never {
  throw new Error(`${label}: ${message}`);
}

/** Throws unless the device, or the adapter, has the features and limits that the program needs. */
export function checkSupport(program: Program, { features, limits }: GPUDevice | GPUAdapter): void {
  const advice = 'Pass `requiredFeatures` and `requiredLimits` to `requestDevice`, on an adapter that has them.';
  for (const feature of program.features) {
    if (!features.has(feature)) fail(program, `it needs the feature "${feature}". ${advice}`);
  }
  for (const [name, needed] of Object.entries(program.limits)) {
    const most = limits[name as keyof GPUSupportedLimits] as number;
    if (needed > most) fail(program, `it needs ${name} of ${needed}, and has ${most}. ${advice}`);
  }
}

function checkBuffers(program: Program, given: Record<string, GPUBuffer>): void {
  const operands = Object.entries(program.operands);
  for (const [name, { bytes, usage, writable }] of operands) {
    const buffer = given[name];
    if (typeof buffer?.size !== 'number') fail(program, `"${name}" needs a GPUBuffer.`);
    if (buffer.size < bytes) fail(program, `"${name}" needs ${bytes} bytes, and its buffer has ${buffer.size}.`);
    const lacking = Object.entries(USAGE).find(([, flag]) => usage & flag & ~buffer.usage);
    if (lacking) fail(program, `the buffer of "${name}" needs the usage ${lacking[0]}.`);
    const twin = writable && operands.find(([other]) => other !== name && given[other] === buffer);
    if (twin) fail(program, `"${name}" is written, so it cannot share a buffer with "${twin[0]}".`);
  }
}

async function compile(device: GPUDevice, program: Program, shader: Program['shaders'][number]): Promise<Pipeline> {
  const { label } = program;
  const { code, entryPoint, bindings } = shader;
  const module = device.createShaderModule({ label, code });
  const wrong = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (wrong) fail(program, `line ${wrong.lineNum} of the WGSL does not compile here: ${wrong.message}`);
  const layouts = Array.from({ length: Math.max(0, ...bindings.map(({ group }) => group + 1)) }, (_, index) => {
    const own = bindings.filter(({ group }) => group === index);
    const entries = own.map(({ binding, type }) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } }));
    return device.createBindGroupLayout({ entries });
  });
  const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
  const pipeline = await device.createComputePipelineAsync({ label, layout, compute: { module, entryPoint } });
  return { pipeline, layouts };
}

/** Calls `visit` for each launch in order. `value` gives a Count in that round. */
export function unroll(
  steps: Step[],
  visit: (launch: Launch, value: (count: Count) => number) => void,
  round = 0,
): void {
  for (const step of steps) {
    if ('repeat' in step) for (let i = 0; i < step.repeat; i++) unroll(step.steps, visit, i);
    else visit(step, (count) => (typeof count === 'number' ? count : count[0] + count[1] * round));
  }
}

function bindBuffers(
  device: GPUDevice,
  program: Program,
  pipelines: Pipeline[],
  given: Record<string, GPUBuffer>,
): Bound {
  checkBuffers(program, given);
  const owned: GPUBuffer[] = [];
  const make = (size: number, usage: number, words: number[] = [], fill = 0): GPUBuffer => {
    const mappedAtCreation = words.length > 0 || fill !== 0;
    const buffer = device.createBuffer({ label: program.label, size, usage, mappedAtCreation });
    if (mappedAtCreation) {
      new Uint32Array(buffer.getMappedRange()).fill(fill).set(words);
      buffer.unmap();
    }
    owned.push(buffer);
    return buffer;
  };
  const storage = USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST;
  const buffers = program.buffers.map((one) =>
    'operand' in one ? given[one.operand]! : make(one.bytes, storage, one.words, one.fill),
  );

  // The rounds of a repeat often bind the same things.
  const known = new Map<string, GPUBindGroup[]>();
  const launches: { pipeline: GPUComputePipeline; groups: GPUBindGroup[]; counts: number[] }[] = [];
  unroll(program.steps, ({ shader, workgroups, bind }, value) => {
    const { pipeline, layouts } = pipelines[shader]!;
    const bound = bind.map((one) => ('words' in one ? one.words.map(value) : one));
    const key = JSON.stringify([shader, bound]);
    if (!known.has(key)) {
      const entries = bound.map((one, i) => ({
        ...program.shaders[shader]!.bindings[i]!,
        resource: Array.isArray(one)
          ? { buffer: make(4 * one.length, USAGE.UNIFORM, one) }
          : { buffer: buffers[one.buffer]!, size: one.bytes },
      }));
      const groups = layouts.map((layout, index) =>
        device.createBindGroup({ layout, entries: entries.filter(({ group }) => group === index) }),
      );
      known.set(key, groups);
    }
    launches.push({ pipeline, groups: known.get(key)!, counts: workgroups.map(value) });
  });

  let destroyed = false;
  return {
    encode(encoder, descriptor) {
      if (destroyed) fail(program, 'this binding has been destroyed.');
      for (const { buffer, offset, bytes, from } of program.resets) {
        if (from === undefined) encoder.clearBuffer(buffers[buffer]!, offset, bytes);
        else encoder.copyBufferToBuffer(buffers[from]!, 0, buffers[buffer]!, offset, bytes);
      }
      const pass = encoder.beginComputePass(descriptor ?? { label: program.label });
      for (const { pipeline, groups, counts } of launches) {
        pass.setPipeline(pipeline);
        groups.forEach((group, index) => pass.setBindGroup(index, group));
        pass.dispatchWorkgroups(counts[0]!, counts[1]!, counts[2]!);
      }
      pass.end();
    },
    destroy() {
      destroyed = true;
      for (const buffer of owned) buffer.destroy();
    },
  };
}

export async function createKernel<Name extends string>(
  device: GPUDevice,
  program: Program<Name>,
): Promise<Kernel<Name>> {
  checkSupport(program, device);
  const pipelines = await Promise.all(program.shaders.map((shader) => compile(device, program, shader)));
  return { bind: (buffers) => bindBuffers(device, program, pipelines, buffers) };
}
