// The bytes of operands and scratch buffers that an execution touches.
import type { Mode } from '../../gpu/recording.ts';
import { elementBytes, type Plan } from '../../plan/plan.ts';

/** The smallest scalar. */
const GRAIN = 2;

export class Traffic {
  distinct = 0;
  accessed = 0;
  /** By buffer: a bit for each grain of its elements. */
  private readonly maps: ({ bits: Int32Array; head: number; bytes: number } | undefined)[] = [];

  constructor(private readonly plan: Plan) {}

  /** Gives the bytes that this access counts as. What lies before or after the elements does not count. */
  touch(buffer: number, start: number, size: number, mode: Mode): number {
    const { bits, head, bytes } = (this.maps[buffer] ??= this.mapOf(buffer));
    const [from, to] = [Math.max(0, start - head), Math.min(bytes, start - head + size)];
    const accessed = Math.max(0, to - from) * (mode === 'update' ? 2 : 1);
    this.accessed += accessed;
    for (let grain = from / GRAIN; grain < to / GRAIN;) {
      const count = Math.min(32 - (grain & 31), to / GRAIN - grain);
      let fresh = ((-1 >>> (32 - count)) << (grain & 31)) & ~bits[grain >>> 5]!;
      bits[grain >>> 5]! |= fresh;
      for (; fresh !== 0; fresh &= fresh - 1) this.distinct += GRAIN;
      grain += count;
    }
    return accessed;
  }

  private mapOf(buffer: number): { bits: Int32Array; head: number; bytes: number } {
    const { head, tensor } = this.plan.buffers[buffer]!;
    const bytes = elementBytes(tensor!);
    return { bits: new Int32Array(Math.ceil(bytes / GRAIN / 32)), head: head.length, bytes };
  }
}
