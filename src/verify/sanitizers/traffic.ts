// The bytes of operands and scratch buffers that an execution touches.
import { elementBytes, type Plan } from '../../plan/plan.ts';
import type { Listener } from './replay.ts';

/** The smallest scalar. */
const GRAIN = 2;

export class Traffic {
  distinct = 0;
  accessed = 0;
  /** By buffer: a bit for each grain of its elements. */
  private readonly maps: ({ bits: Int32Array; head: number; bytes: number } | undefined)[] = [];

  constructor(private readonly plan: Plan) {}

  listenerFor(dispatch: number): Listener {
    const { bound } = this.plan.dispatches[dispatch]!;
    return {
      access: (_, { mode, place: { memory } }, start, size) => {
        if (memory!.space === 'storage') this.touch(bound[memory!.id]!.buffer, start, size, mode === 'update' ? 2 : 1);
      },
    };
  }

  /** What lies before or after the elements does not count. */
  private touch(buffer: number, start: number, size: number, times: number): void {
    const { bits, head, bytes } = (this.maps[buffer] ??= this.mapOf(buffer));
    const [from, to] = [Math.max(0, start - head), Math.min(bytes, start - head + size)];
    if (to <= from) return;
    this.accessed += times * (to - from);
    for (let grain = from / GRAIN; grain < to / GRAIN;) {
      const count = Math.min(32 - (grain & 31), to / GRAIN - grain);
      let fresh = ((-1 >>> (32 - count)) << (grain & 31)) & ~bits[grain >>> 5]!;
      bits[grain >>> 5]! |= fresh;
      for (; fresh !== 0; fresh &= fresh - 1) this.distinct += GRAIN;
      grain += count;
    }
  }

  private mapOf(buffer: number): { bits: Int32Array; head: number; bytes: number } {
    const { head, tensor } = this.plan.buffers[buffer]!;
    const bytes = elementBytes(tensor!);
    return { bits: new Int32Array(Math.ceil(bytes / GRAIN / 32)), head: head.length, bytes };
  }
}
