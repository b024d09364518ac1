// What a dispatch can touch, and the places in its code that do.
import { withoutVia } from '../base/diagnostic.ts';
import { DEFAULT_CLAMP } from '../base/layout.ts';
import { accessOf, type Place, type Recording } from '../gpu/recording.ts';
import type { PlanTensor } from '../plan/plan.ts';
import { DTYPES } from '../tensor/dtype.ts';
import type { Trace, TracedArray, TracedSite } from './trace.ts';

function roleOf({ name, input, output, copyOf }: PlanTensor, boundAs: string[]): string {
  if (copyOf !== null) return `dense copy of \`${input ?? name}\``;
  const role =
    output !== null ? (input !== null ? 'output, in place' : 'output') : input !== null ? 'input' : 'scratch';
  const holds = output ?? input ?? name;
  return boundAs.includes(holds) ? role : `${role} \`${holds}\``;
}

function workgroupArray({ memory, path }: Place): TracedArray {
  const { axes, grain } = memory!;
  const [shape, strides] = [axes.map(({ length }) => length), axes.map(({ stride }) => stride)];
  const layout = { shape, strides, offset: 0, clamp: DEFAULT_CLAMP };
  return { name: path.split(/[.[]/)[0]!, space: 'workgroup', role: 'workgroup', layout, elementBytes: grain, head: 0 };
}

/** Two variables on one buffer are one array. */
export function arraysOf({ plan, dispatch, instrumented }: Recording): Pick<Trace, 'arrays' | 'sites'> {
  const { bound, shader } = plan.dispatches[dispatch]!;
  const { bindings } = plan.shaders[shader]!;
  const buffers = [...new Set(bound.map(({ buffer }) => buffer))]
    .filter((buffer) => plan.buffers[buffer]!.tensor)
    .sort((a, b) => a - b);
  const arrays = buffers.map((buffer): TracedArray => {
    const { tensor, head } = plan.buffers[buffer]!;
    const names = bindings.filter((_, i) => bound[i]!.buffer === buffer).map(({ name }) => name);
    const [role, elementBytes] = [roleOf(tensor!, names), DTYPES[tensor!.dtype].bytes];
    return { name: names.join(' = '), space: 'storage', role, layout: tensor!.layout, elementBytes, head: head.length };
  });
  const variables = new Map<number, number>();
  const arrayAt = (place: Place): number => {
    const { space, id } = place.memory!;
    if (space === 'storage') return buffers.indexOf(bound[id]!.buffer);
    if (!variables.has(id)) variables.set(id, arrays.push(workgroupArray(place)) - 1);
    return variables.get(id)!;
  };
  const sites: TracedSite[] = [];
  instrumented.probes.forEach((probe, id) => {
    const access = accessOf(probe);
    if (!access?.place.memory) return;
    const { site, mode, atomic, place } = access;
    const { fresh = [], kept = [] } = instrumented.stores[id] ?? {};
    const size = place.part?.size ?? place.size;
    sites[id] = { ...site, span: withoutVia(site.span), array: arrayAt(place), mode, atomic, size, fresh, kept };
  });
  return { arrays, sites };
}
