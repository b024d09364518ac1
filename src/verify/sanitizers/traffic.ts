// The bytes of one operand or scratch buffer that an execution touches.
import { elementBytes, type PlanBuffer } from '../../plan/plan.ts';
import { deviceShareOf } from '../../tensor/texture.ts';

export class Traffic {
  /** A bit for each two bytes of its elements, which is the smallest scalar. */
  private readonly bits: Int32Array;
  private readonly head: number;
  private readonly bytes: number;
  private readonly share: number;

  constructor({ head, tensor }: PlanBuffer) {
    this.head = head.length;
    this.bytes = elementBytes(tensor!);
    this.share = deviceShareOf(tensor!.texture);
    this.bits = new Int32Array(Math.ceil(this.bytes / 64));
  }

  /** Each byte once. */
  get distinct(): number {
    let count = 0;
    for (let word of this.bits) {
      if (word === -1) count += 64;
      else for (; word !== 0; word &= word - 1) count += 2;
    }
    return count * this.share;
  }

  /** Gives the bytes that this access counts as. What lies before or after the elements does not count. */
  touch(offset: number, size: number): number {
    const { bits, head, bytes } = this;
    const at = offset - head;
    if (size === 4 && at >= 0 && at + 4 <= bytes && (at & 3) === 0) {
      bits[at >>> 6]! |= 3 << (at >>> 1);
      return 4 * this.share;
    }
    return this.touchRange(at, size);
  }

  private touchRange(at: number, size: number): number {
    const { bits, bytes } = this;
    const from = Math.max(0, at) >>> 1;
    const to = Math.min(bytes, at + size) >> 1;
    for (let bit = from; bit < to;) {
      const count = Math.min(32 - (bit & 31), to - bit);
      bits[bit >>> 5]! |= (-1 >>> (32 - count)) << (bit & 31);
      bit += count;
    }
    return 2 * Math.max(0, to - from) * this.share;
  }
}
