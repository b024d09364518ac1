// A Plan is everything that the GPU does for one variant, case, key and configuration, as plain data. What consumes
// it sees buffers and dispatches, and never needs to know how many passes or kernels they came from.
import type { Span } from '../base/diagnostic.ts';
import type { Layout } from '../base/layout.ts';
import type { Dimension } from '../runtime/textures.ts';
import { DTYPES, type Dtype } from '../tensor/dtype.ts';
import { extentOf } from '../tensor/layout.ts';
import type { Struct } from '../tensor/struct.ts';
import { deviceShareOf, type TextureFormat } from '../tensor/texture.ts';
import type { Shader } from '../wgsl/lower.ts';

export interface Plan {
  config: Config;
  buffers: PlanBuffer[];
  /** Each is distinct. Those of the steps come first, in the order of their first run. */
  shaders: Shader[];
  /** One for each shader. */
  origins: Origin[];
  /** In order. A launch of no threads has none. */
  dispatches: Dispatch[];
  parts: PlanPart[];
  /** The largest of any kernel in it. */
  loopLimit: number;
  /** The subgroup sizes that the variant and all that it calls are written for. Absent for any size. */
  subgroupSizes?: number[];
  /** The variant's name. */
  span: Span;
}

export interface Origin {
  /** The step, for people: `passes.wgsl::finish`. Null for a shader of Assay's own, such as a dense copy. */
  label: string | null;
  loopLimit: number;
}

/** What has a share of the time: a step of the variant, with all that it calls, or a dense copy. */
export interface PlanPart {
  label: string;
  runs: number;
  contiguize: boolean;
}

/** Tune values by name. */
export type Config = Record<string, number>;

export interface PlanBuffer {
  /** A texture counts as storage. A sampler holds nothing, and its binding has its settings. */
  usage: 'storage' | 'uniform' | 'sampler';
  bytes: number;
  /** What it starts with before any elements: a uniform's values, or the other members of a storage struct. */
  head: Uint8Array;
  /** The elements after the head; null for a uniform. */
  tensor: PlanTensor | null;
  span: Span;
}

export interface PlanTensor {
  /** What it is first called. */
  name: string;
  dtype: Dtype;
  shape: number[];
  /** Only an input's own buffer may be other than dense. In place, an output may give it another `shape`. */
  layout: Layout;
  /** What the elements are at the start. An absent optional input holds junk. */
  start: 'input' | 'zero' | 'poison' | 'junk';
  /** The input that it holds, or is the dense copy of. */
  input: string | null;
  /** For a dense copy, the index of its source. */
  copyOf: number | null;
  /** It holds an input that must not change. */
  kept: boolean;
  /** The output that it holds at the end. */
  output: string | null;
  /** Its elements are then as a shader sees them, and each is one that the format holds. */
  texture?: TextureFormat;
  /** Of a texture, once a shader has declared it. */
  dimension?: Dimension;
  /** Where it holds structs: their shape and layout. Its own then count words. */
  structs?: { struct: Struct; shape: number[]; layout: Layout };
  /** On the view of a member: how many of its first axes count structs. */
  structAxes?: number;
}

export interface Dispatch {
  /** An index into `shaders`. */
  shader: number;
  /** For an indirect dispatch, one workgroup, until an execution has told. */
  workgroups: [number, number, number];
  /** The buffer whose first three elements count the workgroups. */
  indirect?: number;
  /** One for each of the shader's bindings: an index into `buffers`, and how many of its bytes are bound. */
  bound: { buffer: number; bytes: number }[];
  /** An index into `parts`. */
  part: number;
  /** The launch, in the contract. */
  span: Span;
  /** Set for Assay's own, which gathers a view into the dense buffer `to`, or with no view zeroes that. */
  move?: { from: { buffer: number; layout: Layout } | null; to: number };
}

/** The fields of a Plan that only say where things are written. */
export const PLACES = /^(span|store|map|hints|requests|functionRequests|marked)$/;

/** Gaps included. */
export const elementBytes = ({ dtype, layout }: PlanTensor): number => extentOf(layout) * DTYPES[dtype].bytes;

/** What a Plan needs beside its inputs and outputs: scratch buffers, its callees' too, and dense copies. */
export function scratchBytesOf({ buffers }: Plan): number {
  const stored = buffers.flatMap(({ tensor }) => tensor ?? []);
  const given = stored.filter(({ start }) => start === 'input' || start === 'junk');
  // An output that is in place is its input's buffer, even where it ends in a dense copy of that.
  const made = stored.filter(({ output, input }) => output !== null && input === null);
  const bytes = (tensors: PlanTensor[]): number =>
    tensors.reduce((sum, tensor) => sum + elementBytes(tensor) * deviceShareOf(tensor.texture), 0);
  return bytes(stored) - bytes(given) - bytes(made);
}

interface Uses {
  written: boolean;
  /** How many dispatches may write it. */
  writers: number;
  read: boolean;
  /** The last statement that stores to it. */
  store: Span | null;
}

const uses = new WeakMap<Plan, Uses[]>();

/** How the dispatches use a buffer. */
export function usesOf(plan: Plan, buffer: number): Uses {
  if (!uses.has(plan)) {
    const all = plan.buffers.map((): Uses => ({ written: false, writers: 0, read: false, store: null }));
    for (const { shader, bound, indirect } of plan.dispatches) {
      if (indirect !== undefined) all[indirect]!.read = true;
      plan.shaders[shader]!.bindings.forEach((binding, i) => {
        if (binding.kind !== 'storage') return;
        const use = all[bound[i]!.buffer]!;
        use.written ||= binding.writable;
        use.writers += Number(binding.writable);
        use.read ||= binding.read;
        use.store = binding.store ?? use.store;
      });
    }
    uses.set(plan, all);
  }
  return uses.get(plan)![buffer]!;
}

/** Where to say what has no statement of its own: at the last shader that the user wrote, or else the variant. */
export function lastSpanOf({ shaders, origins, span }: Plan): Span {
  return shaders.findLast((_, i) => origins[i]!.label !== null)?.span ?? span;
}

/** Dispatches of one part in a row, from `start` up to `end`. */
export interface Stretch {
  part: number;
  start: number;
  end: number;
}

export function stretchesOf({ dispatches }: Plan): Stretch[] {
  const stretches: Stretch[] = [];
  dispatches.forEach(({ part }, i) => {
    if (stretches.at(-1)?.part === part) stretches.at(-1)!.end++;
    else stretches.push({ part, start: i, end: i + 1 });
  });
  return stretches;
}

export function threadsOf(plan: Plan, { shader, workgroups }: Dispatch): number {
  return [...workgroups, ...(plan.shaders[shader]!.workgroupSize ?? [])].reduce((count, extent) => count * extent);
}

/** A bound on a dispatch's work outside loops. */
export function workOf(plan: Plan, dispatch: Dispatch): number {
  return threadsOf(plan, dispatch) * plan.shaders[dispatch.shader]!.inlinedSize;
}
