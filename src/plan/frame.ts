// One variant as it runs, alone or called by a step: its names, and the buffers that they stand for just now.
import type { Layout } from '../base/layout.ts';
import { fail } from '../base/outcome.ts';
import type { Variant } from '../contract/kernel.ts';
import type { WrittenName } from '../contract/steps.ts';
import type { Dtype } from '../tensor/dtype.ts';
import { denseLayout } from '../tensor/layout.ts';
import { formatShape } from '../tensor/shape.ts';
import { clampOf } from './layouts.ts';
import type { Config } from './plan.ts';
import { evaluateShape } from './shapes.ts';
import { describeIn, scopeWith, type Tensor, type Workload } from './workload.ts';

/** A buffer of the Plan, and how the elements lie in it. */
export interface BufferView {
  buffer: number;
  layout: Layout;
}

/** One storage variable. An in-place output shares its input's, which then has both. */
export interface Slot extends BufferView {
  input: Tensor | null;
  /** An output, or a scratch buffer. */
  written: Tensor | null;
  role: 'input' | 'output' | 'scratch';
}

export interface Frame {
  /** With the layouts that the variant gets. */
  workload: Workload;
  variant: Variant;
  config: Config;
  /** Inputs, the outputs that are not in place of one, then scratch. */
  slots: Slot[];
}

export const tensorsOf = ({ input, written }: Slot): Tensor[] => [input, written].filter((one) => one !== null);

/** Its slots have no buffers yet. */
export function frameOf(workload: Workload, variant: Variant, config: Config): Frame {
  const { kernel, inputs, outputs } = workload;
  const hosts = kernel.outputs.map(({ start }) => (start.kind === 'input' ? start.input : null));
  const scope = scopeWith(workload, config);
  const scratch = variant.scratch.map(({ name, span, ...written }): Tensor => {
    const dtype = (written.dtype as Dtype | null) ?? inputs[0]!.dtype;
    const shape = evaluateShape(written.shape, scope);
    const layout = denseLayout(shape, clampOf(written.clamp, dtype, scope));
    describeIn(scope, name, layout);
    return { name, span, dtype, shape, layout };
  });
  const slot = (role: Slot['role'], input: Tensor | null, written: Tensor | null): Slot => {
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
  return { workload, variant, config, slots };
}

/** A slot under one of its names. The shape and the clamp go with the name, and the strides with the buffer. */
export interface View extends Tensor {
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

/** What one step sees. `iteration` is null outside any `repeat`. */
export interface StepScope extends Frame {
  views: Map<string, View>;
  scope: Map<string, number>;
  iteration: number | null;
}

export function stepScopeOf(frame: Frame, iteration: number | null): StepScope {
  const views = viewsOf(frame);
  const scope = scopeWith(frame.workload, frame.config);
  for (const [name, { layout }] of views) describeIn(scope, name, layout);
  if (iteration !== null) scope.set('iteration', iteration);
  return { ...frame, views, scope, iteration };
}

/** Gives a function that makes two buffers trade names. Fails on a pair that could not. */
export function swapper(frame: Frame, [first, second]: [WrittenName, WrittenName]): () => void {
  const views = viewsOf(frame);
  const [a, b] = [views.get(first.name)!, views.get(second.name)!];
  if (a.slot === b.slot)
    fail(
      'binding',
      `\`${a.name}\` and \`${b.name}\` are one buffer, in place. Swap it with a scratch buffer.`,
      first.span,
    );
  if (a.dtype !== b.dtype || String(a.shape) !== String(b.shape)) {
    const told = ({ name, dtype, shape }: View): string => `\`${name}\` (${dtype}, ${formatShape(shape)})`;
    fail('binding', `${told(a)} and ${told(b)} cannot trade names: they need one dtype and shape.`, first.span);
  }
  const [one, other] = [a.slot, b.slot];
  return () => {
    [one.buffer, other.buffer] = [other.buffer, one.buffer];
    [one.layout, other.layout] = [other.layout, one.layout];
  };
}
