// WGSL's types, and how they lie in memory.
import { startOf, type Span } from '../../base/diagnostic.ts';

/** `int` and `float` are the abstract ones. */
export type Scalar = 'bool' | 'i32' | 'u32' | 'f32' | 'f16' | 'int' | 'float';

export interface StructMember {
  name: string;
  span: Span;
  type: Type;
  offset: number;
}

export interface TextureType {
  kind: 'texture';
  /** Without its angle brackets. */
  name: string;
  family: 'sampled' | 'storage' | 'depth' | 'multisampled' | 'depth_multisampled' | 'external';
  dimension: GPUTextureViewDimension;
  /** The scalar that its functions give and take. */
  texel: Scalar;
  /** Of a storage texture, as they are written. */
  format?: string;
  access?: string;
}

export type Type =
  | { kind: 'scalar' | 'atomic'; scalar: Scalar }
  | { kind: 'vector'; scalar: Scalar; size: number }
  | { kind: 'matrix'; scalar: Scalar; columns: number; rows: number }
  /**
   * The count is null for a runtime array, and where it is not worked out. It may come from an `override`.
   * A `buffer` lies in memory as an array of words does.
   */
  | { kind: 'array'; element: Type; count: number | null; overridden?: true; buffer?: { bytes: number | null } }
  | { kind: 'struct'; name: string; members: StructMember[]; size: number; align: number }
  | { kind: 'pointer'; to: Type }
  | TextureType
  | { kind: 'sampler'; name: string }
  /** Something that the compiler will reject. */
  | { kind: 'unknown' };

export const UNKNOWN: Type = { kind: 'unknown' };
export const scalarType = (scalar: Scalar): Type => ({ kind: 'scalar', scalar });

export const isAbstract = (scalar: Scalar | undefined): boolean => scalar === 'int' || scalar === 'float';
export const isInteger = (scalar: Scalar | undefined): boolean =>
  scalar === 'int' || scalar === 'i32' || scalar === 'u32';
export const concrete = (scalar: Scalar): Scalar => (scalar === 'int' ? 'i32' : scalar === 'float' ? 'f32' : scalar);

/** Whether WGSL converts one to the other by itself. */
export const converts = (from: Scalar, to: Scalar): boolean =>
  from === to || (from === 'int' && to !== 'bool') || (from === 'float' && (to === 'f32' || to === 'f16'));

/** What the built-in `name` gives for a `type`: for three of them, a struct that WGSL gives no name. */
export function resultOf(name: string, type: Type): Type {
  let parts: Record<string, Type>;
  if (name === 'modf') parts = { fract: type, whole: type };
  else if (name === 'frexp') parts = { fract: type, exp: withScalar(type, isAbstract(scalarOf(type)) ? 'int' : 'i32') };
  else if (name === 'atomicCompareExchangeWeak') parts = { old_value: type, exchanged: scalarType('bool') };
  else return type;
  const members = Object.entries(parts).map(([name, type], i) => ({ name, type, span: startOf(''), offset: 16 * i }));
  // It never lies in shared memory, so any layout will do that has room for two vectors.
  return { kind: 'struct', name: `__${name}_result`, members, size: 32, align: 16 };
}

/** The first member of what `frexp` or `modf` gives. Only these structs can be abstract, and be converted. */
const fractionOf = (type: Type): Type | undefined =>
  type.kind === 'struct' && /^__(frexp|modf)/.test(type.name) ? type.members[0]!.type : undefined;

/** The scalar that a type is made of, where there is just one. What `frexp` gives counts as its fraction. */
export function scalarOf(type: Type): Scalar | undefined {
  const fraction = fractionOf(type);
  if (fraction) return scalarOf(fraction);
  if (type.kind === 'array') return scalarOf(type.element);
  return 'scalar' in type ? type.scalar : undefined;
}

export function withScalar(type: Type, scalar: Scalar): Type {
  const part = fractionOf(type);
  if (part && type.kind === 'struct') return resultOf(type.name.split('_')[2]!, withScalar(part, scalar));
  if (type.kind === 'array') return { ...type, element: withScalar(type.element, scalar) };
  return 'scalar' in type ? { ...type, scalar } : type;
}

/** The scalar that operands are all converted to. */
export function commonScalar(types: Type[]): Scalar | undefined {
  const scalars = types.map(scalarOf);
  if (scalars.includes(undefined)) return undefined;
  return scalars.find((scalar) => !isAbstract(scalar)) ?? (scalars.includes('float') ? 'float' : scalars[0]);
}

export const isHandle = ({ kind }: Type): boolean => kind === 'texture' || kind === 'sampler';

export const isBuffer = (type: Type): boolean => type.kind === 'array' && !!type.buffer;

export const pointee = (type: Type): Type => (type.kind === 'pointer' ? type.to : type);

/** The runtime array that a struct ends in, if it does. */
export function openMemberOf(type: Type): StructMember | undefined {
  const last = type.kind === 'struct' ? type.members.at(-1) : undefined;
  return last?.type.kind === 'array' && last.type.count === null ? last : undefined;
}

/** What indexing a type gives. */
export function elementOf(type: Type): Type {
  if (type.kind === 'array') return type.element;
  if (type.kind === 'matrix') return { kind: 'vector', scalar: type.scalar, size: type.rows };
  return type.kind === 'vector' ? scalarType(type.scalar) : UNKNOWN;
}

/** How many elements indexing can reach, where that is fixed. */
export function lengthOf(type: Type): number | null {
  if (type.kind === 'array') return type.count;
  if (type.kind === 'matrix') return type.columns;
  return type.kind === 'vector' ? type.size : null;
}

export function scalarCount(type: Type): number {
  const length = lengthOf(type);
  return length === null ? 1 : length * scalarCount(elementOf(type));
}

export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export function alignOf(type: Type): number {
  if (type.kind === 'struct') return type.align;
  if (type.kind === 'array' || type.kind === 'matrix') return alignOf(elementOf(type));
  return sizeOf(type.kind === 'vector' && type.size === 3 ? { ...type, size: 4 } : type);
}

/** The bytes from one element of an array, matrix or vector to the next. */
export function strideOf(type: Type): number {
  const element = elementOf(type);
  return roundUp(sizeOf(element), alignOf(element));
}

/** A runtime array counts as one element, the least that a binding may hold. */
export function sizeOf(type: Type): number {
  if (type.kind === 'struct') return type.size;
  if (type.kind === 'array' || type.kind === 'matrix' || type.kind === 'vector') {
    return (lengthOf(type) ?? 1) * strideOf(type);
  }
  return scalarOf(type) === 'f16' ? 2 : 4;
}

export interface Leaf {
  scalar: Scalar;
  offset: number;
}

/** Each scalar of a type, in order, with its offset in memory. */
export function leavesOf(type: Type, offset = 0): Leaf[] {
  if (type.kind === 'scalar' || type.kind === 'atomic') return [{ scalar: type.scalar, offset }];
  if (type.kind === 'struct') return type.members.flatMap((member) => leavesOf(member.type, offset + member.offset));
  const length = lengthOf(type) ?? 0;
  return Array.from({ length }, (_, i) => leavesOf(elementOf(type), offset + i * strideOf(type))).flat();
}

/** A concrete type as WGSL writes it. */
export function typeText(type: Type): string {
  switch (type.kind) {
    case 'scalar':
      return type.scalar;
    case 'atomic':
      return `atomic<${type.scalar}>`;
    case 'vector':
      return `vec${type.size}<${type.scalar}>`;
    case 'matrix':
      return `mat${type.columns}x${type.rows}<${type.scalar}>`;
    case 'array':
      if (type.buffer) return type.buffer.bytes === null ? 'buffer' : `buffer<${type.buffer.bytes}>`;
      return `array<${typeText(type.element)}${type.count === null ? '' : `, ${type.count}`}>`;
    case 'struct':
    case 'sampler':
      return type.name;
    case 'texture':
      if (type.family === 'storage') return `${type.name}<${type.format}, ${type.access}>`;
      return /^(multi)?sampled$/.test(type.family) ? `${type.name}<${type.texel}>` : type.name;
    default:
      return type.kind;
  }
}
