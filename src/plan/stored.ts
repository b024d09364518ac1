// A Plan's buffer of structs is plain words to all that moves or simulates it. Data and verdicts see its members.
import type { Layout } from '../base/layout.ts';
import type { Formula } from '../runtime/formula.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { denseLayout, inParts } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { grainOf, memberLayout, memberShape, type Struct } from '../tensor/struct.ts';
import { apply, productOf } from './formulas.ts';
import type { SizedTensor } from './frame.ts';
import type { PlanTensor } from './plan.ts';

/** Where the words lie of structs that are laid out so. */
export function wordLayout(struct: Struct, layout: Layout): Layout {
  const { bytes } = DTYPES[grainOf(struct)];
  if (!struct.lead) return inParts(layout, struct.bytes / bytes);
  return denseLayout([(struct.lead + elementCount(layout.shape) * struct.bytes) / bytes]);
}

/** A tensor as its buffer counts it. */
export function storedAs(like: SizedTensor): Pick<PlanTensor, 'dtype' | 'shape' | 'layout' | 'structs' | 'texture'> & {
  extents: Formula[];
} {
  const { dtype, shape, layout, extents, struct, texture } = like;
  if (!struct) return { dtype, shape, layout, extents, ...(texture && { texture }) };
  const grain = grainOf(struct);
  const { bytes } = DTYPES[grain];
  const words = wordLayout(struct, layout);
  const count = apply('+', (struct.lead ?? 0) / bytes, productOf([...extents, struct.bytes / bytes]));
  return { dtype: grain, shape: words.shape, layout: words, extents: [count], structs: { struct, shape, layout } };
}

/** Each member as a view of the buffer, under a name such as `ps.pos`. Without structs, the tensor itself. */
export function memberViewsOf(tensor: PlanTensor): PlanTensor[] {
  const { structs, ...common } = tensor;
  if (!structs) return [tensor];
  const { struct, shape, layout } = structs;
  return struct.members.map((member) => ({
    ...common,
    name: `${tensor.name}.${member.path}`,
    input: tensor.input && `${tensor.input}.${member.path}`,
    output: tensor.output && `${tensor.output}.${member.path}`,
    dtype: member.dtype,
    structAxes: member.leads ? 0 : shape.length,
    shape: memberShape(member, shape),
    layout: memberLayout(struct, member, layout),
  }));
}
