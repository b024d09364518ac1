// A Plan is everything that the GPU does for one variant, case, key and configuration, as plain data. What consumes
// it sees buffers and dispatches, and never needs to know how many passes or kernels they came from.
import type { Span } from '../base/diagnostic.ts';
import type { Dtype } from '../tensor/dtype.ts';
import type { Shader } from '../wgsl/lower.ts';

export interface Plan {
  config: Config;
  buffers: PlanBuffer[];
  shaders: Shader[];
  /** In order. A launch of no threads has none. */
  dispatches: Dispatch[];
  loopLimit: number;
}

/** Tune values by name. */
export type Config = Record<string, number>;

export interface PlanBuffer {
  usage: 'storage' | 'uniform';
  bytes: number;
  /** What it starts with before any elements: a uniform's values, or the other members of a storage struct. */
  head: Uint8Array;
  /** The elements after the head; null for a uniform. */
  tensor: PlanTensor | null;
  span: Span;
}

export interface PlanTensor {
  dtype: Dtype;
  /** Dense and row-major. */
  shape: number[];
  /** What the elements are at the start. An absent optional input holds junk. */
  start: 'input' | 'zero' | 'poison' | 'junk';
  /** The operands that it holds. An in-place buffer holds both. */
  input: string | null;
  output: string | null;
}

export interface Dispatch {
  /** An index into `shaders`. */
  shader: number;
  workgroups: [number, number, number];
  /** One for each of the shader's bindings: an index into `buffers`, and how many of its bytes are bound. */
  bound: { buffer: number; bytes: number }[];
  /** The launch, in the contract. */
  span: Span;
}

/** How the dispatches use a buffer. */
export function usesOf(plan: Plan, buffer: number): { written: boolean; read: boolean; store: Span | null } {
  const bindings = plan.dispatches
    .flatMap(({ shader, bound }) => plan.shaders[shader]!.bindings.filter((_, i) => bound[i]!.buffer === buffer))
    .filter((binding) => binding.kind === 'storage');
  return {
    written: bindings.some((binding) => binding.writable),
    read: bindings.some((binding) => binding.read),
    store: bindings.findLast((binding) => binding.store)?.store ?? null,
  };
}

export function threadsOf(plan: Plan, { shader, workgroups }: Dispatch): number {
  return [...workgroups, ...(plan.shaders[shader]!.workgroupSize ?? [])].reduce((count, extent) => count * extent);
}

/** A bound on a dispatch's work outside loops. */
export function workOf(plan: Plan, dispatch: Dispatch): number {
  return threadsOf(plan, dispatch) * plan.shaders[dispatch.shader]!.weight;
}
