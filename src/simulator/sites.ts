// The places in a shader that the simulator tells its listeners about, in the user's own terms.
import type { Span } from '../base/diagnostic.ts';
import type { Type } from '../wgsl/sema/types.ts';

/** An expression or a statement of the user's, and how it is written there. Each unrolled or generic copy has its own. */
export interface Site {
  span: Span;
  text: string;
}

export interface Variable {
  /** As the user wrote it. */
  name: string;
  /** `private` stands for all that one thread has to itself: function variables, values and constants too. */
  space: 'storage' | 'uniform' | 'workgroup' | 'private';
  type: Type;
  /** An index into the shader's bindings, or -1. */
  binding: number;
  /** Where it starts in its workgroup's or thread's memory, in bytes. A bound variable starts at 0. */
  start: number;
  /** It counts as storage, and its type is an array of its texels. */
  isTexture?: true;
}

/** Each has a barrier of its own. */
export type OrderedMemory = 'storage' | 'workgroup' | 'texture';

/** Of a variable that threads share. */
export const orderedMemoryOf = ({ space, isTexture }: Variable): OrderedMemory =>
  isTexture ? 'texture' : (space as OrderedMemory);

export type Mode = 'read' | 'write' | 'update';

/** A function is compiled once for each variable that its pointers lead to, so an access has just one variable. */
export interface AccessSite extends Site {
  /** Its index in the program's `accesses`. */
  id: number;
  variable: Variable;
  mode: Mode;
  atomic: boolean;
  /** It is an update that adds, subtracts or sets bits, for which the zero that memory starts with is a right start. */
  accumulates?: boolean;
  /** It is an atomic update whose result is not used, so the thread cannot be waiting on it. */
  discarded?: boolean;
  type: Type;
  /** The bytes that it touches. */
  size: number;
  /** The whole vector, where it touches only part of one. The vector starts at a multiple of `align`. */
  vector: { size: number; align: number } | null;
}

/** Why an access is out of bounds. */
export interface Stray {
  /** The indexing. It is on another line where a pointer was taken there, and the call for a layout's accessor. */
  site: Site;
  /** Negative only where it is an i32. */
  index: number;
  length: number;
  /** Set for a coordinate that is outside a layout's shape, under `clamp_undefined`. That of a texture has a name. */
  axis: number | string | null;
  /** Where in the variable the index would lead, in bytes. Null for a coordinate. */
  offset: number | null;
  /** The type of what is indexed; null for a coordinate. */
  type: Type | null;
}

/** A call of a built-in function, or an operator. */
export interface OperationSite extends Site {
  /** `pow`, `/`. */
  name: string;
  /** Of its result. */
  type: Type;
}

export interface PrintSite {
  span: Span;
  args: { text: string; type: Type }[];
}

/**
 * A step follows the accesses that it makes.
 * - `let`, `var`, `parameter`: a name gets its first value. `assignment`: `name` is the target, as it is written.
 * - `condition`: the test of an `if`, a loop or a `break if`, or the value of a `switch`.
 * - `iteration`: a loop starts its body again. The value counts from 0, and the span is the loop's.
 * - `call` and `result`: before and after a call of one of the user's functions, both at the call. They nest.
 * - `return`, and `statement` for a call that stands alone, such as a barrier, an atomic or a layout's store.
 */
export interface StepSite {
  /** Its index in the program's `steps`. */
  id: number;
  kind:
    'let' | 'var' | 'parameter' | 'assignment' | 'condition' | 'iteration' | 'call' | 'result' | 'return' | 'statement';
  span: Span;
  name: string;
  /** Null where it has no value. */
  type: Type | null;
  /** Of an assignment to a function's variable, to part of one, or to one through a pointer: its `var`. */
  declaration?: StepSite;
}

/** A WGSL value. A vector, matrix or array is a list, and a struct is an object. */
export type Data<Scalar = number | boolean> = Scalar | Data<Scalar>[] | { [member: string]: Data<Scalar> };

/** What is known of a shader before it runs. */
export interface ProgramSites {
  /** Those in the storage and workgroup spaces that the entry point uses. */
  variables: Variable[];
  accesses: AccessSite[];
  /** Empty unless some listener has `step`, or there is a `dataflow`. */
  steps: StepSite[];
}
