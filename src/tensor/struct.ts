// A struct as the element of a tensor. Each member is then a tensor of its own: a strided view of the same buffer.
import type { Layout } from '../base/layout.ts';
import { DTYPES, type Dtype } from './dtype.ts';
import { elementCount } from './shape.ts';

/** All the scalars under one path of member names. Its vectors, matrices and arrays are its axes. */
export interface Member {
  /** Such as `pos`, or `bounds.min`. */
  path: string;
  dtype: Dtype;
  shape: number[];
  /** In bytes, as is `offset`. */
  strides: number[];
  offset: number;
  /** It lies before the runtime array, so there is one of it whatever the tensor's shape. */
  leads: boolean;
}

export interface Struct {
  name: string;
  /** From one element to the next. */
  bytes: number;
  /** Where the struct ends in a runtime array, the tensor's shape is that array's, and this is where it starts. */
  lead: number | null;
  members: Member[];
}

/** The dtype in which a buffer of such structs is counted: no member lies across a part of one. */
export function grainOf({ members }: Struct): Dtype {
  return members.some(({ dtype }) => dtype === 'F16') ? 'F16' : 'U32';
}

/** Shaders spell out their padding, as in `_pad0`. */
export const isPadding = (path: string): boolean => /(^|\.)_*pad(ding)?_?\d*$/i.test(path);

/** The operand that a member such as `ps.pos` belongs to. Any other name is its own. */
export const operandOf = (name: string): string => name.split('.')[0]!;

export const isPaddingMember = (name: string): boolean => name.includes('.') && isPadding(name);

export function scalarsIn({ members }: Struct, shape: number[]): number {
  return members.reduce((sum, member) => sum + elementCount(memberShape(member, shape)), 0);
}

export function memberShape(member: Member, shape: number[]): number[] {
  return member.leads ? member.shape : [...shape, ...member.shape];
}

/** Where a member lies in the buffer, in elements of its own dtype. `layout` counts structs. */
export function memberLayout(struct: Struct, member: Member, layout: Layout): Layout {
  const { bytes } = DTYPES[member.dtype];
  const outer = member.leads ? [] : layout.strides.map((stride) => stride * struct.bytes);
  return {
    shape: memberShape(member, layout.shape),
    strides: [...outer, ...member.strides].map((stride) => stride / bytes),
    offset: (member.offset + layout.offset * struct.bytes) / bytes,
    clamp: layout.clamp,
  };
}

/** Whether a buffer of one can be read as the other. */
export function sameStruct(a: Struct | undefined, b: Struct | undefined): boolean {
  return JSON.stringify(a && { ...a, name: '' }) === JSON.stringify(b && { ...b, name: '' });
}
