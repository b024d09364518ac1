// The buffer from which an indirect launch takes its counts of workgroups.
import { fail } from '../base/outcome.ts';
import type { WrittenName } from '../contract/steps.ts';
import { denseLayout, isDense } from '../tensor/layout.ts';
import { elementCount, formatShape } from '../tensor/shape.ts';
import type { Shader } from '../wgsl/lower.ts';
import type { Builder, Site } from './builder.ts';
import { apply, productOf } from './formulas.ts';
import type { StepScope } from './frame.ts';
import { elementText } from './workload.ts';

/** WebGPU needs the counts side by side, in a buffer that the same dispatch does not write. Otherwise a copy stands in. */
export function countsBuffer(
  builder: Builder,
  { name, span }: WrittenName,
  shader: Shader,
  { views, slots }: StepScope,
  site: Site,
): number {
  const view = views.get(name)!;
  const { slot, shape, layout, extents } = view;
  if (view.texture || elementText(view) !== 'U32' || elementCount(shape) < 3) {
    const is = view.texture ? 'a texture' : `${elementText(view)} [${formatShape(shape)}]`;
    fail('binding', `\`indirect\` needs a U32 buffer of at least 3 elements, and \`${name}\` is ${is}.`, span);
  }
  builder.variables.require(apply('>=', productOf(extents), 3), `\`${name}\` to have at least 3 elements`);
  const isWritten = shader.bindings.some(
    (one) => one.kind === 'storage' && one.writable && slots[one.buffer]!.buffer === slot.buffer,
  );
  if (isDense(layout) && !isWritten) return slot.buffer;
  const three = denseLayout([3]);
  const { buffer } = builder.allocate({ name, span, dtype: 'U32', shape: [3], layout: three, extents: [3] });
  builder.copy({ buffer: slot.buffer, layout: isDense(layout) ? three : layout }, buffer, site);
  return buffer;
}
