// Buffer views, which take the bytes of a `buffer` as some other type.
import { alignOf, openMemberOf, pointee, sizeOf, strideOf, type Type } from '../../wgsl/sema/types.ts';
import type { Call } from '../../wgsl/syntax/ast.ts';
import type { Frame } from './frame.ts';
import { scalarsOf, type Place, type Scalars, type Value } from './values.ts';

const fixedBytesOf = (type: Type): number | null => (type.kind === 'array' && type.buffer?.bytes) || null;

/** An argument as its function sees it: a parameter of a fixed size makes a buffer no larger than that. */
export function narrowedTo(value: Value, param: Type): Value {
  return fixedBytesOf(pointee(param)) ? { ...value, type: pointee(param) } : value;
}

/** An expression for the length of an array that takes up the rest of a view. */
export function viewLengthOf({ type, address, offset, end }: Place): string | undefined {
  return end && `((${end.js} - ${address!.js} - ${offset}) / ${strideOf(type)} | 0)`;
}

/** `bufferView`, `bufferArrayView` or `bufferLength`. A view that does not fit its buffer is out of bounds as a whole. */
export function callView(frame: Frame, node: Call, [first, ...rest]: Value[], type: Type): Value {
  const { code, unit } = frame;
  const { region, type: whole } = first as Place;
  const length = fixedBytesOf(whole) ?? `4 * length${region.variable.binding}`;
  if (type.kind !== 'pointer') return scalarsOf(type, [code.compute(`${length}`)]);
  const [offset, size] = rest.map((arg) => (arg as Scalars).parts[0]!);
  const last = openMemberOf(type.to) ?? { type: type.to, offset: 0 };
  const isOpen = last.type.kind === 'array' && last.type.count === null;
  const least = isOpen ? last.offset + strideOf(last.type) : sizeOf(type.to);
  const start = code.compute(`(${offset!.js} & ${-alignOf(type.to)}) >>> 0`, [offset!]);
  const end = code.compute(size ? `${start.js} + (${size.js} >>> 0)` : `${length}`, size ? [start, size] : []);
  const needed = `max(${start.js} + ${least}, ${size ? end.js : 0})`;
  const room = `min(${end.js}, ${length})`;
  const site = unit.tables.indexings.push({ site: frame.siteOf(node), axis: null, type: null }) - 1;
  const stray = `M.stray(${site}, ${needed} - 1, ${room}, null)`;
  const address = code.compute(`${needed} <= ${room} ? ${start.js} : ${stray}`, [start, end]);
  return { kind: 'place', type: type.to, region, address, offset: 0, ...(isOpen && { end }) };
}
