// From a type as written to what it is.
import type { Expression, Name, Struct } from '../syntax/ast.ts';
import { attributeOf } from '../syntax/tree.ts';
import { handleType } from './textures.ts';
import {
  alignOf,
  roundUp,
  scalarOf,
  scalarType,
  sizeOf,
  UNKNOWN,
  type Scalar,
  type StructMember,
  type Type,
} from './types.ts';

/** What a type's arguments mean. */
interface Context {
  of(node: Expression): { overridden?: boolean };
  type(node: Expression): Type;
  integer(node: Expression | undefined): number | undefined;
}

/** The scalar that the last letter of `vec4f` and its like stands for. */
export const SUFFIXES: Record<string, Scalar> = { i: 'i32', u: 'u32', f: 'f32', h: 'f16' };

/** A predeclared type. Where a constructor leaves its scalar to be inferred, as `vec2(1, 2)` does, it is `inferred`. */
export function predeclaredType({ name, template }: Name, context: Context, inferred?: Scalar): Type {
  const argument = (i: number): Type => (template[i] ? context.type(template[i]) : UNKNOWN);
  if (/^(bool|[iuf]32|f16)$/.test(name)) return { kind: 'scalar', scalar: name as Scalar };
  if (name === 'ptr') return { kind: 'pointer', to: argument(1) };
  if (name === 'array') {
    if (!template[0]) return UNKNOWN;
    const array: Type = { kind: 'array', element: argument(0), count: context.integer(template[1]) ?? null };
    return template[1] && context.of(template[1]).overridden ? { ...array, overridden: true } : array;
  }
  if (name === 'buffer') {
    const bytes = context.integer(template[0]) ?? null;
    return { kind: 'array', element: scalarType('u32'), count: bytes && Math.ceil(bytes / 4), buffer: { bytes } };
  }
  const shaped = /^(?:atomic|vec([234])|mat([234])x([234]))([iufh]?)$/.exec(name);
  if (!shaped) return handleType(name, template, scalarOf(argument(0))) ?? UNKNOWN;
  const [, size, columns, rows, suffix] = shaped;
  const scalar = SUFFIXES[suffix!] ?? (template[0] ? scalarOf(argument(0)) : inferred);
  if (!scalar) return UNKNOWN;
  if (size) return { kind: 'vector', scalar, size: Number(size) };
  return columns
    ? { kind: 'matrix', scalar: scalar === 'int' ? 'float' : scalar, columns: Number(columns), rows: Number(rows) }
    : { kind: 'atomic', scalar };
}

export function structType(struct: Struct, context: Context): Type {
  let end = 0;
  let align = 1;
  const members = struct.members.map((field): StructMember => {
    const type = context.type(field.type);
    const stated = (name: string): number | undefined => context.integer(attributeOf(field, name)?.args[0]);
    const alignment = Math.max(1, stated('align') ?? alignOf(type));
    const offset = roundUp(end, alignment);
    end = offset + (stated('size') ?? sizeOf(type));
    align = Math.max(align, alignment);
    return { name: field.name, span: field.span, type, offset };
  });
  return { kind: 'struct', name: struct.name, members, size: roundUp(end, align), align };
}
