// A Program on the runtime, bound to buffers of its own. It executes again and again, and makes nothing to do so.
import { Pool, type Contents } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import { elementBytes, type Plan } from '../plan/plan.ts';
import type { Planned } from '../plan/planner.ts';
import { bytesFor, texturesFor } from '../runtime/choose.ts';
import type { Bound, Kernel } from '../runtime/kernel.ts';
import { copyResource, download, rewrite } from './embedded/resources.ts';
import { startingWord } from './operands.ts';
import type { Shipment } from './shipment.ts';

interface Slot {
  buffer: GPUBuffer | GPUTexture;
  /** The Plan's buffer that it starts as; null for an output, which starts as `poison`. */
  from: number | null;
  poison: number;
  /** Of its buffer, or of a texture's dense tensor. */
  bytes: number;
  /** The Plan's buffer that it ends as, where the Program may change it. */
  to: { index: number; staging: GPUBuffer | null } | null;
}

export class BoundProgram {
  private readonly pool: Pool;
  private readonly plan: Plan;
  private readonly slots: Slot[];
  private readonly bound: Bound;

  /** `planned` is the same candidate on any case that the Program serves. It gives the values, and the order of contents. */
  constructor(device: Device, kernel: Kernel<string>, { program, ports }: Shipment, planned: Planned) {
    const { STORAGE, INDIRECT, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const { plan } = planned;
    const values = Object.fromEntries(planned.program.values);
    const sizes = bytesFor([program], values);
    const textures = texturesFor([program], values);
    this.pool = new Pool(device);
    this.plan = plan;
    const slotOf = ({ name, tensor, first, output }: Shipment['ports'][number]): Slot => {
      const input = plan.buffers.findIndex((one) => one.tensor?.start === 'input' && one.tensor.input === name);
      const index = output === null ? input : plan.buffers.findIndex((one) => one.tensor?.output === output);
      const isRead = output !== null || (tensor.kept && program.ports[name]!.writable);
      const texture = textures[name] && this.pool.own(device.gpu.createTexture(textures[name]));
      const bytes = texture ? elementBytes(plan.buffers[index]!.tensor!) : sizes[name]!;
      return {
        buffer: texture ?? this.pool.buffer(bytes, STORAGE | INDIRECT | COPY_SRC | COPY_DST),
        bytes,
        from: first === null ? null : input,
        poison: startingWord(plan, tensor, 'poison'),
        to: isRead ? { index, staging: texture ? null : this.pool.buffer(bytes, MAP_READ | COPY_DST) } : null,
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
    for (const { buffer, bytes, from, poison } of this.slots) {
      const words = new Uint32Array(bytes / 4);
      if (from === null) words.fill(poison);
      else new Uint8Array(words.buffer).set(before[from]!);
      rewrite(gpu, buffer, words);
    }
    const encoder = gpu.createCommandEncoder();
    this.bound.encode(encoder);
    for (const { buffer, to } of this.slots) if (to?.staging) copyResource(encoder, buffer, to.staging);
    gpu.queue.submit([encoder.finish()]);
    const read = this.slots.flatMap(({ to }) => (to?.staging ? { ...to, staging: to.staging } : []));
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
    for (const { buffer, to } of this.slots)
      if (to && !to.staging) after[to.index] = new Uint8Array(await download(gpu, buffer));
    return after;
  }

  destroy(): void {
    this.pool.destroy();
  }
}
