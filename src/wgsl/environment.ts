import type { Span } from '../base/diagnostic.ts';
import type { Layout } from '../base/layout.ts';
import type { Formula } from '../runtime/formula.ts';
import type { Sampling } from '../runtime/textures.ts';
import type { TextureFormat } from '../tensor/texture.ts';
import type { Scalar } from './sema/types.ts';

/** What the contract provides to a WGSL file, for one case, key and configuration. */
export interface Environment {
  /** In the order in which variables without a name of their own take them. */
  buffers: ProvidedBuffer[];
  /** Dims, params, tune values, `n`, `has_NAME`, and inside a `repeat`, `iteration`. */
  values: ReadonlyMap<string, ProvidedValue>;
  /** The names among `values` that are tune values. */
  tuned: string[];
  /** Those that are dims. */
  dims?: string[];
  /** `bind`, by WGSL name. A buffer is an index into `buffers`. */
  bound: ReadonlyMap<string, ({ buffer: number } | { value: ProvidedValue }) & { span: Span }>;
  /** The samplers that `bind` sets, by WGSL name. */
  samplers?: ReadonlyMap<string, Partial<Sampling> & { span: Span }>;
  /** By each WGSL name of a buffer, `bind`'s included: what `NAME_layout` stands for. */
  layouts: ReadonlyMap<string, Layout>;
  /** The fields of those layouts that depend on dims, each under its `layoutValueName`. The user's code has no such names. */
  layoutValues?: ReadonlyMap<string, ProvidedValue>;
  /** What `T` stands for. */
  element: Scalar;
  /** Keep what the simulator needs, and a timed build never has. */
  withMarks?: boolean;
}

export interface ProvidedBuffer {
  /** An in-place output shares a buffer with its input, which then has both names. */
  names: string[];
  /** What a load gives. */
  element: Scalar;
  writable: boolean;
  packed?: Packing;
  /** `axes` counts those of its texels. */
  texture?: { format: TextureFormat; axes: number };
  /** Where its elements are structs. One that `isOpen` ends in a runtime array, and so is the whole buffer. */
  struct?: { name: string; bytes: number; isOpen: boolean; isSingle: boolean };
}

/** How elements that are smaller than any type of WGSL's lie in `array<u32>`, low end first. */
interface Packing {
  dtype: string;
  bits: number;
  unpack(word: string, offset: string): string;
  /** The variant also serves a dtype of this operand that is not packed. */
  amongOthers: boolean;
}

/** The type of the variable that is generated for a buffer. */
export function arrayTypeOf({ element, packed, struct }: ProvidedBuffer): string {
  if (struct) return struct.isOpen || struct.isSingle ? struct.name : `array<${struct.name}>`;
  return `array<${packed ? 'u32' : element}>`;
}

export interface ProvidedValue {
  /** A list is a vector. A bool is 0 or 1. */
  value: number | number[];
  /** The type of the constant that is generated for it. */
  scalar: Scalar;
  /** It changes with each iteration, so a uniform is generated for it, and never a constant. */
  runtime?: true;
  /** It is read from a uniform, because the contract's `dynamic` lists it or what it depends on. */
  dynamic?: true;
  /** Of each component, where it depends on dims, params or an iteration. */
  formulas?: Formula[];
}

/** `field` is one of a layout's form, such as `dim0`. */
export const layoutValueName = (buffer: string, field: string): string => `assay_${field}_of_${buffer}`;

/** The buffer that a WGSL name stands for: the one that `bind` gives it, else the one of that name. */
export function bufferNamed(name: string, environment: Environment): number | undefined {
  const bound = environment.bound.get(name);
  if (bound) return 'buffer' in bound ? bound.buffer : undefined;
  const index = environment.buffers.findIndex(({ names }) => names.includes(name));
  return index < 0 ? undefined : index;
}

export function valueNamed(name: string, environment: Environment): ProvidedValue | undefined {
  const bound = environment.bound.get(name);
  if (bound) return 'value' in bound ? bound.value : undefined;
  return environment.values.get(name) ?? environment.layoutValues?.get(name);
}

export function namesIn(environment: Environment): Set<string> {
  return new Set([
    ...environment.buffers.flatMap(({ names }) => names),
    ...environment.values.keys(),
    ...environment.bound.keys(),
    ...(environment.samplers?.keys() ?? []),
  ]);
}

/** Which variable took which buffer, for a message. */
export function describeMatches(matched: ReadonlyMap<string, number>, environment: Environment): string {
  const operand = (index: number): string =>
    environment.buffers[index]!.names.map((name) => `\`${name}\``).join(', which is also ');
  return [...matched].map(([name, index]) => `\`${name}\` takes ${operand(index)}`).join('; ');
}
