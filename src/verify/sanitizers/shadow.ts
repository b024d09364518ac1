// Who last used each cell of a shared variable. Accesses come in an order that barriers allow, though workgroups may
// be interleaved, and then a write and two reads are enough to find a race at every cell that has one.

/** A mark is which thread, in which epoch of its workgroup, and which access. */
const THREAD = 0;
const EPOCH = 1;
const ACCESS = 2;
const MARK = 3;

const WRITE = 0;
const READ = MARK;
const OTHER_READ = 2 * MARK;
const CELL = 3 * MARK;

const PAGE_BITS = 8;
export const PAGE_CELLS = 2 ** PAGE_BITS;

/** What one workgroup knows of one address space. Threads have ids from 1, in the order that their workgroups start. */
export class Clock {
  /** Its own threads' ids are from `first` up to `end`. */
  first = 0;
  end = 0;
  /** A lower id is of an earlier dispatch, or of another workgroup's own memory. */
  horizon = 0;
  /** It moves on at each barrier that orders the space. */
  epoch = 0;
}

export interface Watcher {
  /** An earlier access races with the one that is being made. */
  clash(earlier: number, earlierThread: number, access: number, thread: number): void;
  /** Whether memory may be spent on another page. */
  grow(): boolean;
}

function isForeign(id: number, { first, end, horizon }: Clock): boolean {
  return id >= horizon && (id < first || id >= end);
}

function isUnordered(page: Int32Array, mark: number, clock: Clock, thread: number): boolean {
  const id = page[mark + THREAD]!;
  if (id < clock.horizon || id === thread) return false;
  return page[mark + EPOCH] === clock.epoch || id < clock.first || id >= clock.end;
}

export class Shadow {
  private readonly pages: (Int32Array | undefined)[] = [];

  constructor(private readonly watcher: Watcher) {}

  write(cell: number, clock: Clock, thread: number, access: number): void {
    const page = this.pages[cell >>> PAGE_BITS] ?? this.addPage(cell >>> PAGE_BITS);
    if (!page) return;
    const at = CELL * (cell & (PAGE_CELLS - 1));
    for (let mark = at; mark < at + CELL; mark += MARK)
      if (isUnordered(page, mark, clock, thread)) this.clash(page, mark, thread, access);
    page[at + WRITE + THREAD] = thread;
    page[at + WRITE + EPOCH] = clock.epoch;
    page[at + WRITE + ACCESS] = access;
  }

  read(cell: number, clock: Clock, thread: number, access: number): void {
    const page = this.pages[cell >>> PAGE_BITS] ?? this.addPage(cell >>> PAGE_BITS);
    if (!page) return;
    const at = CELL * (cell & (PAGE_CELLS - 1));
    if (isUnordered(page, at + WRITE, clock, thread)) this.clash(page, at + WRITE, thread, access);
    let mark = at + READ;
    if (isUnordered(page, mark, clock, thread)) {
      // Reads by two workgroups race with any write to come, so those are the ones to keep.
      if (isForeign(page[at + OTHER_READ + THREAD]!, clock) && !isForeign(page[mark + THREAD]!, clock)) return;
      mark = at + OTHER_READ;
    }
    page[mark + THREAD] = thread;
    page[mark + EPOCH] = clock.epoch;
    page[mark + ACCESS] = access;
  }

  private addPage(index: number): Int32Array | undefined {
    if (!this.watcher.grow()) return undefined;
    // A gap would make the array a dictionary, which is slow to index.
    while (this.pages.length < index) this.pages.push(undefined);
    return (this.pages[index] = new Int32Array(CELL * PAGE_CELLS));
  }

  private clash(page: Int32Array, mark: number, thread: number, access: number): void {
    this.watcher.clash(page[mark + ACCESS]!, page[mark + THREAD]!, access, thread);
  }
}
