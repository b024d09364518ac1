// What a dispatch can touch, and the places in its code that do.
import { withoutVia } from '../base/diagnostic.ts';
import { DEFAULT_CLAMP } from '../base/layout.ts';
import type { PlanTensor } from '../plan/plan.ts';
import type { Launch } from '../simulator/listener.ts';
import type { Variable } from '../simulator/sites.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { grainOf } from '../verify/sanitizers/races.ts';
import { elementOf, lengthOf, sizeOf, strideOf, type Type } from '../wgsl/sema/types.ts';
import type { TracedArray, TracedSite } from './trace.ts';

function roleOf({ name, input, output, copyOf }: PlanTensor, boundAs: string[]): string {
  if (copyOf !== null) return `dense copy of \`${input ?? name}\``;
  const role =
    output !== null ? (input !== null ? 'output, in place' : 'output') : input !== null ? 'input' : 'scratch';
  const holds = output ?? input ?? name;
  return boundAs.includes(holds) ? role : `${role} \`${holds}\``;
}

function axesOf(type: Type, grain: number): { length: number; stride: number }[] {
  if (type.kind === 'struct' && type.members.length === 1) return axesOf(type.members[0]!.type, grain);
  const length = lengthOf(type);
  if (length !== null) return [{ length, stride: strideOf(type) / grain }, ...axesOf(elementOf(type), grain)];
  return sizeOf(type) > grain ? [{ length: sizeOf(type) / grain, stride: 1 }] : [];
}

export function workgroupArray({ name, type }: Variable): TracedArray {
  const grain = grainOf(type);
  const axes = axesOf(type, grain);
  const shape = axes.map(({ length }) => length);
  const layout = { shape, strides: axes.map(({ stride }) => stride), offset: 0, clamp: DEFAULT_CLAMP };
  return { name, space: 'workgroup', role: 'workgroup', layout, elementBytes: grain, head: 0 };
}

export interface TracedArrays {
  arrays: TracedArray[];
  sites: TracedSite[];
  /** -1 for a variable that is not drawn. */
  indexOf(variable: Variable): number;
}

/** Two variables on one buffer are one array. */
export function arraysOf({ plan, dispatch, sites: program }: Launch): TracedArrays {
  const { bound, shader } = plan.dispatches[dispatch]!;
  const { bindings } = plan.shaders[shader]!;
  const buffers = [...new Set(bound.map(({ buffer }) => buffer))]
    .filter((buffer) => plan.buffers[buffer]!.tensor)
    .sort((a, b) => a - b);
  const arrays = buffers.map((buffer): TracedArray => {
    const { tensor, head } = plan.buffers[buffer]!;
    const names = bindings.filter((_, i) => bound[i]!.buffer === buffer).map(({ name }) => name);
    const role = roleOf(tensor!, names);
    const elementBytes = DTYPES[tensor!.dtype].bytes;
    return {
      name: names.join(' = '),
      space: 'storage',
      role,
      layout: tensor!.layout,
      elementBytes,
      head: head.length,
      ...(tensor!.texture && { isTexture: true }),
    };
  });
  const shared = program.variables.filter(({ space }) => space === 'workgroup');
  function indexOf({ space, binding, start }: Variable): number {
    if (space === 'storage') return buffers.indexOf(bound[binding]!.buffer);
    return space === 'workgroup' ? buffers.length + shared.findIndex((one) => one.start === start) : -1;
  }
  const sites: TracedSite[] = [];
  for (const { id, span, text, variable, mode, atomic, size } of program.accesses) {
    const array = indexOf(variable);
    if (array >= 0) sites[id] = { span: withoutVia(span), text, array, mode, atomic, size };
  }
  return { arrays: [...arrays, ...shared.map(workgroupArray)], sites, indexOf };
}
