// Where a cell came from. The trace says which stores each read of workgroup memory saw, and which reads each such store
// depends on. Taking turns, they lead back to the inputs.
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

/** Calls `take` with each access of the tags that it is given, but only the first time that it meets it. */
function walker({ flow: { joins } }: Trace, take: (access: number) => void): (tag: number) => void {
  const met = new Set<number>();
  return (root) => {
    const open = [root];
    for (let tag = open.pop(); tag !== undefined; tag = open.pop()) {
      if (tag === 0 || met.has(tag)) continue;
      met.add(tag);
      if (tag > 0) take(tag - 1);
      else open.push(joins[-2 * tag - 2]!, joins[-2 * tag - 1]!);
    }
  };
}

/** `writes` has the last write of the cell by each thread of the workgroup. */
function followBack(trace: Trace, group: TracedGroup, writes: Map<number, number>, footprint: Footprint): void {
  const { accesses, sites, arrays, flow } = trace;
  const stores: number[] = [];
  const noteStores = walker(trace, (store) => stores.push(store));
  const taking = (mark: 'read' | 'through') => (read: number) => {
    footprint.markCells(read, mark);
    noteStores(flow.saw[read]!);
  };
  const direct = walker(trace, taking('read'));
  const through = walker(trace, taking('through'));
  function feeding(store: number, take: (tag: number) => void): void {
    if (sites[accesses.site[store]!]!.mode === 'update') take(store + 1);
    take(flow.fed[store]!);
  }

  const [write] = writes.values();
  if (arrays[sites[accesses.site[write!]!]!.array]!.space === 'workgroup')
    for (const write of writes.values()) feeding(write, direct);
  else {
    const take = taking('read');
    for (let at = group.from; at < group.to; at++)
      if (at <= (writes.get(accesses.thread[at]!) ?? -1) && sites[accesses.site[at]!]!.mode !== 'write') take(at);
  }
  // The list grows as it is walked.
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
    if (writes.size > 0) followBack(trace, one, writes, footprint);
    all.push(...writes.values());
  }
  footprint.markStrays((thread) => footprint.threads.has(thread, 'write'));
  return { writes: all, footprint };
}
