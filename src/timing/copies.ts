// Copies of a kernel's buffers, which its executions take in turn. They serve two ends.
// A kernel that reads what it writes would see other data each time round, and might take another time or never end. So
// each execution of a pass has a copy of its own, and the copies are restored after the pass, off the clock.
// And a kernel that meets its operands again and again finds them in the cache. For cold caches, its executions go round
// more copies than any cache holds.
import type { Benchmark, DispatchRange } from './clock.ts';
import type { Caches } from './statistics.ts';

/** The bytes of all the copies. For cold caches, that is twice the largest last-level cache. */
const COPY_BYTES = { warm: 2 ** 26, cold: 2 ** 28 };
/** Smaller operands than this mostly come from the kernel before, by way of the cache. */
const LEAST_COLD_BYTES = 2 ** 20;
/** Each needs bind groups of its own. */
const MOST_COPIED_DISPATCHES = 2 ** 14;
/** The largest `minStorageBufferOffsetAlignment` that WebGPU allows. */
const SLICE_ALIGNMENT = 256;
/** One command restores up to this much. */
const RUN_BYTES = 2 ** 22;

export const sliceBytesOf = (bytes: number): number => Math.ceil(bytes / SLICE_ALIGNMENT) * SLICE_ALIGNMENT;

/** What real use most likely has, unless the contract has `stated` it. A software adapter's caches are no GPU's. */
export function cachesFor(stated: Caches | undefined, software: boolean, operandBytes: number): Caches {
  return stated ?? (software || operandBytes < LEAST_COLD_BYTES ? 'warm' : 'cold');
}

/** Of one execution. */
export interface Footprint {
  dispatches: number;
  /** All that is copied for cold caches. */
  bytes: number;
  /** What it leaves changed for the next to read. */
  carriedBytes: number;
}

export interface Rotation {
  /** What the copies achieve, which is warm where too few can be made. */
  caches: Caches;
  /** With cold caches there are this many. With warm ones there are as many as a pass needs, up to this. */
  copies: number;
  restores: boolean;
}

export function rotationFor(wanted: Caches, footprint: Footprint, { maxBufferSize }: GPUSupportedLimits): Rotation {
  const { dispatches, bytes, carriedBytes } = footprint;
  const restores = carriedBytes > 0;
  const most = Math.floor(MOST_COPIED_DISPATCHES / dispatches);
  // A device with small buffers has little memory, and small caches.
  const coldBytes = Math.min(COPY_BYTES.cold, maxBufferSize / 2);
  const cold = Math.max(1, Math.min(most, Math.round(coldBytes / bytes)));
  if (wanted === 'cold' && cold * bytes >= coldBytes / 2) return { caches: 'cold', copies: cold, restores };
  const copies = restores ? Math.max(1, Math.min(most, Math.floor(COPY_BYTES.warm / carriedBytes))) : 1;
  return { caches: 'warm', copies, restores };
}

/** Copies of a buffer, side by side in one, so that WebGPU still runs the executions that write them in order. */
export class Slices {
  readonly buffer: GPUBuffer;
  readonly stride: number;
  /** The starting state of `run` copies. Null for zeros. */
  private readonly source: GPUBuffer | null;
  private readonly run: number;

  /** It reads `original`, which is null for zeros, until it is destroyed. */
  constructor(
    gpu: GPUDevice,
    private readonly original: GPUBuffer | null,
    private readonly bytes: number,
    readonly copies: number,
  ) {
    const { STORAGE, INDIRECT, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.stride = sliceBytesOf(bytes);
    this.buffer = gpu.createBuffer({ size: this.sizeOf(copies), usage: STORAGE | INDIRECT | COPY_SRC | COPY_DST });
    this.run = Math.max(1, Math.min(copies, Math.floor(RUN_BYTES / this.stride)));
    this.source = original;
    const encoder = gpu.createCommandEncoder();
    if (original && this.run > 1) {
      this.source = gpu.createBuffer({ size: this.sizeOf(this.run), usage: COPY_SRC | COPY_DST });
      for (let i = 0; i < this.run; i++) encoder.copyBufferToBuffer(original, 0, this.source, i * this.stride, bytes);
    }
    // Zeros too, or WebGPU would clear the buffer at its first use, on the clock.
    this.restore(encoder, 0, copies);
    gpu.queue.submit([encoder.finish()]);
  }

  restore(encoder: GPUCommandEncoder, first: number, count: number): void {
    const { buffer, source, stride, run } = this;
    if (!source) return encoder.clearBuffer(buffer, first * stride, this.sizeOf(count));
    for (let done = 0; done < count; done += run)
      encoder.copyBufferToBuffer(source, 0, buffer, (first + done) * stride, this.sizeOf(Math.min(run, count - done)));
  }

  destroy(): void {
    this.buffer.destroy();
    if (this.source !== this.original) this.source?.destroy();
  }

  private sizeOf(copies: number): number {
    return (copies - 1) * this.stride + this.bytes;
  }
}

/** A kernel, bound to each of its copies. */
export interface BoundCopies {
  /** From the copy `first` on, going round. */
  encode(pass: GPUComputePassEncoder, first: number, executions: number, range?: DispatchRange): void;
  /** These do not go round. */
  restore(encoder: GPUCommandEncoder, first: number, count: number): void;
  destroy(): void;
}

/** The copy that is next. Kernels that share their copies share this, so that none finds what another has just read. */
export interface Cursor {
  at: number;
}

/** What a Benchmark does with its copies. `bind` is first called when they are needed. */
export function rotating(
  { caches, copies, restores }: Rotation,
  bind: (copies: number) => BoundCopies,
  cursor: Cursor = { at: 0 },
): Pick<Benchmark, 'caches' | 'perPass' | 'reserve' | 'encode' | 'finish'> {
  let bound: BoundCopies | undefined;
  let count = 0;
  const first = (): number => (caches === 'cold' ? cursor.at % count : 0);
  return {
    caches,
    perPass: restores ? copies : Infinity,
    reserve(executions) {
      const needed = caches === 'cold' ? copies : Math.min(copies, executions);
      if (needed <= count) return;
      bound?.destroy();
      bound = bind(needed);
      count = needed;
    },
    encode: (pass, executions, range) => bound!.encode(pass, first(), executions, range),
    finish(encoder, executions) {
      const before = Math.min(executions, count - first());
      if (restores) bound!.restore(encoder, first(), before);
      if (restores && before < executions) bound!.restore(encoder, 0, executions - before);
      if (caches === 'cold') cursor.at += executions;
    },
  };
}
