// What a question about a trace lights up.
import { groupBy } from '../base/maps.ts';
import { extentOf } from '../tensor/layout.ts';
import { addressesAt, type StraySite, type Trace } from './trace.ts';

/** `through` is for what came by way of workgroup memory. They are drawn in this order. */
export const MARKS = ['write', 'through', 'read'] as const;
export type Mark = (typeof MARKS)[number];

const BITS: Record<Mark, number> = { write: 1, read: 2, through: 4 };

/** On the addresses of an array, or on threads. */
export class Marks {
  readonly of: Record<Mark, number[]> = { write: [], read: [], through: [] };
  private readonly bits: Uint8Array;

  constructor(extent: number) {
    this.bits = new Uint8Array(extent);
  }

  has(address: number, mark: Mark): boolean {
    return (this.bits[address]! & BITS[mark]) !== 0;
  }

  /** A struct's head and a vector's padding have no cell. */
  add(address: number, mark: Mark): void {
    if (address < 0 || address >= this.bits.length || this.has(address, mark)) return;
    this.bits[address]! |= BITS[mark];
    this.of[mark].push(address);
  }
}

export class Footprint {
  readonly arrays: Marks[];
  readonly threads: Marks;
  /** Indices into the trace's `strays`. */
  readonly strays: number[] = [];

  /** Only what happens in `phase` is marked, unless that is null. */
  constructor(
    private readonly trace: Trace,
    private readonly phase: number | null,
  ) {
    this.arrays = trace.arrays.map(({ layout }) => new Marks(extentOf(layout)));
    this.threads = new Marks(trace.groups.length * trace.groupSize);
  }

  markCells(access: number, mark: Mark): void {
    const { trace } = this;
    if (!this.shows(access)) return;
    const marks = this.arrays[trace.sites[trace.accesses.site[access]!]!.array]!;
    const [from, to] = addressesAt(trace, access);
    for (let address = from; address < to; address++) marks.add(address, mark);
  }

  markThread(access: number, mark: Mark): void {
    if (this.shows(access)) this.threads.add(this.trace.accesses.thread[access]!, mark);
  }

  markStrays(isWanted: (thread: number) => boolean): void {
    const { thread, phase } = this.trace.strays;
    for (let at = 0; at < thread.length; at++)
      if (isWanted(thread[at]!) && (this.phase === null || phase[at] === this.phase)) this.strays.push(at);
  }

  shows(access: number): boolean {
    return this.phase === null || this.trace.accesses.phase[access] === this.phase;
  }
}

/** Of the threads from `first` up to `end`. */
export function footprintOf(trace: Trace, first: number, end: number, phase: number | null): Footprint {
  const { accesses, sites, groups, groupSize } = trace;
  const footprint = new Footprint(trace, phase);
  const { to } = groups[Math.floor((end - 1) / groupSize)]!;
  for (let at = groups[Math.floor(first / groupSize)]!.from; at < to; at++) {
    if (accesses.thread[at]! < first || accesses.thread[at]! >= end) continue;
    const { mode } = sites[accesses.site[at]!]!;
    if (mode !== 'write') footprint.markCells(at, 'read');
    if (mode !== 'read') footprint.markCells(at, 'write');
  }
  footprint.markStrays((thread) => thread >= first && thread < end);
  return footprint;
}

/** By thread. A vector is one access, and an update is a read and a write. */
export type Tally = Record<'read' | 'write', Uint32Array>;

/** For each array. */
export function talliesOf({ arrays, sites, accesses, groups, groupSize }: Trace, phase: number | null): Tally[] {
  const blank = (): Uint32Array => new Uint32Array(groups.length * groupSize);
  const tallies = arrays.map(() => ({ read: blank(), write: blank() }));
  accesses.thread.forEach((thread, at) => {
    if (phase !== null && accesses.phase[at] !== phase) return;
    const { array, mode } = sites[accesses.site[at]!]!;
    if (mode !== 'write') tallies[array]!.read[thread]!++;
    if (mode !== 'read') tallies[array]!.write[thread]!++;
  });
  return tallies;
}

/** The accesses out of bounds at one place in the code. */
export interface StrayCount {
  site: StraySite;
  accesses: number;
  /** Those that make them, each once. */
  threads: number[];
  /** Each once, in order. */
  indices: number[];
}

/** Of some of the trace's `strays`. */
export function strayCountsOf({ strays }: Trace, among: number[]): StrayCount[] {
  return [...groupBy(among, (at) => strays.site[at]!)].map(([site, all]) => ({
    site: strays.sites[site]!,
    accesses: all.length,
    threads: [...new Set(all.map((at) => strays.thread[at]!))],
    indices: [...new Set(all.map((at) => strays.index[at]!))].sort((a, b) => a - b),
  }));
}
