// Every read and write of one dispatch, as plain data.
import type { Diagnostic, Span } from '../base/diagnostic.ts';
import type { Layout } from '../base/layout.ts';
import type { Launch, Memory, Mode, Site, Store } from '../gpu/recording.ts';

/** A bound buffer, or a workgroup variable. */
export interface TracedArray {
  name: string;
  space: Memory['space'];
  /** For people: "input", "dense copy of `x`". */
  role: string;
  /** Where its cells are. An address counts elements, after `head` bytes. */
  layout: Layout;
  elementBytes: number;
  head: number;
}

/** A place in the code that touches `size` bytes of an array. */
export interface TracedSite extends Site, Pick<Store, 'fresh' | 'kept'> {
  array: number;
  mode: Mode;
  atomic: boolean;
  size: number;
}

/** A column for each field. In order of workgroup, phase, thread and time. */
export interface Accesses {
  thread: Uint32Array;
  /** How many barriers its workgroup had passed. */
  phase: Uint16Array;
  site: Uint16Array;
  /** In bytes. */
  start: Uint32Array;
}

export interface TracedGroup {
  /** Its accesses are from `from` up to `to`. */
  from: number;
  to: number;
  barriers: Span[];
}

export interface Trace {
  launch: Launch;
  groupSize: number;
  /** The first workgroup that was recorded. An access's `thread` counts from the start of that. */
  firstGroup: number;
  groups: TracedGroup[];
  /** Why only one workgroup was recorded. */
  excess: string | null;
  /** In the workgroup that has most. */
  phases: number;
  arrays: TracedArray[];
  /** By probe, so with holes. */
  sites: TracedSite[];
  accesses: Accesses;
  /** Races and faults among the recorded threads, and whatever else makes the picture less than whole. */
  findings: Diagnostic[];
}

/** The addresses that an access covers, from the first up to the second. Some may lie outside the elements. */
export function addressesAt({ arrays, sites, accesses }: Trace, access: number): [number, number] {
  const { array, size } = sites[accesses.site[access]!]!;
  const { head, elementBytes } = arrays[array]!;
  const start = accesses.start[access]! - head;
  return [Math.floor(start / elementBytes), Math.ceil((start + size) / elementBytes)];
}
