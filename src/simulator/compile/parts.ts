// Members, swizzles and elements, of values and of places alike.
import { elementOf, leavesOf, lengthOf, scalarType, sizeOf, strideOf, type Type } from '../../wgsl/sema/types.ts';
import type { Index, Member } from '../../wgsl/syntax/ast.ts';
import type { Frame } from './frame.ts';
import { load, store, temporary } from './memory.ts';
import { operandArrayOf, scalarsOf, type Operand, type Place, type Value } from './values.ts';
import { viewLengthOf } from './views.ts';

const countOf = (type: Type): number => leavesOf(type).length;

function components(whole: Value, lanes: number[]): Value {
  const { scalar } = whole.type as Type & { kind: 'vector' };
  const type: Type = lanes.length > 1 ? { kind: 'vector', scalar, size: lanes.length } : scalarType(scalar);
  if (whole.kind === 'scalars') {
    const parts = lanes.map((lane) => whole.parts[lane]!);
    return scalarsOf(type, parts);
  }
  const vector = whole.vector ?? whole.type;
  const picked = lanes.map((lane) => whole.lanes?.[lane] ?? lane);
  if (lanes.length > 1) return { ...whole, type, vector, lanes: picked };
  return { ...whole, type, vector, lanes: undefined, offset: whole.offset + picked[0]! * sizeOf(type) };
}

export function memberOf(frame: Frame, whole: Value, node: Member): Value {
  const { type } = whole;
  if (type.kind === 'vector') {
    const lanes = [...node.member].map((letter) => 'xyzwrgba'.indexOf(letter) % 4);
    return lanes.every((lane) => lane >= 0 && lane < type.size)
      ? components(whole, lanes)
      : frame.source.unsupported(node);
  }
  const members = type.kind === 'struct' ? type.members : [];
  const at = members.findIndex(({ name }) => name === node.member);
  const member = members[at] ?? frame.source.unsupported(node);
  if (whole.kind === 'place') return { ...whole, type: member.type, offset: whole.offset + member.offset };
  const first = members.slice(0, at).reduce((sum, before) => sum + countOf(before.type), 0);
  return scalarsOf(member.type, whole.parts.slice(first, first + countOf(member.type)));
}

/** An array in storage that holds an operand ends with that operand, whatever its type says. */
export function holdsOperand(whole: Value): boolean {
  if (whole.kind !== 'place') return false;
  const { space, type } = whole.region.variable;
  return space === 'storage' && operandArrayOf(type)?.type === whole.type;
}

/** Undefined where the index has to be tested as the thread runs. */
export function constantElementOf(frame: Frame, whole: Value, index: number): Value | undefined {
  const { type } = whole;
  if (holdsOperand(whole) || frame.shapeStray || index < 0 || index >= (lengthOf(type) ?? 0)) return undefined;
  if (type.kind === 'vector') return components(whole, [index]);
  const element = elementOf(type);
  if (whole.kind === 'place') return { ...whole, type: element, offset: whole.offset + index * strideOf(type) };
  const count = countOf(element);
  return scalarsOf(element, whole.parts.slice(index * count, (index + 1) * count));
}

/** Only memory can be indexed by a number that is not known, so anything else is copied there. */
export function indexable(frame: Frame, whole: Value, node: Index): Place {
  if (whole.kind === 'place' && !whole.lanes) return whole;
  const copy = temporary(frame, whole.type, node.object);
  store(frame, copy, whole.kind === 'place' ? load(frame, whole, node.object) : whole, node.object);
  return copy;
}

export function elementAt(frame: Frame, whole: Place, index: Operand, node: Index): Place {
  const { code, unit, shapeStray } = frame;
  const { type, region, address, offset } = whole;
  const length = holdsOperand(whole)
    ? `extent${region.variable.binding}`
    : (lengthOf(type) ?? viewLengthOf(whole) ?? frame.source.unsupported(node));
  const site = unit.tables.indexings.push({ site: frame.siteOf(node), axis: null, type }) - 1;
  const step = `${address ? `${address.js} + ` : ''}${index.js} * ${strideOf(type)}`;
  const stray = `M.stray(${site}, ${index.js}, ${length}, ${step} + ${offset})`;
  // The first index that is out of bounds is the one to tell of.
  const earlier = [shapeStray, address].map((one) => (one ? `${one.js} < 0 ? ${one.js} : ` : '')).join('');
  const js = `${earlier}${index.js} >>> 0 < ${length} ? (${step}) | 0 : ${stray}`;
  const vector = type.kind === 'vector' ? type : undefined;
  return { ...whole, type: elementOf(type), vector, address: code.compute(js, address ? [address, index] : [index]) };
}
