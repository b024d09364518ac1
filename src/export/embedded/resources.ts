// An operand on the device: a buffer, or a texture. Either is written and read as the words of its tensor.
import { copyTexels, readTexels, writeTexels } from '../../gpu/texels.ts';
import { USAGE } from '../../runtime/binder.ts';
import type { Operand } from '../../runtime/choose.ts';
import type { Bits } from './data.ts';

export type OperandResource = GPUBuffer | GPUTexture;

export function rewrite(device: GPUDevice, resource: OperandResource, words: Bits): void {
  if ('format' in resource) writeTexels(device, resource, new Uint8Array(words.buffer));
  else device.queue.writeBuffer(resource, 0, words);
}

export function upload(device: GPUDevice, { texture }: Operand, words: Bits): OperandResource {
  const usage = USAGE.STORAGE | USAGE.INDIRECT | USAGE.COPY_SRC | USAGE.COPY_DST;
  const resource = texture ? device.createTexture(texture) : device.createBuffer({ size: words.byteLength, usage });
  rewrite(device, resource, words);
  return resource;
}

export function copyResource(encoder: GPUCommandEncoder, from: OperandResource, to: OperandResource): void {
  if ('format' in from) copyTexels(encoder, from, to as GPUTexture);
  else encoder.copyBufferToBuffer(from, 0, to as GPUBuffer, 0, from.size);
}

export async function download(device: GPUDevice, resource: OperandResource): Promise<ArrayBuffer> {
  if ('format' in resource) return readTexels(device, resource);
  const staging = device.createBuffer({ size: resource.size, usage: GPUBufferUsage.MAP_READ | USAGE.COPY_DST });
  const encoder = device.createCommandEncoder();
  copyResource(encoder, resource, staging);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = staging.getMappedRange().slice(0);
  staging.destroy();
  return bytes;
}
