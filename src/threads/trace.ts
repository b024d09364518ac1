// Every read and write of one dispatch, as plain data.
import type { Diagnostic, Span } from '../base/diagnostic.ts';
import type { Layout } from '../base/layout.ts';
import type { Launch } from '../simulator/listener.ts';
import type { Mode, Site } from '../simulator/sites.ts';

export type LaunchExtents = Pick<Launch, 'workgroups' | 'size'>;

/** A bound buffer, or a workgroup variable. */
export interface TracedArray {
  name: string;
  space: 'storage' | 'workgroup';
  /** For people: "input", "dense copy of `x`". */
  role: string;
  /** Where its cells are. An address counts elements, after `head` bytes. */
  layout: Layout;
  elementBytes: number;
  isTexture?: boolean;
  head: number;
}

/** A place in the code that touches `size` bytes of an array. */
export interface TracedSite extends Site {
  array: number;
  mode: Mode;
  atomic: boolean;
  size: number;
}

/** A column for each field. In order of workgroup, phase, thread and time. */
export interface Accesses {
  thread: Int32Array;
  /** How many barriers its workgroup had passed. */
  phase: Int32Array;
  site: Int32Array;
  /** In bytes. */
  start: Int32Array;
}

/** A place in the code where an index is out of bounds. */
export interface StraySite extends Site {
  /** -1 for a uniform, and for what a thread has to itself. */
  array: number;
  mode: Mode;
  length: number;
}

/** The accesses that are out of bounds, as columns too. A `site` is an index into `sites` here. */
export interface Strays extends Omit<Accesses, 'start'> {
  index: Float64Array;
  sites: StraySite[];
}

/** By access, tags as tags.ts makes them. */
export interface Flow {
  /** The stores to workgroup memory whose values it read. */
  saw: Int32Array;
  /** For such a store, the reads on which its value, its index and its conditions depend. */
  fed: Int32Array;
  /** Two tags for each join. */
  joins: Int32Array;
}

export interface TracedGroup {
  /** Its accesses are from `from` up to `to`. */
  from: number;
  to: number;
  barriers: Span[];
}

export interface Trace {
  /** An index into the Plan's dispatches. */
  dispatch: number;
  launch: LaunchExtents;
  groupSize: number;
  /** The first workgroup that was recorded. An access's `thread` counts from the start of that. */
  firstGroup: number;
  groups: TracedGroup[];
  /** Why only one workgroup was recorded. */
  excess: string | null;
  /** In the workgroup that has most. */
  phases: number;
  arrays: TracedArray[];
  /** By the simulator's id, so with holes. */
  sites: TracedSite[];
  accesses: Accesses;
  strays: Strays;
  flow: Flow;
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
