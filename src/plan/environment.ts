import { bareName, evaluate, type Expr } from '../contract/expr.ts';
import type { EntryStep } from '../contract/steps.ts';
import { snapped, type Formula } from '../runtime/formula.ts';
import { DTYPES, isDtype } from '../tensor/dtype.ts';
import { grainOf, type Struct } from '../tensor/struct.ts';
import { texelShapeOf } from '../tensor/texture.ts';
import { layoutValueName, type Environment, type ProvidedBuffer, type ProvidedValue } from '../wgsl/environment.ts';
import type { Scalar } from '../wgsl/sema/types.ts';
import { apply, formulaOf, isDynamic } from './formulas.ts';
import { tensorsOf, type Slot, type StepScope, type View } from './frame.ts';
import { firstScalarOf } from './structs.ts';

/** A longer list is an array, whose elements a uniform would hold 16 bytes apart. */
const LONGEST_VECTOR = 4;

const abstract = (values: number[]): Scalar => (values.every(Number.isSafeInteger) ? 'int' : 'float');

/** One that depends on a dynamic value is dynamic too, and then needs a concrete type. */
function provided(value: number | number[], scalar: Scalar, formulas: Formula[]): ProvidedValue {
  if (formulas.every((formula) => typeof formula === 'number')) return { value, scalar };
  if (!formulas.some(isDynamic) || formulas.length > LONGEST_VECTOR) return { value, scalar, formulas };
  const integer = [value].flat().some((part) => part < 0) ? 'i32' : 'u32';
  return { value, scalar: scalar === 'int' ? integer : scalar === 'float' ? 'f32' : scalar, formulas, dynamic: true };
}

/** The fields of a view's layout that vary, where the WGSL calls it `name`. */
function layoutValuesOf(name: string, view: View, { scope, formulas }: StepScope): [string, ProvidedValue][] {
  const axes = view.shape.flatMap((_, axis) => [`dim[${axis}]`, `stride[${axis}]`]);
  return [...axes, 'offset'].flatMap((field): [string, ProvidedValue][] => {
    const key = `${view.name}.${field}`;
    const formula = formulas.get(key);
    return formula
      ? [[layoutValueName(name, field.replace(/\W/g, '')), provided(scope.get(key)!, 'i32', [formula])]]
      : [];
  });
}

function providedStruct({ name, bytes, lead }: Struct, { layout }: Slot): ProvidedBuffer['struct'] {
  return { name, bytes, isOpen: lead !== null, isSingle: layout.shape.length === 0 };
}

function providedBuffer(slot: Slot, { workload, variant }: StepScope): ProvidedBuffer {
  const names = tensorsOf(slot).map(({ name }) => name);
  const { name, dtype, struct, texture, shape } = tensorsOf(slot)[0]!;
  const { wgsl, bytes, unpack } = DTYPES[dtype];
  const buffer: ProvidedBuffer = { names, element: wgsl, writable: slot.written !== null };
  if (texture) return { ...buffer, texture: { format: texture, axes: texelShapeOf(texture, shape).length } };
  if (struct) return { ...buffer, element: DTYPES[grainOf(struct)].wgsl, struct: providedStruct(struct, slot) };
  if (!unpack) return buffer;
  const { keys, inputs } = workload.kernel;
  const follows = variant.scratch.some((one) => one.name === name && one.dtype === null) ? inputs[0]!.name : name;
  const amongOthers = keys
    .filter(({ dtypes }) => variant.dtypes?.includes(dtypes[0]!) ?? true)
    .map(({ operands }) => operands.get(follows) ?? dtype)
    .some((other) => isDtype(other) && !DTYPES[other].unpack);
  return { ...buffer, packed: { dtype, bits: 8 * bytes, unpack, amongOthers } };
}

/** What one step's WGSL may name. Its buffers are the slots, in order. */
export function environmentFor(step: EntryStep, stepScope: StepScope): Environment {
  const { workload, variant, config, slots, views, scope, formulas, iteration } = stepScope;
  const { kernel } = workload;
  const scalars = new Map<string, Scalar>([
    ...kernel.inputs.filter((input) => input.optional).map(({ name }) => [`has_${name}`, 'bool'] as const),
    ...kernel.params.map(({ name, kind }) => [name, kind === 'usize' ? 'u32' : kind] as const),
    // One fraction in the list makes them all floats, so that the code means the same in each configuration.
    ...variant.tune.map(({ name, values }) => [name, abstract([...values, config[name]!])] as const),
  ]);
  const values = new Map<string, ProvidedValue>();
  for (const [name, value] of [...workload.values, ...Object.entries(config)]) {
    values.set(name, provided(value, scalars.get(name) ?? 'int', [formulas.get(name) ?? value]));
  }
  if (iteration) values.set('iteration', { ...provided(iteration.value, 'u32', [iteration.formula]), runtime: true });
  const buffers = slots.map((slot) => providedBuffer(slot, stepScope));

  const named = new Map(views);
  const target = (as: string, written: Expr | Expr[]): { buffer: number } | { value: ProvidedValue } => {
    const name = (Array.isArray(written) ? undefined : bareName(written)) ?? '';
    const view = views.get(name);
    if (view) {
      named.set(as, view);
      return { buffer: slots.indexOf(view.slot) };
    }
    named.delete(as);
    const list = [written].flat().map((expr) => snapped(evaluate(expr, scope)));
    const each = [written].flat().map((expr) => apply('snap', formulaOf(expr, stepScope)));
    // `bind` often just renames, and a float that happens to be whole must not start dividing as an integer.
    const kept = scalars.get(name);
    const keeps = kept === 'f32' || kept === 'float' || kept === 'bool' || (kept === 'i32' && each.some(isDynamic));
    return { value: provided(list, keeps ? kept : abstract(list), each) };
  };
  const bound = new Map([...step.bind].map(([name, { value, span }]) => [name, { ...target(name, value), span }]));
  // A texture has no accessors.
  for (const [name, { texture }] of named) if (texture) named.delete(name);
  const layouts = new Map([...named].map(([name, { layout }]) => [name, layout]));
  const layoutValues = new Map([...named].flatMap(([name, view]) => layoutValuesOf(name, view, stepScope)));
  return {
    buffers,
    values,
    tuned: Object.keys(config),
    dims: [...workload.case.dims.keys()],
    bound,
    samplers: step.samplers,
    layouts,
    layoutValues,
    element: firstScalarOf(kernel, workload.key),
  };
}
