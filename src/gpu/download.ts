// Reading a buffer back. A large one goes through its staging buffer in parts, so that it is not held three times over.
import type { Pool } from './bound-plan.ts';

const PART_BYTES = 2 ** 23;

export class Download {
  private readonly staging: GPUBuffer;

  /** The first part is copied by `encoder`, which the caller submits. */
  constructor(
    private readonly pool: Pool,
    private readonly source: GPUBuffer,
    encoder: GPUCommandEncoder,
  ) {
    const size = Math.min(source.size, PART_BYTES);
    this.staging = pool.buffer(size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    encoder.copyBufferToBuffer(source, 0, this.staging, 0, size);
  }

  /** Resolves once the submitted work is done. */
  ready(): Promise<unknown> {
    return this.staging.mapAsync(GPUMapMode.READ);
  }

  /** `length` bytes from `start`, which is in the first part. It comes after `ready`. */
  async read(start: number, length: number): Promise<Uint8Array> {
    const { source, staging } = this;
    const { gpu } = this.pool.device;
    const bytes = new Uint8Array(length);
    for (let at = 0; at < start + length; at += PART_BYTES) {
      if (at > 0) {
        const encoder = gpu.createCommandEncoder();
        encoder.copyBufferToBuffer(source, at, staging, 0, Math.min(PART_BYTES, source.size - at));
        gpu.queue.submit([encoder.finish()]);
        await this.ready();
      }
      const part = new Uint8Array(staging.getMappedRange());
      bytes.set(part.subarray(Math.max(0, start - at), start + length - at), Math.max(0, at - start));
      staging.unmap();
    }
    return bytes;
  }
}
