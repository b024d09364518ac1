import type { Span } from '../base/diagnostic.ts';
import type { Resource } from '../runtime/binder.ts';
import { STATE } from '../wgsl/guard/runtime.ts';
import type { Pool } from './bound-plan.ts';
import type { Program } from './compile.ts';

/** Why the guard stopped a run, and the loop that had gone round most. */
export interface Stop {
  by: 'thread' | 'dispatch';
  loop: Span;
}

/** The host's end of a guarded program's state, for one execution. */
export class GuardState {
  readonly resource: Resource;
  readonly staging: GPUBuffer;
  readonly copyOut: (encoder: GPUCommandEncoder) => void;
  /** Gives it a fresh budget. */
  readonly charge: (charges: number) => void;

  constructor(
    pool: Pool,
    private readonly guard: NonNullable<Program['guard']>,
    charges: number,
  ) {
    const { gpu } = pool.device;
    const words = new Int32Array(STATE.iterations + guard.sites.length);
    const staging = (this.staging = pool.buffer(words.byteLength, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST));
    if (guard.medium === 'buffer') {
      const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
      const buffer = pool.buffer(words.byteLength, STORAGE | COPY_SRC | COPY_DST);
      this.charge = (count) => gpu.queue.writeBuffer(buffer, 0, words.with(STATE.charges, count));
      this.resource = { buffer, offset: 0, size: words.byteLength };
      this.copyOut = (encoder) => encoder.copyBufferToBuffer(buffer, 0, staging, 0, words.byteLength);
    } else {
      const { STORAGE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
      const size = [words.length, 1];
      const texture = pool.own(
        gpu.createTexture({ size, format: 'r32sint', usage: STORAGE_BINDING | COPY_SRC | COPY_DST }),
      );
      this.charge = (count) => gpu.queue.writeTexture({ texture }, words.with(STATE.charges, count), {}, size);
      this.resource = texture.createView();
      this.copyOut = (encoder) => encoder.copyTextureToBuffer({ texture }, { buffer: staging }, size);
    }
    this.charge(charges);
  }

  /** Once `staging` is mapped. It unmaps that, for the next time. */
  stop(): Stop | null {
    const words = new Int32Array(this.staging.getMappedRange()).slice();
    this.staging.unmap();
    const iterations = words.subarray(STATE.iterations);
    const most = Math.max(...iterations);
    return most > 0
      ? { by: words[STATE.overran] ? 'thread' : 'dispatch', loop: this.guard.sites[iterations.indexOf(most)]! }
      : null;
  }
}
