// A Plan's textures on a device.
import type { Plan } from '../plan/plan.ts';
import { plannedTexture } from '../plan/textures.ts';
import { descriptorOf } from '../runtime/textures.ts';
import { writeTexels } from './texels.ts';

/** Its copies, so that as many executions can each start afresh. */
export class BoundTexture {
  readonly copies: GPUTexture[];
  readonly views: GPUTextureView[];

  /** `elements` are what each starts with, and null for zeros. */
  constructor(gpu: GPUDevice, plan: Plan, index: number, elements: Uint8Array | null, copies = 1) {
    const planned = plannedTexture(plan, index);
    this.copies = Array.from({ length: copies }, () => gpu.createTexture(descriptorOf(planned)));
    this.views = this.copies.map((texture) => texture.createView({ dimension: planned.dimension }));
    if (elements) for (const texture of this.copies) writeTexels(gpu, texture, elements);
  }

  destroy(): void {
    for (const texture of this.copies) texture.destroy();
  }
}
