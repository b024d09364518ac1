// WGSL values in memory, and as people read them.
import { f16round } from '@petamoriken/float16';
import { MAX_SHOWN } from '../simulator/listener.ts';
import { scalarIn } from '../simulator/memory.ts';
import type { Data } from '../simulator/sites.ts';
import { elementOf, lengthOf, sizeOf, strideOf, type Scalar, type Type } from '../wgsl/sema/types.ts';

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** An array is cut after `MAX_SHOWN` elements. */
export function dataIn(view: DataView, offset: number, type: Type): Data {
  if (type.kind === 'scalar' || type.kind === 'atomic') return scalarIn(view, offset, type.scalar);
  if (type.kind === 'struct')
    return Object.fromEntries(type.members.map((one) => [one.name, dataIn(view, offset + one.offset, one.type)]));
  const length = Math.min(lengthOf(type) ?? 0, MAX_SHOWN);
  return Array.from({ length }, (_, i) => dataIn(view, offset + i * strideOf(type), elementOf(type)));
}

/** The type of the scalar that starts at `offset`; null in padding. */
export function scalarTypeAt(type: Type, offset: number): Type | null {
  if (type.kind === 'scalar' || type.kind === 'atomic') return offset === 0 ? type : null;
  if (type.kind === 'struct') {
    const member = type.members.findLast((one) => one.offset <= offset)!;
    return scalarTypeAt(member.type, offset - member.offset);
  }
  return offset < sizeOf(type) ? scalarTypeAt(elementOf(type), offset % strideOf(type)) : null;
}

export function flatScalars(data: Data): (number | boolean)[] {
  return typeof data === 'object' ? Object.values(data).flatMap(flatScalars) : [data];
}

export function scalarCount(data: Data | null): number {
  if (typeof data !== 'object') return 1;
  return data === null ? 0 : Object.values(data).reduce((sum: number, part) => sum + scalarCount(part), 0);
}

/** Data of the same form, with each scalar changed in turn. */
export function mapScalars<To>(data: Data, change: (scalar: number | boolean) => To): Data<To> {
  if (typeof data !== 'object') return change(data);
  if (Array.isArray(data)) return data.map((part) => mapScalars(part, change));
  return Object.fromEntries(Object.entries(data).map(([name, part]) => [name, mapScalars(part, change)]));
}

/** A float has the fewest digits that give it back. */
export function numberText(value: number, scalar?: Scalar): string {
  if (Object.is(value, -0)) return '-0';
  if ((scalar !== 'f32' && scalar !== 'f16') || !Number.isFinite(value)) return String(value);
  const round = scalar === 'f16' ? f16round : Math.fround;
  const rounded = (digits: number): number => Number(value.toPrecision(digits));
  let digits = Number.isInteger(value) && Math.abs(value) < 1e9 ? 9 : 1;
  while (digits < 9 && round(rounded(digits)) !== value) digits++;
  const near = rounded(digits);
  return Math.abs(near) >= 1e9 ? near.toExponential() : String(near);
}

/** Such as `(1, 2)`, `[0.5, 3]` or `{cell: 15, early: false}`. Past about `room` characters, the rest is `…`. */
export function dataText(data: Data, type: Type | null, room = Infinity): string {
  if (typeof data === 'boolean') return String(data);
  if (typeof data === 'number') return numberText(data, type && 'scalar' in type ? type.scalar : undefined);
  const listed = Array.isArray(data);
  const parts: string[] = [];
  for (const [name, part] of Object.entries(data)) {
    if (room <= 0) break;
    const member = type?.kind === 'struct' ? type.members.find((one) => one.name === name)?.type : undefined;
    const text = dataText(part, (listed ? type && elementOf(type) : member) ?? null, room);
    parts.push(listed ? text : `${name}: ${text}`);
    room -= parts.at(-1)!.length + 2;
  }
  if (parts.length < ((type && lengthOf(type)) ?? Object.keys(data).length)) parts.push('…');
  const [open, close] = !listed ? '{}' : type?.kind === 'vector' ? '()' : '[]';
  return `${open}${parts.join(', ')}${close}`;
}
