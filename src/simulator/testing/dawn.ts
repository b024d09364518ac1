// Dawn as the simulator's oracle.
import type { Shader } from '../../wgsl/lower.ts';
import { startOfJob, type Job } from './job.ts';

/** With the adapter's largest workgroups, and f16 and subgroups where it has them. */
export async function oracleOn(gpu: GPU): Promise<GPUDevice> {
  const adapter = (await gpu.requestAdapter())!;
  const { maxComputeWorkgroupStorageSize, maxStorageBuffersPerShaderStage } = adapter.limits;
  const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } = adapter.limits;
  return adapter.requestDevice({
    requiredFeatures: (['shader-f16', 'subgroups'] as const).filter((name) => adapter.features.has(name)),
    requiredLimits: {
      maxComputeWorkgroupStorageSize,
      maxStorageBuffersPerShaderStage,
      maxComputeInvocationsPerWorkgroup,
      maxComputeWorkgroupSizeX,
    },
  });
}

/** Null where the device has no subgroups, or may choose another size for each shader. */
export function subgroupSizeOf({ features, adapterInfo }: GPUDevice): number | null {
  const { subgroupMinSize, subgroupMaxSize } = adapterInfo;
  return features.has('subgroups') && subgroupMinSize === subgroupMaxSize ? subgroupMinSize! : null;
}

/** What each of the shader's bindings holds afterwards. It throws what Dawn says against the job. */
export async function onDawn(device: GPUDevice, job: Job, shader: Shader): Promise<Uint8Array[]> {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const starts = startOfJob(job, shader);
  device.pushErrorScope('validation');
  const compute = { module: device.createShaderModule({ code: job.code }), entryPoint: job.entryPoint };
  const pipeline = device.createComputePipeline({ layout: 'auto', compute });
  const made = (usage: number): GPUBuffer[] => starts.map(({ length }) => device.createBuffer({ size: length, usage }));
  const buffers = made(STORAGE | UNIFORM | COPY_SRC | COPY_DST);
  const stagings = made(COPY_DST | MAP_READ);
  buffers.forEach((buffer, i) => device.queue.writeBuffer(buffer, 0, starts[i]!.slice()));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const index of new Set(shader.bindings.map(({ group }) => group))) {
    const entries = shader.bindings.flatMap(({ group, binding }, i) =>
      group === index ? { binding, resource: { buffer: buffers[i]! } } : [],
    );
    pass.setBindGroup(index, device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries }));
  }
  pass.dispatchWorkgroups(...job.workgroups);
  pass.end();
  buffers.forEach((buffer, i) => encoder.copyBufferToBuffer(buffer, 0, stagings[i]!, 0, buffer.size));
  device.queue.submit([encoder.finish()]);
  try {
    const refusal = await device.popErrorScope();
    if (refusal) throw new Error(`Dawn refuses it. ${refusal.message}`);
    await Promise.all(stagings.map((staging) => staging.mapAsync(GPUMapMode.READ)));
    return stagings.map((staging) => new Uint8Array(staging.getMappedRange()).slice());
  } finally {
    for (const buffer of [...buffers, ...stagings]) buffer.destroy();
  }
}
