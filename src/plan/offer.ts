import { bareName, evaluate, type Expr } from '../contract/expr.ts';
import type { EntryStep, Variant } from '../contract/kernel.ts';
import { DTYPES } from '../tensor/dtype.ts';
import type { Scalar } from '../wgsl/meaning/types.ts';
import type { Offer, OfferedValue } from '../wgsl/offer.ts';
import type { Config, PlanTensor } from './plan.ts';
import { snapped } from './shapes.ts';
import { scopeWith, type Workload } from './workload.ts';

const abstract = (values: number[]): Scalar => (values.every(Number.isSafeInteger) ? 'int' : 'float');

/** What one step's WGSL may name. Its buffers are `tensors`, in order. */
export function offerFor(
  step: EntryStep,
  variant: Variant,
  config: Config,
  workload: Workload,
  tensors: PlanTensor[],
): Offer {
  const { kernel } = workload;
  const scalars = new Map<string, Scalar>([
    ...kernel.inputs.filter((input) => input.optional).map(({ name }) => [`has_${name}`, 'bool'] as const),
    ...kernel.params.map(({ name, kind }) => [name, kind === 'usize' ? 'u32' : kind] as const),
    // One fraction in the list makes them all floats, so that the code means the same in each configuration.
    ...variant.tune.map(({ name, values }) => [name, abstract([...values, config[name]!])] as const),
  ]);
  const values = new Map<string, OfferedValue>();
  for (const [name, value] of [...workload.values, ...Object.entries(config)]) {
    values.set(name, { value, scalar: scalars.get(name) ?? 'int' });
  }
  const buffers = tensors.map(({ input, output, dtype }) => ({
    names: [input, output].filter((name) => name !== null),
    element: DTYPES[dtype].wgsl,
    writable: output !== null,
  }));

  const scope = scopeWith(workload, config);
  const target = (written: Expr | Expr[]): { buffer: number } | { value: OfferedValue } => {
    const name = (Array.isArray(written) ? undefined : bareName(written)) ?? '';
    const buffer = buffers.findIndex(({ names }) => names.includes(name));
    if (buffer >= 0) return { buffer };
    const list = [written].flat().map((expr) => snapped(evaluate(expr, scope)));
    // `bind` often just renames, and a float that happens to be whole must not start dividing as an integer.
    const kept = scalars.get(name);
    return {
      value: { value: list, scalar: kept === 'f32' || kept === 'float' || kept === 'bool' ? kept : abstract(list) },
    };
  };
  const bound = new Map([...step.bind].map(([name, { value, span }]) => [name, { ...target(value), span }]));
  const layouts = new Map([...workload.inputs, ...workload.outputs].map(({ name, layout }) => [name, layout]));
  return { buffers, values, tuned: Object.keys(config), bound, layouts, element: buffers[0]!.element };
}
