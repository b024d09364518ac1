// A Plan that is ready to execute again and again on new contents, and makes nothing on the device to do so.
import { elementBytes, type Plan, type PlanBuffer } from '../plan/plan.ts';
import { BoundPlan, Pool, type Contents } from './bound-plan.ts';
import type { Programs } from './compile.ts';
import type { Device } from './device.ts';

/** Shares nothing, and remembers which buffer is whose. */
class OwnBuffers extends Pool {
  readonly made = new Map<PlanBuffer, GPUBuffer>();

  override readOnly(planned: PlanBuffer, elements: Uint8Array | null): GPUBuffer {
    return this.made.set(planned, this.filled(planned, elements)).get(planned)!;
  }
}

export class Launcher {
  private readonly pool: OwnBuffers;
  private readonly boundPlan: BoundPlan;
  /** By the Plan's index, for the outputs. */
  private readonly stagings = new Map<number, GPUBuffer>();

  constructor(
    device: Device,
    private readonly plan: Plan,
    programs: Programs,
  ) {
    this.pool = new OwnBuffers(device);
    this.boundPlan = new BoundPlan(
      this.pool,
      plan,
      programs,
      plan.buffers.map(() => null),
    );
    for (const [index, buffer] of this.boundPlan.written) {
      this.pool.made.set(plan.buffers[index]!, buffer);
      if (plan.buffers[index]!.tensor!.output === null) continue;
      this.stagings.set(index, this.pool.buffer(buffer.size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST));
    }
  }

  /** The outputs by name. One call must end before the next begins. */
  async launch(contents: Contents): Promise<Map<string, Uint8Array>> {
    const { gpu } = this.pool.device;
    const encoder = gpu.createCommandEncoder();
    this.plan.buffers.forEach((planned, index) => {
      const [buffer, elements] = [this.pool.made.get(planned), contents[index]];
      if (!buffer || !planned.tensor) return;
      if (!elements && planned.head.length === 0) return encoder.clearBuffer(buffer);
      const bytes = new Uint8Array(buffer.size);
      bytes.set(planned.head);
      if (elements) bytes.set(elements, planned.head.length);
      gpu.queue.writeBuffer(buffer, 0, bytes);
    });
    const pass = encoder.beginComputePass();
    this.boundPlan.encode(pass);
    pass.end();
    for (const [index, staging] of this.stagings)
      encoder.copyBufferToBuffer(this.boundPlan.written.get(index)!, 0, staging, 0, staging.size);
    gpu.queue.submit([encoder.finish()]);
    await Promise.all([...this.stagings.values()].map((staging) => staging.mapAsync(GPUMapMode.READ)));

    const outputs = new Map<string, Uint8Array>();
    this.plan.buffers.forEach(({ head, tensor }, index) => {
      if (!tensor?.output) return;
      const staging = this.stagings.get(index);
      const bytes = staging
        ? new Uint8Array(staging.getMappedRange(), head.length, elementBytes(tensor))
        : contents[index]!;
      outputs.set(tensor.output, bytes.slice());
      staging?.unmap();
    });
    return outputs;
  }

  destroy(): void {
    this.pool.destroy();
  }
}
