// What one thread did, step by step, as plain data.
import type { Diagnostic, Span, ThreadIndex } from '../base/diagnostic.ts';
import type { Data, Mode, StepSite, Variable } from '../simulator/sites.ts';
import type { Type } from '../wgsl/sema/types.ts';
import type { LaunchExtents } from './trace.ts';

export type Line = Pick<Span, 'file' | 'line'>;

export const isOnLine = (span: Line, { file, line }: Line): boolean => span.line === line && span.file === file;

/** Which of a thread's steps is meant. Where several fit, it is the first. */
export type Moment =
  | { kind: 'step'; index: number }
  /** Its nth write to storage or workgroup memory, from 0. */
  | { kind: 'write'; index: number }
  /** Any step at one of these lines, after the step with that index. */
  | { kind: 'lines'; lines: Line[]; after: number }
  /** What such a finding is about. A cause is a new NaN, infinity or wrapped integer, or a read of unwritten memory. */
  | { kind: 'out-of-bounds' | 'undefined-value' | 'cause'; at: Line }
  /** The step that another thread of the dispatch has at this `stepPath`. */
  | { kind: 'path'; path: string }
  /** An access from this site that reaches these bytes of its variable, and if an `epoch` is given, in that one. */
  | { kind: 'access'; site: number; from: number; to: number; epoch?: number };

export interface ThreadAim extends ThreadIndex {
  /** By default its first step. */
  moment?: Moment;
}

/** The store that left a value in memory. */
export interface Store extends ThreadIndex {
  /** Counts that thread's writes. */
  write: number;
  span: Span;
  /** For people: "thread (3, 1)". */
  name: string;
}

/** An access to storage or workgroup memory, or one anywhere that is out of bounds. */
export interface Touch {
  mode: Mode;
  /** What it reaches: `x[3, 5]`, `tile[2][0]`. Out of bounds, it is the access as written. */
  cell: string;
  type: Type;
  /** Just afterwards. Null out of bounds. */
  value: Data | null;
  /** The bytes that it covers in its workgroup's memory, if it is there. */
  shared: [from: number, to: number] | null;
  /** Those whose values it read. A vector may have several. */
  stores: Store[];
  /** Some of it has a value that neither an input nor a store gave it. */
  unwritten: boolean;
  /** For people: where the value is from if no store left it, or why it is out of bounds. */
  note: string | null;
}

/** One call of a function, or one iteration of a loop. */
export interface StepFrame {
  parent: StepFrame | null;
  /** The `call` or `iteration` that began it. */
  site: StepSite;
  iteration: number;
  /** How many calls deep it is. */
  depth: number;
}

export interface ThreadStep {
  /** Among all of its thread's steps, from 0. */
  index: number;
  /** An iteration of an unrolled loop has a site too, with the id -1. Its name and value are the counter's. */
  site: StepSite;
  value: Data | null;
  /** After an assignment that does not name its variable alone: all of that variable, unless it is large. */
  whole: Data | null;
  /** Null in the entry point, outside any loop. */
  frame: StepFrame | null;
  phase: number;
  touches: Touch[];
  /** Sentences on what is undefined in it. */
  faults: string[];
  /** The same step, in the same iterations and calls, in each thread of the workgroup. */
  peers: Peers | null;
}

/** From the outermost to this one. */
export function frameChain(frame: StepFrame | null): StepFrame[] {
  const frames: StepFrame[] = [];
  for (; frame; frame = frame.parent) frames.push(frame);
  return frames.reverse();
}

/** Tells a step from all others of its thread, and is the same in each thread that takes it. */
export function stepPath({ site, frame }: Pick<ThreadStep, 'site' | 'frame'>): string {
  return [site.id, ...frameChain(frame).map(({ site, iteration }) => `${site.id}:${iteration}`)].join(' ');
}

export interface Peers {
  /** By `local_invocation_index`. */
  reached: Uint8Array;
  /** The scalars of each thread's value, one thread after another. */
  scalars: Float64Array;
}

/** For each two bytes of workgroup memory: the phase, thread and write that last stored there. The phase is -1 for none. */
export interface SharedStores {
  phases: Int32Array;
  threads: Int32Array;
  writes: Int32Array;
}

/** Workgroup memory at the end of a phase. */
export interface MemorySnapshot extends SharedStores {
  phase: number;
  /** The barrier that ends it; null for the last. */
  barrier: Span | null;
  memory: Uint8Array;
}

export interface Followed extends ThreadIndex {
  launch: LaunchExtents;
  /** How many steps it takes in all. */
  count: number;
  /** As many as fit around the moment, with no gap. */
  steps: ThreadStep[];
  /** Where those do not start with its first: the last step of each site before them, in order. */
  earlier: ThreadStep[];
  /** The index of the moment's step. Null where it has no such moment. */
  found: number | null;
  /** Its workgroup's variables, and what they hold after each phase that `steps` reach. */
  variables: Variable[];
  snapshots: MemorySnapshot[];
  /** Its workgroup ran before all others, though it may read what they write. */
  first: boolean;
  /** Why it did not come to its end. */
  stopped: Diagnostic[];
}
