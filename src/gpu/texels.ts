// Between a texture on a device and the bytes of its dense tensor. An exported page ships this.
import { USAGE } from '../runtime/binder.ts';
import { packTexels, TEXTURE_FORMATS, unpackTexels, type TextureFormat } from '../tensor/texture.ts';

/** WebGPU copies a texture's rows into a buffer at multiples of this many bytes. */
const ROW_ALIGNMENT = 256;

const extentsOf = ({ width, height, depthOrArrayLayers }: GPUTexture): number[] => [width, height, depthOrArrayLayers];

function rowBytesOf({ format, width }: GPUTexture): number {
  const { channels, channel } = TEXTURE_FORMATS[format as TextureFormat];
  return width * channels * channel.bytes;
}

export function writeTexels(device: GPUDevice, texture: GPUTexture, dense: Uint8Array): void {
  const texels = packTexels(texture.format as TextureFormat, dense) as Uint8Array<ArrayBuffer>;
  const rows = { bytesPerRow: rowBytesOf(texture), rowsPerImage: texture.height };
  device.queue.writeTexture({ texture }, texels, rows, extentsOf(texture));
}

/** What it holds once the work that has been submitted is done. */
export async function readTexels(device: GPUDevice, texture: GPUTexture): Promise<ArrayBuffer> {
  const rows = texture.height * texture.depthOrArrayLayers;
  const rowBytes = rowBytesOf(texture);
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = device.createBuffer({ size: rows * bytesPerRow, usage: GPUBufferUsage.MAP_READ | USAGE.COPY_DST });
  try {
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: texture.height }, extentsOf(texture));
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const padded = new Uint8Array(buffer.getMappedRange());
    const texels = new Uint8Array(rows * rowBytes);
    for (let row = 0; row < rows; row++)
      texels.set(padded.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes);
    return unpackTexels(texture.format as TextureFormat, texels.buffer);
  } finally {
    buffer.destroy();
  }
}

export function copyTexels(encoder: GPUCommandEncoder, from: GPUTexture, to: GPUTexture): void {
  encoder.copyTextureToTexture({ texture: from }, { texture: to }, extentsOf(from));
}
