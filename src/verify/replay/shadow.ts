// Who last used each cell of a shared variable. Accesses come in an order that barriers allow, workgroup after
// workgroup, and then a write and two reads are enough to find a race at every cell that has one.

/** A mark is when, by which thread, and which access. */
const [TIME, THREAD, ACCESS, MARK] = [0, 1, 2, 3];
const [WRITE, READ, OTHER_READ, CELL] = [0, MARK, 2 * MARK, 3 * MARK];
const PAGE_BITS = 8;
export const PAGE_CELLS = 2 ** PAGE_BITS;

/** One address space's time, which moves on at each of its barriers, and for each workgroup. */
export class Clock {
  now = 0;
  /** When this workgroup began. */
  group = 0;
  /** Marks from before this are in order with all that follows, or are of another workgroup's own memory. */
  horizon = 0;

  startGroup(forget: boolean): void {
    this.group = ++this.now;
    if (forget) this.horizon = this.now;
  }
}

export interface Watcher {
  /** The access that is being made races with this earlier one. */
  clash(access: number, thread: number): void;
  /** Whether memory may be spent on another page. */
  grow(): boolean;
}

export class Shadow {
  private readonly pages = new Map<number, Int32Array>();

  constructor(
    private readonly clock: Clock,
    private readonly watcher: Watcher,
  ) {}

  use(cell: number, thread: number, access: number, writes: boolean): void {
    let page = this.pages.get(cell >>> PAGE_BITS);
    if (!page) {
      if (!this.watcher.grow()) return;
      this.pages.set(cell >>> PAGE_BITS, (page = new Int32Array(CELL * PAGE_CELLS)));
    }
    const { now, group, horizon } = this.clock;
    const at = CELL * (cell % PAGE_CELLS);
    this.compare(page, at + WRITE, thread);
    let mark = at + WRITE;
    if (writes) {
      this.compare(page, at + READ, thread);
      this.compare(page, at + OTHER_READ, thread);
    } else {
      const time = page[at + READ + TIME]!;
      // An earlier workgroup's read races with any write to come, so it is the one to keep.
      if (time >= horizon && time < group) return;
      mark = at + (time === now && page[at + READ + THREAD] !== thread ? OTHER_READ : READ);
    }
    page[mark + TIME] = now;
    page[mark + THREAD] = thread;
    page[mark + ACCESS] = access;
  }

  private compare(page: Int32Array, mark: number, thread: number): void {
    const { now, group, horizon } = this.clock;
    const time = page[mark + TIME]!;
    if (time === now ? page[mark + THREAD] !== thread : time >= horizon && time < group)
      this.watcher.clash(page[mark + ACCESS]!, page[mark + THREAD]!);
  }
}
