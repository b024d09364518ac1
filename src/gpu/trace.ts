// The host's end of the instrumented shaders' traces, for one execution.
import { TEXTURE_WIDTH } from '../wgsl/sanitize/runtime.ts';
import { roundUp } from '../wgsl/sema/types.ts';
import type { GroupEntry, Pool } from './bound-plan.ts';
import type { Program } from './compile.ts';
import type { Attachment } from './execute.ts';

/** In words: the largest `minStorageBufferOffsetAlignment`, which suits a texture's rows too. */
const ALIGNMENT = 64;

export interface Blank {
  /** An index into the Plan's dispatches. */
  dispatch: number;
  trace: NonNullable<Program['trace']>;
  /** What it starts with, and how many words it has in all. */
  head: Uint32Array<ArrayBuffer>;
  words: number;
}

/** `receive` gets each trace as the execution left it. */
export function attachTraces(pool: Pool, blanks: Blank[], receive: (traces: Uint32Array[]) => void): Attachment {
  const { gpu } = pool.device;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  let bytes = 0;
  const slices = blanks.map((blank) => {
    const rows = blank.trace.medium === 'texture' && blank.words > TEXTURE_WIDTH;
    const [offset, size] = [bytes, 4 * roundUp(blank.words, rows ? TEXTURE_WIDTH : ALIGNMENT)];
    bytes += size;
    return { ...blank, offset, size };
  });
  const [buffer, staging] = [
    pool.buffer(bytes, STORAGE | COPY_SRC | COPY_DST),
    pool.buffer(bytes, MAP_READ | COPY_DST),
  ];
  const entries = new Map<number, GroupEntry>();
  const copies = [(encoder: GPUCommandEncoder): void => encoder.copyBufferToBuffer(buffer, 0, staging, 0, bytes)];
  for (const { dispatch, trace, head, offset, size } of slices) {
    if (trace.medium === 'buffer') {
      gpu.queue.writeBuffer(buffer, offset, head);
      entries.set(dispatch, { ...trace.slot, resource: { buffer, offset, size } });
      continue;
    }
    const width = Math.min(size / 4, TEXTURE_WIDTH);
    const [extent, bytesPerRow] = [[width, size / 4 / width], 4 * width];
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST;
    const texture = pool.own(gpu.createTexture({ size: extent, format: 'r32uint', usage }));
    const padded = new Uint32Array(roundUp(head.length, width));
    padded.set(head);
    gpu.queue.writeTexture({ texture }, padded, { bytesPerRow }, [width, padded.length / width]);
    entries.set(dispatch, { ...trace.slot, resource: texture.createView() });
    copies.push((encoder) =>
      encoder.copyTextureToBuffer({ texture }, { buffer: staging, offset, bytesPerRow }, extent),
    );
  }
  return {
    entries,
    staging,
    copyOut: (encoder) => copies.forEach((copy) => copy(encoder)),
    collect() {
      const all = staging.getMappedRange().slice(0);
      receive(slices.map(({ offset, words }) => new Uint32Array(all, offset, words)));
    },
  };
}
