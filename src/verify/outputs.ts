// Where a Plan leaves its outputs, and which of their elements are integers in a float's place.
import type { Layout } from '../base/layout.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { usesOf, type Plan, type PlanTensor } from '../plan/plan.ts';
import { memberViewsOf } from '../plan/stored.ts';
import { decode, DTYPES } from '../tensor/dtype.ts';
import { addressesOf, gather } from '../tensor/strided.ts';
import { isPaddingMember } from '../tensor/struct.ts';
import type { Values } from '../tensor/values.ts';
import { sizeOf, strideOf, type Type } from '../wgsl/sema/types.ts';

/** An output's buffer, and how the Plan uses it. */
export type PlannedOutput = PlanTensor & ReturnType<typeof usesOf> & { name: string; index: number };

/** Each member of a struct is an output of its own. */
export function outputsOf(plan: Plan): PlannedOutput[] {
  return plan.buffers.flatMap(({ tensor }, index) =>
    tensor?.output
      ? memberViewsOf(tensor).map((one) => ({ ...one, ...usesOf(plan, index), name: one.output!, index }))
      : [],
  );
}

/** A member that is named as padding counts only where something is expected in it. */
export function isJudged({ name }: PlannedOutput, expected: ReadonlyMap<string, Values>): boolean {
  return !isPaddingMember(name) || (expected.get(name)?.some(Boolean) ?? false);
}

/** Where each element of an output lies, in the units in which its buffer is counted. */
export function bufferLayoutOf(plan: Plan, { dtype, layout, index }: PlannedOutput): Layout {
  const scale = DTYPES[dtype].bytes / DTYPES[plan.buffers[index]!.tensor!.dtype].bytes;
  return { ...layout, strides: layout.strides.map((stride) => scale * stride), offset: scale * layout.offset };
}

/** Dense and row-major. */
export function valuesOf({ dtype, layout, index }: PlannedOutput, after: Contents): Values {
  return decode(dtype, gather(dtype, layout, after[index]!));
}

/**
 * Tells whether a byte is in an integer member, and is null where none is. A struct's only member, if atomic, holds a
 * float's bits.
 */
function integerTestOf(type: Type, inStruct: boolean): ((offset: number) => boolean) | null {
  if (type.kind === 'array') {
    const test = integerTestOf(type.element, inStruct);
    const stride = strideOf(type);
    return test && ((offset) => test(offset % stride));
  }
  if (type.kind !== 'struct') return inStruct && 'scalar' in type && !type.scalar.startsWith('f') ? () => true : null;
  const members = type.members.flatMap(({ type: own, offset: start }) => {
    const wraps = type.members.length === 1 && (own.kind === 'atomic' || own.kind === 'array');
    const test = integerTestOf(own, inStruct || !wraps);
    return test ? { start, end: start + sizeOf(own), test } : [];
  });
  if (members.length === 0) return null;
  return (offset) => members.some(({ start, end, test }) => offset >= start && offset < end && test(offset - start));
}

/** Marks the elements of a float output that the WGSL declares as integer members of a struct. Null if there are none. */
export function integersIn(plan: Plan, { index, dtype, layout }: PlannedOutput): Uint8Array | null {
  const { shaders, dispatches, buffers } = plan;
  if (!DTYPES[dtype].float || buffers[index]!.tensor!.structs) return null;
  const holdsStruct = (type: Type): boolean =>
    type.kind === 'array' ? holdsStruct(type.element) : type.kind === 'struct';
  const type = dispatches
    .flatMap(({ shader, bound }) => shaders[shader]!.bindings.filter((_, i) => bound[i]!.buffer === index))
    .flatMap((binding) => (binding.kind === 'storage' && binding.writable ? binding.elements : []))
    .findLast(holdsStruct);
  const test = type && integerTestOf(type, false);
  if (!test) return null;
  const marks = Uint8Array.from(addressesOf(layout), (at) => Number(test(at * DTYPES[dtype].bytes)));
  return marks.includes(1) ? marks : null;
}

export function floatsOf(values: Values, integers: Uint8Array | null): Values {
  return integers ? values.filter((_, i) => !integers[i]) : values;
}
