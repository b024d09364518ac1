// Where a cell came from. The trace says which store each read of workgroup memory saw, and the kernel's text says which
// of its thread's reads that store may depend on (wgsl/sanitize/flow.ts). Taking turns, they lead back to the inputs.
import { extentOf } from '../tensor/layout.ts';
import { Footprint } from './marks.ts';
import { addressesAt, type Trace, type TracedGroup } from './trace.ts';

export interface Cell {
  array: number;
  address: number;
  /** For workgroup memory: whose, counted from the first that was recorded. */
  group: number;
}

export interface Provenance {
  /** The last access with which each thread wrote the cell. */
  writes: number[];
  /** Its threads are the cell's writers and readers, and those whose stores to workgroup memory led to it. */
  footprint: Footprint;
}

/** One workgroup's accesses, linked backwards. */
class History {
  private readonly earlier: Int32Array;
  /** For each access, where its stretch of `seen` starts. */
  private readonly starts: Uint32Array;
  private readonly seen: number[] = [];

  constructor(
    trace: Trace,
    private readonly group: TracedGroup,
  ) {
    const { accesses, sites, arrays, groupSize } = trace;
    const { from, to } = group;
    [this.earlier, this.starts] = [new Int32Array(to - from), new Uint32Array(to - from + 1)];
    const latest = new Int32Array(groupSize).fill(-1);
    const stores = arrays.map(
      ({ space, layout }) => space === 'workgroup' && new Int32Array(extentOf(layout)).fill(-1),
    );
    for (let at = from; at < to; at++) {
      const lane = accesses.thread[at]! % groupSize;
      this.earlier[at - from] = latest[lane]!;
      latest[lane] = at;
      const { array, mode } = sites[accesses.site[at]!]!;
      const last = stores[array];
      if (last) {
        const [first, end] = addressesAt(trace, at);
        for (let cell = first; cell < end && mode !== 'write'; cell++)
          if (last[cell]! >= 0) this.seen.push(last[cell]!);
        if (mode !== 'read') last.fill(at, first, end);
      }
      this.starts[at - from + 1] = this.seen.length;
    }
  }

  /** The same thread's access before this one, or -1. */
  before(access: number): number {
    return this.earlier[access - this.group.from]!;
  }

  /** The stores to workgroup memory whose values this access read. */
  seenBy(access: number): number[] {
    const at = access - this.group.from;
    return this.seen.slice(this.starts[at], this.starts[at + 1]);
  }
}

/** By the site of a store, and made when first needed: its `fresh` and its `kept`, as a flag for each site. */
type Feeds = Map<number, Uint8Array[]>;

function followBack(trace: Trace, group: TracedGroup, writes: number[], footprint: Footprint, feeds: Feeds): void {
  const { accesses, sites, arrays } = trace;
  const history = new History(trace, group);
  /** By thread and site: the latest store whose `kept` reads are all taken. */
  const swept = new Map<number, number>();

  function feeding(store: number, take: (read: number) => void): void {
    const id = accesses.site[store]!;
    const { mode, fresh, kept } = sites[id]!;
    if (mode === 'update') take(store);
    const key = accesses.thread[store]! * sites.length + id;
    const floor = kept.length > 0 ? (swept.get(key) ?? -1) : Infinity;
    if (kept.length > 0) swept.set(key, Math.max(floor, store));
    const flags = (ids: number[]): Uint8Array =>
      ids.reduce((all, id) => all.fill(1, id, id + 1), new Uint8Array(sites.length));
    if (!feeds.has(id)) feeds.set(id, [flags(fresh), flags(kept)]);
    const [isFresh, isKept] = feeds.get(id)!;
    let recent = fresh.length > 0;
    for (let at = history.before(store); at >= 0 && (recent || at >= floor); at = history.before(at)) {
      const site = accesses.site[at]!;
      recent &&= site !== id;
      if (isKept![site] || (recent && isFresh![site])) take(at);
    }
  }

  const stores = new Set<number>();
  const taking = (mark: 'read' | 'through') => {
    // Many stores may depend on one read.
    const taken = new Uint8Array(group.to - group.from);
    return (read: number): void => {
      if (taken[read - group.from]) return;
      taken[read - group.from] = 1;
      footprint.markCells(read, mark);
      for (const store of history.seenBy(read)) stores.add(store);
    };
  };
  const [direct, through] = [taking('read'), taking('through')];
  for (const write of writes) {
    if (arrays[sites[accesses.site[write]!]!.array]!.space === 'workgroup') feeding(write, direct);
    else
      for (let at = write; at >= 0; at = history.before(at))
        if (sites[accesses.site[at]!]!.mode !== 'write') direct(at);
  }
  // The set grows as it is walked.
  for (const store of stores) {
    footprint.markThread(store, 'through');
    feeding(store, through);
  }
}

/** A cell of workgroup memory is used again and again, so only its writes in `phase` count. */
export function provenanceOf(trace: Trace, { array, address, group }: Cell, phase: number | null): Provenance {
  const { accesses, sites, arrays, groups } = trace;
  const footprint = new Footprint(trace, phase);
  const stored = arrays[array]!.space === 'storage';
  const all: number[] = [];
  const feeds: Feeds = new Map();
  for (const one of stored ? groups : [groups[group]!]) {
    const writes = new Map<number, number>();
    for (let at = one.from; at < one.to; at++) {
      const site = sites[accesses.site[at]!]!;
      if (site.array !== array) continue;
      const [first, end] = addressesAt(trace, at);
      if (address < first || address >= end) continue;
      if (site.mode !== 'write') footprint.markThread(at, 'read');
      if (site.mode === 'read' || !(stored || footprint.shows(at))) continue;
      writes.set(accesses.thread[at]!, at);
      footprint.threads.add(accesses.thread[at]!, 'write');
      if (footprint.shows(at)) footprint.arrays[array]!.add(address, 'write');
    }
    if (writes.size > 0) followBack(trace, one, [...writes.values()], footprint, feeds);
    all.push(...writes.values());
  }
  return { writes: all, footprint };
}
