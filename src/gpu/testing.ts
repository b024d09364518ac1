import { gpu } from '../engine/testing.ts';

export const device = await (await gpu.requestAdapter())!.requestDevice();

export async function compiles(code) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  return (await device.popErrorScope()) === null;
}

/** One workgroup of a shader, with nothing of Assay's in the way. Gives what its buffers hold afterwards. */
export async function runBare(code, arrays) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const made = (usage) => arrays.map(({ byteLength }) => device.createBuffer({ size: byteLength, usage }));
  const [buffers, stagings] = [made(STORAGE | COPY_SRC | COPY_DST), made(COPY_DST | MAP_READ)];
  buffers.forEach((buffer, i) => device.queue.writeBuffer(buffer, 0, arrays[i]));
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  buffers.forEach((buffer, i) => encoder.copyBufferToBuffer(buffer, 0, stagings[i], 0, buffer.size));
  device.queue.submit([encoder.finish()]);
  await Promise.all(stagings.map((staging) => staging.mapAsync(GPUMapMode.READ)));
  return stagings.map((staging) => [...new Int32Array(staging.getMappedRange())]);
}
