// The choices that WGSL leaves to the GPU, made from a seed.
import { sameSpan, type Span } from '../base/diagnostic.ts';
import { generator } from '../tensor/random.ts';

/** One legal order of threads and workgroups. It matters only to a kernel that has atomics, or a race. */
export interface Schedule {
  order: 'forwards' | 'reversed' | 'shuffled';
  /**
   * Threads take turns at every atomic, and several workgroups run at once. Otherwise a thread runs on to its next
   * barrier, and a workgroup to its end, unless it waits for another.
   */
  interleaved?: boolean;
  /** A weak compare-exchange fails now and then though its values are equal, but never twice running in one thread. */
  spurious?: boolean;
  /**
   * In each dispatch, the first thread to come to this call of an atomic stands still before it, until all others have
   * ended or wait. This is delay-bounded scheduling, with a bound of one.
   */
  delay?: Span;
  seed?: number;
}

const ENDLESS = 2 ** 30 - 1;
const LONGEST_TURN = 256;

export class Choices {
  readonly interleaved: boolean;
  private readonly random: ReturnType<typeof generator>;
  private exchanges = 0;

  /** Each dispatch has its own, so that the debugger can repeat one without those before it. */
  constructor(
    private readonly schedule: Schedule,
    dispatch: number,
  ) {
    this.interleaved = !!schedule.interleaved;
    this.random = generator(((schedule.seed ?? 0) + dispatch) >>> 0, 'schedule');
  }

  /** The numbers below `count`, in order. A shuffle is Fisher and Yates's, done only as far as it is asked for. */
  *order(count: number): Generator<number, undefined> {
    const { order } = this.schedule;
    const moved = new Map<number, number>();
    for (let at = 0; at < count; at++) {
      if (order !== 'shuffled') yield order === 'forwards' ? at : count - 1 - at;
      else {
        const other = at + this.below(count - at);
        yield moved.get(other) ?? other;
        moved.set(other, moved.get(at) ?? at);
        moved.delete(at);
      }
    }
  }

  /** The same for a list. */
  ordered<T>(items: T[]): T[] {
    const { order } = this.schedule;
    if (order !== 'shuffled') return order === 'forwards' ? items : items.toReversed();
    return Array.from(this.order(items.length), (at) => items[at]!);
  }

  /** Which of the threads that are ready runs next. The first has waited longest. */
  pick(ready: number): number {
    return this.interleaved && this.schedule.order === 'shuffled' ? this.below(ready) : 0;
  }

  /** How many atomics a thread may use beyond the one that it stands at. Long turns are rare, but they do come. */
  turns(): number {
    if (!this.interleaved) return ENDLESS;
    return this.schedule.order === 'shuffled' ? Math.floor(LONGEST_TURN / (1 + this.below(LONGEST_TURN))) - 1 : 0;
  }

  /** Which of these calls a thread is delayed at, or -1. */
  delayAt(atomics: Span[]): number {
    const { delay } = this.schedule;
    return delay ? atomics.findIndex((span) => sameSpan(span, delay)) : -1;
  }

  /** The first always does, so that a kernel that has only one is tested too. */
  failsSpuriously(): boolean {
    return !!this.schedule.spurious && (this.exchanges++ === 0 || this.below(2) === 0);
  }

  private below(count: number): number {
    return Math.floor(((this.random.next() >>> 0) / 2 ** 32) * count);
  }
}
