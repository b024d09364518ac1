import { bareName, evaluate, type Expr } from '../contract/expr.ts';
import type { EntryStep } from '../contract/steps.ts';
import { DTYPES } from '../tensor/dtype.ts';
import type { Environment, ProvidedValue } from '../wgsl/environment.ts';
import type { Scalar } from '../wgsl/sema/types.ts';
import { tensorsOf, type StepScope } from './frame.ts';
import { snapped } from './shapes.ts';

const abstract = (values: number[]): Scalar => (values.every(Number.isSafeInteger) ? 'int' : 'float');

/** What one step's WGSL may name. Its buffers are the slots, in order. */
export function environmentFor(step: EntryStep, stepScope: StepScope): Environment {
  const { workload, variant, config, slots, views, scope, iteration } = stepScope;
  const { kernel } = workload;
  const scalars = new Map<string, Scalar>([
    ...kernel.inputs.filter((input) => input.optional).map(({ name }) => [`has_${name}`, 'bool'] as const),
    ...kernel.params.map(({ name, kind }) => [name, kind === 'usize' ? 'u32' : kind] as const),
    // One fraction in the list makes them all floats, so that the code means the same in each configuration.
    ...variant.tune.map(({ name, values }) => [name, abstract([...values, config[name]!])] as const),
  ]);
  const values = new Map<string, ProvidedValue>();
  for (const [name, value] of [...workload.values, ...Object.entries(config)]) {
    values.set(name, { value, scalar: scalars.get(name) ?? 'int' });
  }
  if (iteration !== null) values.set('iteration', { value: iteration, scalar: 'u32', runtime: true });
  const buffers = slots.map((slot) => ({
    names: tensorsOf(slot).map(({ name }) => name),
    element: DTYPES[tensorsOf(slot)[0]!.dtype].wgsl,
    writable: slot.written !== null,
  }));

  const layouts = new Map([...views].map(([name, { layout }]) => [name, layout]));
  const target = (as: string, written: Expr | Expr[]): { buffer: number } | { value: ProvidedValue } => {
    const name = (Array.isArray(written) ? undefined : bareName(written)) ?? '';
    const view = views.get(name);
    if (view) {
      layouts.set(as, view.layout);
      return { buffer: slots.indexOf(view.slot) };
    }
    layouts.delete(as);
    const list = [written].flat().map((expr) => snapped(evaluate(expr, scope)));
    // `bind` often just renames, and a float that happens to be whole must not start dividing as an integer.
    const kept = scalars.get(name);
    return {
      value: { value: list, scalar: kept === 'f32' || kept === 'float' || kept === 'bool' ? kept : abstract(list) },
    };
  };
  const bound = new Map([...step.bind].map(([name, { value, span }]) => [name, { ...target(name, value), span }]));
  return { buffers, values, tuned: Object.keys(config), bound, layouts, element: buffers[0]!.element };
}
