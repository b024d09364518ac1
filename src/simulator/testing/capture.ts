// Turns what a library dispatches on Dawn into jobs, each with the bytes that its buffers held at the time.
import type { Job } from './job.ts';

type Entry = GPUBindGroupEntry & { resource: GPUBuffer | GPUBufferBinding };

interface Bound {
  bindGroup: GPUBindGroup;
  /** A library that has dynamic offsets here has one for every entry of the group. */
  offsets: number[];
}

interface Pending {
  job: Omit<Job, 'buffers'>;
  copies: { group: number; binding: number; staging: GPUBuffer }[];
}

/** A library may make a pipeline or a buffer long before the work that is captured uses it. */
const made = new WeakMap<object, { device: GPUDevice; descriptor: unknown }>();
let pending: Pending[] | null = null;
let executing = true;
let installed = false;

const descriptorOf = <T>(object: object): T => made.get(object)!.descriptor as T;

function remember(name: keyof GPUDevice & `create${string}`): void {
  const create = GPUDevice.prototype[name] as (descriptor: unknown) => object;
  Reflect.set(GPUDevice.prototype, name, function (this: GPUDevice, descriptor: unknown) {
    const result = create.call(this, descriptor);
    const note = (object: object): object => (made.set(object, { device: this, descriptor }), object);
    return result instanceof Promise ? result.then(note) : note(result);
  });
}

function snapshot(encoder: GPUCommandEncoder, device: GPUDevice, groups: Bound[]): Pending['copies'] {
  return groups.flatMap(({ bindGroup, offsets }, group) =>
    [...descriptorOf<{ entries: Entry[] }>(bindGroup).entries].map(({ binding, resource }, i) => {
      const view: GPUBufferBinding = 'buffer' in resource ? resource : { buffer: resource };
      const { buffer, offset = 0, size = buffer.size - offset } = view;
      const staging = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      encoder.copyBufferToBuffer(buffer, offset + (offsets[i] ?? 0), staging, 0, size);
      return { group, binding, staging };
    }),
  );
}

/** Nothing can be copied within a pass, so each dispatch gets a pass of its own. */
function splitPass(encoder: GPUCommandEncoder, begin: () => GPUComputePassEncoder): Partial<GPUComputePassEncoder> {
  let pipeline: GPUComputePipeline;
  const groups: Bound[] = [];
  return {
    setPipeline: (chosen) => void (pipeline = chosen),
    setBindGroup(index: number, bindGroup?: GPUBindGroup | null, offsets: Iterable<number> = []) {
      groups[index] = { bindGroup: bindGroup!, offsets: [...offsets] };
    },
    dispatchWorkgroups(x, y = 1, z = 1) {
      const { device } = made.get(pipeline)!;
      const { module, entryPoint, constants = {} } = descriptorOf<GPUComputePipelineDescriptor>(pipeline).compute;
      let { code } = descriptorOf<GPUShaderModuleDescriptor>(module);
      for (const [name, value] of Object.entries(constants))
        code = code.replace(new RegExp(`(override ${name}\\s*:\\s*(\\w+))[^;]*`), `$1 = $2(${value})`);
      const job: Pending['job'] = { code, entryPoint, workgroups: [x, y, z] };
      pending?.push({ job, copies: snapshot(encoder, device, groups) });
      if (!executing) return;
      const pass = begin();
      pass.setPipeline(pipeline);
      groups.forEach(({ bindGroup, offsets }, index) => pass.setBindGroup(index, bindGroup, offsets));
      pass.dispatchWorkgroups(x, y, z);
      pass.end();
    },
    end: () => undefined,
  };
}

function install(): void {
  const { createBuffer } = GPUDevice.prototype;
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const bound = descriptor.usage & (GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM);
    const buffer = createBuffer.call(this, {
      ...descriptor,
      usage: descriptor.usage | (bound && GPUBufferUsage.COPY_SRC),
    });
    // TensorFlow.js pools its buffers by their usage.
    return Object.defineProperty(buffer, 'usage', { value: descriptor.usage });
  };
  remember('createShaderModule');
  remember('createComputePipeline');
  remember('createComputePipelineAsync');
  remember('createBindGroup');
  const { beginComputePass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
    const begin = (): GPUComputePassEncoder => beginComputePass.call(this, descriptor);
    return pending ? (splitPass(this, begin) as GPUComputePassEncoder) : begin();
  };
}

/**
 * Every dispatch of `work`, which has submitted them all by its end. Dawn stays patched for the life of the process.
 * Without `execute` none of them runs, so a job's buffers lack what the earlier ones would have written.
 */
export async function captureJobs(work: () => Promise<unknown>, execute = true): Promise<Job[]> {
  executing = execute;
  if (!installed) install();
  installed = true;
  const captured: Pending[] = (pending = []);
  await work().finally(() => (pending = null));
  const jobs: Job[] = [];
  for (const { job, copies } of captured) {
    await Promise.all(copies.map(({ staging }) => staging.mapAsync(GPUMapMode.READ)));
    const buffers = copies.map(({ staging, ...slot }) => ({
      ...slot,
      bytes: new Uint8Array(staging.getMappedRange()).slice(),
    }));
    for (const { staging } of copies) staging.destroy();
    jobs.push({ ...job, buffers });
  }
  return jobs;
}
