// An instrumented shader tells the host little: each thread lists the probes that it passes, each with one word.
// What they mean is in this table, which is plain data.
import type { Span } from '../../base/diagnostic.ts';
import type { Slot } from '../sema/resources.ts';
import type { Scalar } from '../sema/types.ts';
import type { SourceMap } from '../syntax/printer.ts';

/** An expression or a statement of the user's, and how it is written there. */
export interface Site {
  span: Span;
  text: string;
}

export type Mode = 'read' | 'write' | 'update';

/** A variable that threads share. `id` is an index into the shader's bindings, or counts workgroup variables. */
export interface Memory {
  space: 'storage' | 'workgroup';
  id: number;
  /** The bytes of its smallest scalar. */
  grain: number;
  /** How its type lies, outermost first, with strides in grains. */
  axes: { length: number; stride: number }[];
}

/** An array whose end is that of an operand, and so is known only for a dispatch. */
export interface Extent {
  binding: number;
  offset: number;
  stride: number;
  count: number | null;
}

/** An index that is not known until it runs. Its value is the last word of its probe. */
export interface Step {
  probe: number;
  stride: number;
  /** Or an index into the extents. */
  length: number | { extent: number };
  signed: boolean;
  /** It was taken for a pointer, and is at fault only if that is used. */
  held: boolean;
  /** It picks a component of a vector. */
  lane: boolean;
}

export interface Place {
  memory: Memory | null;
  /** For people: the variable and what follows it, with `%` for each step but a lane. */
  path: string;
  steps: Step[];
  /** Of the whole vector, where this is part of one, with each step at 0. */
  offset: number;
  size: number;
  /** The bytes that are wanted of a vector. */
  part: { offset: number; size: number } | null;
}

export interface Access {
  site: Site;
  mode: Mode;
  atomic: boolean;
  /** It is the load of `workgroupUniformLoad`, and comes between that call's two barriers. */
  fenced: boolean;
  place: Place;
}

/** What a write or an update has to do with other accesses. Each is a list of probes. */
export interface Store {
  /** Those that work out its value. Its own index comes before them in a trace. */
  during: number[];
  /** For workgroup memory, the reads that it may depend on: those since the thread last made this store, or all so far. */
  fresh: number[];
  kept: number[];
}

export interface Printed {
  text: string;
  /** With `%` for each scalar. */
  form: string;
  scalars: Scalar[];
}

export type Probe =
  /** The last index of a place also stands for the access, unless a barrier may come between them. */
  | { kind: 'index'; site: Site; mode: Mode; step: Step; access: Access | null }
  | { kind: 'access'; access: Access }
  /** Under `clamp_undefined`, and only when outside. An extent that is not constant is the last word of a probe. */
  | { kind: 'coordinate'; site: Site; axis: number; length: number | { probe: number }; stores: boolean }
  | { kind: 'word' }
  | { kind: 'barrier'; space: Memory['space']; span: Span }
  /** Passed once for each scalar, and at least once. */
  | { kind: 'print'; span: Span; values: Printed[]; words: number };

export const accessOf = (probe: Probe): Access | null => ('access' in probe ? probe.access : null);

export interface SanitizerBuild {
  /** It lacks the runtime, which depends on the device. */
  wgsl: string;
  map: SourceMap;
  entryPoint: string;
  /** Of every name that was added. */
  prefix: string;
  slot: Slot;
  probes: Probe[];
  /** By probe. */
  stores: Record<number, Store>;
  extents: Extent[];
  /** How many probes there are with every call written out. */
  size: number;
  /** An index whose bounds are not known. */
  unchecked: Span | null;
}
