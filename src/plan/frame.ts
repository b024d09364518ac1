// One variant as it runs, alone or called by a step: its names, and the buffers that they stand for just now.
import type { Layout } from '../base/layout.ts';
import { fail } from '../base/outcome.ts';
import type { Variant } from '../contract/kernel.ts';
import type { WrittenName } from '../contract/steps.ts';
import { STRUCT_DTYPE } from '../contract/webgpu/elements.ts';
import type { Formula } from '../runtime/formula.ts';
import type { Dtype } from '../tensor/dtype.ts';
import { denseLayout } from '../tensor/layout.ts';
import { formatShape } from '../tensor/shape.ts';
import { TEXTURE_FORMATS } from '../tensor/texture.ts';
import { describeExtents, Extents, extentsOf, ownFormulas } from './extents.ts';
import type { Formulas } from './formulas.ts';
import { clampOf } from './layouts.ts';
import type { Config } from './plan.ts';
import { evaluateShape } from './shapes.ts';
import { scratchStruct, variantStruct } from './structs.ts';
import { Variables } from './variables.ts';
import {
  checkTexture,
  describeIn,
  elementText,
  sameElement,
  scopeWith,
  type Tensor,
  type Workload,
} from './workload.ts';

/** A buffer of the Plan, and how the elements lie in it. */
export interface BufferView {
  buffer: number;
  layout: Layout;
}

export interface SizedTensor extends Tensor {
  /** The formulas for its shape. */
  extents: Formula[];
}

/** One storage variable. An in-place output shares its input's, which then has both. */
export interface Slot extends BufferView {
  input: SizedTensor | null;
  /** An output, or a scratch buffer. */
  written: SizedTensor | null;
  role: 'input' | 'output' | 'scratch';
}

export interface Frame {
  /** With the layouts that the variant gets. */
  workload: Workload;
  variant: Variant;
  config: Config;
  /** Inputs, the outputs that are not in place of one, then scratch. */
  slots: Slot[];
  formulas: Formulas;
}

export const tensorsOf = ({ input, written }: Slot): SizedTensor[] => [input, written].filter((one) => one !== null);

/** Its slots have no buffers yet. A callee is `given` the formulas for its dims and params. */
export function frameOf(
  workload: Workload,
  variant: Variant,
  config: Config,
  variables = new Variables(),
  given?: Formulas,
): Frame {
  const { kernel } = workload;
  const hosts = kernel.outputs.map(({ start }) => (start.kind === 'input' ? start.input : null));
  const scope = scopeWith(workload, config);
  const symbols = new Extents(scope, variables);
  symbols.describeOperands(
    workload,
    variant,
    given ?? ownFormulas(workload, variables),
    given ? ` in \`${kernel.name}\`` : '',
  );
  const setting = { kernel, key: workload.key, values: new Map([...workload.values, ...Object.entries(config)]) };
  const sized = (tensor: Tensor): SizedTensor => ({
    ...tensor,
    ...(tensor.struct && { struct: variantStruct(tensor.struct, setting, variant) }),
    extents: extentsOf(tensor, symbols),
  });
  const inputs = workload.inputs.map(sized);
  const outputs = workload.outputs.map(sized);
  const scratch = variant.scratch.map(({ name, span, ...written }): SizedTensor => {
    const { element, texture } = written;
    const stated = texture ? TEXTURE_FORMATS[texture].channel.dtype : (written.dtype as Dtype | null);
    const dtype = element ? STRUCT_DTYPE : (stated ?? inputs[0]!.dtype);
    const inherited = stated === null ? inputs[0]?.struct : undefined;
    const struct = element ? scratchStruct(element, setting, variant) : inherited;
    const shape = evaluateShape(written.shape, scope);
    const layout = denseLayout(shape, clampOf(written.clamp, dtype, scope));
    describeIn(scope, name, layout);
    const tensor = { name, span, dtype, shape, layout, ...(struct && { struct }), ...(texture && { texture }) };
    checkTexture(tensor);
    symbols.fixClamp(name, written.clamp);
    return { ...tensor, extents: symbols.describe(tensor, symbols.shapeOf(written.shape)) };
  });
  const slot = (role: Slot['role'], input: Slot['input'], written: Slot['written']): Slot => {
    return { role, input, written, buffer: -1, layout: (input ?? written)!.layout };
  };
  const slots = [
    ...inputs.map((input) => {
      const output = outputs[hosts.indexOf(input.name)];
      return slot(output ? 'output' : 'input', input, output ?? null);
    }),
    ...outputs.filter((_, i) => hosts[i] === null).map((output) => slot('output', null, output)),
    ...scratch.map((tensor) => slot('scratch', null, tensor)),
  ];
  return { workload, variant, config, slots, formulas: symbols.formulas };
}

/** A slot under one of its names. The shape and the clamp go with the name, and the strides with the buffer. */
export interface View extends SizedTensor {
  slot: Slot;
}

function viewsOf({ slots }: Frame): Map<string, View> {
  const views = slots.flatMap((slot) =>
    tensorsOf(slot).map((tensor): [string, View] => {
      const alike = String(tensor.shape) === String(slot.layout.shape);
      const layout = alike
        ? { ...slot.layout, clamp: tensor.layout.clamp }
        : denseLayout(tensor.shape, tensor.layout.clamp);
      return [tensor.name, { ...tensor, layout, slot }];
    }),
  );
  return new Map(views);
}

export interface Iteration {
  value: number;
  /** The loop's counter, or the value itself where the loop is written out. */
  formula: Formula;
}

/** What one step sees. `iteration` is null outside any `repeat`. */
export interface StepScope extends Frame {
  views: Map<string, View>;
  scope: Map<string, number>;
  iteration: Iteration | null;
}

export function stepScopeOf(frame: Frame, iteration: Iteration | null): StepScope {
  const views = viewsOf(frame);
  const scope = scopeWith(frame.workload, frame.config);
  const formulas = new Map(frame.formulas);
  for (const [name, view] of views) {
    describeIn(scope, name, view.layout);
    describeExtents(formulas, view, view.extents);
  }
  if (iteration) scope.set('iteration', iteration.value);
  if (typeof iteration?.formula === 'string') formulas.set('iteration', iteration.formula);
  return { ...frame, views, scope, formulas, iteration };
}

/** The slots of two buffers that are to trade names. Fails on a pair that could not. */
export function swappable(
  frame: Frame,
  [first, second]: [WrittenName, WrittenName],
  variables: Variables,
): [Slot, Slot] {
  const views = viewsOf(frame);
  const [a, b] = [views.get(first.name)!, views.get(second.name)!];
  if (a.slot === b.slot)
    fail(
      'binding',
      `\`${a.name}\` and \`${b.name}\` are one buffer, in place. Swap it with a scratch buffer.`,
      first.span,
    );
  if (!sameElement(a, b) || String(a.shape) !== String(b.shape)) {
    const told = (view: View): string => `\`${view.name}\` (${elementText(view)}, ${formatShape(view.shape)})`;
    fail('binding', `${told(a)} and ${told(b)} cannot trade names: they need one dtype and shape.`, first.span);
  }
  variables.requireEqual(a.extents, b.extents, `\`${a.name}\` and \`${b.name}\` to have one shape`);
  return [a.slot, b.slot];
}

export function swapSlots([one, other]: [Slot, Slot]): void {
  [one.buffer, other.buffer] = [other.buffer, one.buffer];
  [one.layout, other.layout] = [other.layout, one.layout];
}
