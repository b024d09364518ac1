// A Program on the runtime, bound to buffers of its own. It executes again and again, and makes nothing to do so.
import { Pool, type Contents } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { elementBytes, type Plan } from '../plan/plan.ts';
import type { Planned } from '../plan/planner.ts';
import { bytesFor } from '../runtime/choose.ts';
import type { Bound, Kernel } from '../runtime/kernel.ts';
import { startingWord } from './operands.ts';
import type { Shipment } from './shipment.ts';

interface Slot {
  buffer: GPUBuffer;
  /** The Plan's buffer that it starts as; null for an output, which starts as `poison`. */
  from: number | null;
  poison: number;
  /** The Plan's buffer that it ends as, where the Program may change it. */
  to: { index: number; staging: GPUBuffer } | null;
}

export class BoundProgram {
  private readonly pool: Pool;
  private readonly plan: Plan;
  private readonly slots: Slot[];
  private readonly bound: Bound;

  /** `planned` is the same candidate on any case that the Program serves. It gives the values, and the order of contents. */
  constructor(device: Device, kernel: Kernel<string>, { program, ports }: Shipment, planned: Planned) {
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const { plan } = planned;
    const values = Object.fromEntries(planned.program.values);
    const sizes = bytesFor([program], values);
    this.pool = new Pool(device);
    this.plan = plan;
    const slotOf = ({ name, tensor, first, output }: Shipment['ports'][number]): Slot => {
      const input = plan.buffers.findIndex((one) => one.tensor?.start === 'input' && one.tensor.input === name);
      const index = output === null ? input : plan.buffers.findIndex((one) => one.tensor?.output === output);
      const isRead = output !== null || (tensor.kept && program.ports[name]!.writable);
      return {
        buffer: this.pool.buffer(sizes[name]!, STORAGE | COPY_SRC | COPY_DST),
        from: first === null ? null : input,
        poison: startingWord(plan, tensor, 'poison'),
        to: isRead ? { index, staging: this.pool.buffer(sizes[name]!, MAP_READ | COPY_DST) } : null,
      };
    };
    try {
      this.slots = ports.map(slotOf);
      const buffers = Object.fromEntries(ports.map(({ name }, i) => [name, this.slots[i]!.buffer]));
      this.bound = this.pool.own(kernel.bind(buffers, values));
    } catch (thrown) {
      this.pool.destroy();
      throw thrown;
    }
  }

  /** From what the Plan's buffers start with to what its operands hold afterwards. One call must end before the next. */
  async execute(before: Contents): Promise<Contents> {
    const { gpu } = this.pool.device;
    for (const { buffer, from, poison } of this.slots) {
      const words = new Uint32Array(buffer.size / 4);
      if (from === null) words.fill(poison);
      else new Uint8Array(words.buffer).set(before[from]!);
      gpu.queue.writeBuffer(buffer, 0, words);
    }
    const encoder = gpu.createCommandEncoder();
    this.bound.encode(encoder);
    for (const { buffer, to } of this.slots) if (to) encoder.copyBufferToBuffer(buffer, 0, to.staging, 0, buffer.size);
    gpu.queue.submit([encoder.finish()]);
    const read = this.slots.flatMap(({ to }) => to ?? []);
    await Promise.all(read.map(({ staging }) => staging.mapAsync(GPUMapMode.READ)));
    const after = [...before];
    for (const { index, staging } of read) {
      after[index] = new Uint8Array(
        staging.getMappedRange(),
        0,
        elementBytes(this.plan.buffers[index]!.tensor!),
      ).slice();
      staging.unmap();
    }
    return after;
  }

  destroy(): void {
    this.pool.destroy();
  }
}
