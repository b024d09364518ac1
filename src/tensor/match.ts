// Pairs the rows that a kernel wrote with the expected ones, where they may come in any order. It imports nothing, since
// an exported page ships it.
//
// Under a tolerance this is bipartite matching, and sorting both sides does not solve it: rows whose first columns nearly
// tie may sort either way. So cheap guesses come first, and each is checked: the same place, equal rows by their hash,
// and the same rank. The rows that are left look for a partner in a k-d tree, and then along augmenting paths, which
// find a pairing of all the rows whenever there is one.

/** One output as rows of `width` elements. */
export interface Table {
  got: ArrayLike<number>;
  want: ArrayLike<number>;
  width: number;
  /** For each element of `want`. */
  slack?: ArrayLike<number> | undefined;
  /** It must go on holding as `want` moves towards `got`, and as `slack` grows. Null allows only an equal value. */
  allows: ((got: number, want: number, slack: number, column: number) => boolean) | null;
}

interface Column {
  got(row: number): number;
  want(row: number): number;
  slack(row: number): number;
  /** With `narrowing`, it must also hold at so many times the distance. */
  allows(got: number, want: number, slack: number, narrowing?: number): boolean;
}

const FREE = -1;
/** A row looks for its partner within these fractions of the tolerance in turn, since the nearest is the likeliest. */
const NARROWINGS = [256, 32, 8, 4, 2, 1];
/** Comparisons of elements, to give each wrong row the expected one that is most like it. */
const MOST_FOR_LIKENESS = 2 ** 24;

/** NaN comes last. */
const compareNumbers = (a: number, b: number): number =>
  a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));

/** Those that must match exactly come first, since they sort the same way on both sides. */
function columnsOf(tables: Table[]): Column[] {
  return [...tables.filter(({ allows }) => !allows), ...tables.filter(({ allows }) => allows)].flatMap(
    ({ got, want, width, slack, allows }) =>
      Array.from({ length: width }, (_, column): Column => ({
        got: (row) => got[row * width + column]!,
        want: (row) => want[row * width + column]!,
        slack: (row) => slack?.[row * width + column] ?? 0,
        allows(has, should, more, narrowing = 1) {
          if (compareNumbers(has, should) === 0) return true;
          if (!allows?.(has, should, more, column)) return false;
          return narrowing === 1 || allows(has, has + narrowing * (should - has), more, column);
        },
      })),
  );
}

/** Expected rows, each of which can be taken once. The node of a range of `rows` is its middle. */
class Tree {
  private readonly splits: Column[] = [];
  /** By node: the most slack that its range has in its column, and how many rows are left in that range. */
  private readonly slack: Float64Array;
  private readonly left: Int32Array;
  private readonly taken: Uint8Array;

  constructor(
    private readonly matching: Matching,
    private readonly rows: Int32Array,
  ) {
    this.slack = new Float64Array(rows.length);
    this.left = new Int32Array(rows.length);
    this.taken = new Uint8Array(rows.length);
    this.build(0, rows.length, -1);
    this.restore();
  }

  restore(start = 0, end = this.rows.length): void {
    if (start >= end) return;
    const node = (start + end) >>> 1;
    this.left[node] = end - start;
    this.taken[node] = 0;
    this.restore(start, node);
    this.restore(node + 1, end);
  }

  /** An expected row that the row `got` may be, or FREE. */
  take(got: number, narrowing = 1, start = 0, end = this.rows.length): number {
    const node = (start + end) >>> 1;
    if (start >= end || this.left[node] === 0) return FREE;
    const column = this.splits[node]!;
    const row = this.rows[node]!;
    const near = column.allows(column.got(got), column.want(row), this.slack[node]!, narrowing);
    const side = near ? 0 : compareNumbers(column.got(got), column.want(row));
    let found = near && !this.taken[node] && this.matching.fits(got, row, narrowing) ? row : FREE;
    if (found !== FREE) this.taken[node] = 1;
    if (found === FREE && side <= 0) found = this.take(got, narrowing, start, node);
    if (found === FREE && side >= 0) found = this.take(got, narrowing, node + 1, end);
    if (found !== FREE) this.left[node]!--;
    return found;
  }

  /** The range is sorted by the column `last`. The columns take turns, less those that tell none of these rows apart. */
  private build(start: number, end: number, last: number): void {
    if (start >= end) return;
    const { columns } = this.matching;
    const rows = this.rows.subarray(start, end);
    let index = Math.max(last, 0);
    for (let turn = 1; turn <= columns.length && rows.length > 1; turn++) {
      const { want, allows } = columns[(last + turn) % columns.length]!;
      if (rows.every((row) => allows(want(row), want(rows[0]!), 0))) continue;
      index = (last + turn) % columns.length;
      break;
    }
    const column = columns[index]!;
    if (index !== last) rows.sort((a, b) => compareNumbers(column.want(a), column.want(b)));
    const node = (start + end) >>> 1;
    this.splits[node] = column;
    this.slack[node] = rows.reduce((most, row) => Math.max(most, column.slack(row)), 0);
    this.build(start, node, index);
    this.build(node + 1, end, index);
  }
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

class Matching {
  readonly wantOf: Int32Array;
  private readonly gotOf: Int32Array;

  constructor(
    readonly columns: Column[],
    private readonly count: number,
  ) {
    this.wantOf = new Int32Array(count).fill(FREE);
    this.gotOf = new Int32Array(count).fill(FREE);
  }

  get isComplete(): boolean {
    return !this.wantOf.includes(FREE);
  }

  fits(got: number, want: number, narrowing = 1): boolean {
    for (const column of this.columns)
      if (!column.allows(column.got(got), column.want(want), column.slack(want), narrowing)) return false;
    return true;
  }

  pairInPlace(): void {
    for (let row = 0; row < this.count; row++) if (!this.fits(row, row)) return;
    for (let row = 0; row < this.count; row++) this.pair(row, row);
  }

  /** Each slot of the hash table has one distinct row, and a list of its copies. */
  pairEqual(): void {
    const { columns, count } = this;
    const mask = 2 ** Math.ceil(Math.log2(2 * count)) - 1;
    const samples = new Int32Array(mask + 1).fill(FREE);
    const heads = new Int32Array(mask + 1).fill(FREE);
    const next = new Int32Array(count);
    const slotOf = (side: 'got' | 'want', row: number): number => {
      let hash = 0;
      for (const column of columns) {
        double[0] = column[side](row) || 0;
        for (const half of halves) {
          hash = Math.imul(hash ^ half, 0x9e3779b1);
          hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
          hash ^= hash >>> 15;
        }
      }
      const differs = (sample: number): boolean =>
        columns.some((one) => compareNumbers(one[side](row), one.want(sample)));
      while (samples[hash & mask] !== FREE && differs(samples[hash & mask]!)) hash++;
      return hash & mask;
    };
    for (let row = count - 1; row >= 0; row--) {
      const slot = slotOf('want', row);
      next[row] = heads[slot]!;
      samples[slot] = heads[slot] = row;
    }
    for (let row = 0; row < count; row++) {
      const slot = slotOf('got', row);
      if (heads[slot] === FREE) continue;
      this.pair(row, heads[slot]!);
      heads[slot] = next[heads[slot]!]!;
    }
  }

  /** With `anyhow`, even rows that do not fit. */
  pairByRank(anyhow = false): void {
    const [gots, wants] = (['got', 'want'] as const).map((side) =>
      this.free(side).sort((a, b) => {
        let order = 0;
        for (const column of this.columns) if ((order = compareNumbers(column[side](a), column[side](b))) !== 0) break;
        return order;
      }),
    );
    gots!.forEach((got, rank) => (anyhow || this.fits(got, wants![rank]!)) && this.pair(got, wants![rank]!));
  }

  pairNear(): void {
    const tree = new Tree(this, this.free('want'));
    for (const narrowing of NARROWINGS) {
      for (const got of this.free('got')) {
        const want = tree.take(got, narrowing);
        if (want !== FREE) this.pair(got, want);
      }
    }
  }

  /** In each round, all the free rows search breadth-first at once, and no expected row is reached twice. */
  augment(): void {
    const tree = new Tree(
      this,
      this.gotOf.map((_, row) => row),
    );
    const reachedBy = new Int32Array(this.count);
    const rootOf = new Int32Array(this.count);
    for (let gained = true; gained && !this.isComplete; tree.restore()) {
      gained = false;
      const queue = [...this.free('got')];
      for (const got of queue) rootOf[got] = got;
      for (const got of queue) {
        const root = rootOf[got]!;
        while (this.wantOf[root] === FREE) {
          let want = tree.take(got);
          if (want === FREE) break;
          reachedBy[want] = got;
          const holder = this.gotOf[want]!;
          if (holder !== FREE) {
            rootOf[holder] = root;
            queue.push(holder);
            continue;
          }
          while (want !== FREE) want = this.pair(reachedBy[want]!, want);
          gained = true;
        }
      }
    }
  }

  /** The rows that are left are wrong. A message reads best with the expected row that each was likely meant to be. */
  pairWrong(): void {
    const wants = new Set(this.free('want'));
    if (wants.size ** 2 * this.columns.length > MOST_FOR_LIKENESS) return this.pairByRank(true);
    for (const got of this.free('got')) {
      let best = FREE;
      let least = Infinity;
      for (const want of wants) {
        let unlikeness = 0;
        for (const column of this.columns) {
          const [has, should] = [column.got(got), column.want(want)];
          if (!column.allows(has, should, column.slack(want)))
            unlikeness += 1 + (Math.abs(has - should) / (Math.abs(has) + Math.abs(should)) || 1);
        }
        if (unlikeness < least) [best, least] = [want, unlikeness];
      }
      wants.delete(best);
      this.pair(got, best);
    }
  }

  /** Gives the expected row that `got` had before. */
  private pair(got: number, want: number): number {
    const before = this.wantOf[got]!;
    this.wantOf[got] = want;
    this.gotOf[want] = got;
    return before;
  }

  private free(side: 'got' | 'want'): Int32Array {
    const partners = side === 'got' ? this.wantOf : this.gotOf;
    return partners.map((_, row) => row).filter((row) => partners[row] === FREE);
  }
}

/** For each of the first `count` rows that were written, the expected row to hold it to. The tables share one order. */
export function matchRows(tables: Table[], count: number): Int32Array {
  const matching = new Matching(columnsOf(tables), count);
  const inexact = tables.some(({ allows }) => allows)
    ? [() => matching.pairByRank(), () => matching.pairNear(), () => matching.augment()]
    : [];
  for (const step of [() => matching.pairInPlace(), () => matching.pairEqual(), ...inexact, () => matching.pairWrong()])
    if (!matching.isComplete) step();
  return matching.wantOf;
}
