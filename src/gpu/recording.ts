// What one dispatch is to record, and then what it did.
import { elementBytes, threadsOf, type Plan } from '../plan/plan.ts';
import { accessOf, type SanitizerBuild } from '../wgsl/sanitize/probes.ts';
import { EVENT_WORDS, GIVEN, HEADER, LEFT, LEVEL, ROW_WORDS } from '../wgsl/sanitize/runtime.ts';

export type * from '../wgsl/sanitize/probes.ts';
export { accessOf, EVENT_WORDS, LEVEL };

/** How many workgroups there are along each axis, and how many threads in each. */
export interface Launch {
  workgroups: number[];
  size: number[];
}

export class Recording {
  readonly instrumented: SanitizerBuild;
  readonly launch: Launch;
  readonly threads: number;
  readonly groupSize: number;
  /** Of each of the instrumented build's extents. */
  readonly lengths: number[];
  /** For each thread: the events that it has room for, what it records, and how many of its prints. */
  readonly room: Uint32Array;
  readonly levels: Uint8Array;
  readonly quotas: Uint32Array;
  /** Empty until it has run. */
  trace: Uint32Array = new Uint32Array();
  private readonly starts: Uint32Array;
  private readonly rows: number;

  /** `dispatch` is an index into the Plan's. Threads are numbered workgroup by workgroup. */
  constructor(
    readonly plan: Plan,
    readonly dispatch: number,
  ) {
    const launch = plan.dispatches[dispatch]!;
    const shader = plan.shaders[launch.shader]!;
    this.instrumented = shader.instrumented!;
    this.launch = { workgroups: launch.workgroups, size: shader.workgroupSize! };
    this.threads = threadsOf(plan, launch);
    this.groupSize = shader.workgroupSize!.reduce((count, extent) => count * extent);
    this.lengths = this.instrumented.extents.map(({ binding, offset, stride, count }) => {
      const { head, tensor } = plan.buffers[launch.bound[binding]!.buffer]!;
      const held = Math.ceil((head.length + elementBytes(tensor!) - offset) / stride);
      return Math.max(0, Math.min(held, count ?? Infinity));
    });
    this.room = new Uint32Array(this.threads);
    this.levels = new Uint8Array(this.threads);
    this.quotas = new Uint32Array(this.threads);
    this.starts = new Uint32Array(this.threads);
    this.rows = HEADER.extents + this.lengths.length;
  }

  /** The start of a trace with today's `room`, `levels` and `quotas`, and the words of all of it. */
  blank(): { head: Uint32Array<ArrayBuffer>; words: number } {
    const head = new Uint32Array(this.rows + ROW_WORDS * this.threads);
    [head[HEADER.x], head[HEADER.y]] = this.plan.dispatches[this.dispatch]!.workgroups;
    head.set(this.lengths, HEADER.extents);
    let words = head.length;
    for (let thread = 0, row = this.rows; thread < this.threads; thread++, row += ROW_WORDS) {
      head[row + GIVEN.start] = this.starts[thread] = words;
      head[row + GIVEN.end] = words += EVENT_WORDS * this.room[thread]!;
      head[row + GIVEN.level] = this.levels[thread]!;
      head[row + GIVEN.quota] = this.quotas[thread]!;
      // What does not fit is written here.
      words += EVENT_WORDS;
    }
    return { head, words };
  }

  count(thread: number, what: keyof typeof LEFT): number {
    return this.trace[this.rows + ROW_WORDS * thread + LEFT[what]]!;
  }

  /** Where a thread's events are in the trace. */
  start(thread: number): number {
    return this.starts[thread]!;
  }

  end(thread: number): number {
    return this.start(thread) + EVENT_WORDS * Math.min(this.room[thread]!, this.wanted(thread));
  }

  /** Whether it lost some of what it was to record. */
  overflowed(thread: number): boolean {
    return this.wanted(thread) > this.room[thread]!;
  }

  private wanted(thread: number): number {
    return ((this.count(thread, 'end') - this.start(thread)) >>> 0) / EVENT_WORDS;
  }
}
