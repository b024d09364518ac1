// Finds the struct that `element` names in a variant's WGSL, and lays its members out.
import { formatNumber } from '../base/count.ts';
import type { Span } from '../base/diagnostic.ts';
import { getOrInsert } from '../base/maps.ts';
import { capture, fail, failWith, unwrap, type Outcome } from '../base/outcome.ts';
import { didYouMean, respelling } from '../base/suggest.ts';
import { evaluate } from '../contract/expr.ts';
import type { Kernel, Key, Variant } from '../contract/kernel.ts';
import { LIMITS } from '../contract/limits.ts';
import { kernelNamed } from '../contract/resolve.ts';
import { callStepsOf, entryStepsOf, type EntryStep, type WrittenName } from '../contract/steps.ts';
import { DTYPES, isDtype, type Dtype } from '../tensor/dtype.ts';
import { formatShape } from '../tensor/shape.ts';
import { isPadding, type Member, type Struct } from '../tensor/struct.ts';
import type { Environment, ProvidedValue } from '../wgsl/environment.ts';
import { elementOf, lengthOf, openMemberOf, strideOf, type Scalar, type Type } from '../wgsl/sema/types.ts';
import { typeNamed, typeNamesIn } from '../wgsl/structs.ts';
import { moduleOf } from './lowering.ts';

const SCALAR_DTYPES: Partial<Record<Scalar, Dtype>> = { f32: 'F32', f16: 'F16', i32: 'I32', u32: 'U32' };

/** What a struct's declaration may depend on. */
interface Setting {
  kernel: Kernel;
  key: Key;
  /** Dims, params and any tune values. */
  values: ReadonlyMap<string, number>;
}

/** `undefined` where the variant's code has no such type. */
const known = new WeakMap<Variant, Map<string, Outcome<Struct | undefined>>>();

function addMembers(members: Member[], type: Type, place: Omit<Member, 'dtype'>, at: Span): void {
  const { path, shape, strides, offset } = place;
  const length = lengthOf(type);
  if (type.kind === 'struct') {
    for (const one of type.members) {
      const inner = { ...place, path: path ? `${path}.${one.name}` : one.name, offset: offset + one.offset };
      addMembers(members, one.type, inner, one.span);
    }
  } else if (length !== null) {
    addMembers(
      members,
      elementOf(type),
      { ...place, shape: [...shape, length], strides: [...strides, strideOf(type)] },
      at,
    );
  } else {
    const dtype = 'scalar' in type ? SCALAR_DTYPES[type.scalar] : undefined;
    const holds = 'An element holds f32, f16, i32 and u32, and vectors, matrices, atomics and arrays of fixed size';
    if (!dtype) fail('binding', `\`${path}\` has a type that a buffer's element cannot have. ${holds}.`, at);
    if (members.push({ ...place, dtype }) > LIMITS.members)
      fail('binding', `An element may have ${formatNumber(LIMITS.members)} members, nested ones included.`, at);
  }
}

function layOut({ name, span }: WrittenName, type: Type): Struct {
  if (type.kind !== 'struct')
    fail(
      'binding',
      `\`${name}\` is not a struct. For scalars and vectors, give \`dtypes\` and a longer \`shape\`.`,
      span,
    );
  const tail = openMemberOf(type);
  const members: Member[] = [];
  for (const one of type.members) {
    const place = { path: one.name, shape: [], strides: [], offset: one.offset, leads: !!tail && one !== tail };
    addMembers(members, one === tail ? elementOf(one.type) : one.type, place, one.span);
  }
  return { name, bytes: tail ? strideOf(tail.type) : type.size, lead: tail?.offset ?? null, members };
}

/** What `T` stands for: the scalar of the first input that is no struct. */
export function firstScalarOf({ inputs }: Kernel, { operands }: Key): Scalar {
  const dtype = operands.get(inputs.find(({ element }) => !element)?.name ?? '') ?? '';
  return isDtype(dtype) ? DTYPES[dtype].wgsl : 'f32';
}

function environmentOf({ kernel, key, values }: Setting, variant: Variant, { bind }: EntryStep): Environment {
  const all = new Map([...variant.tune.map(({ name, values: [first] }) => [name, first!] as const), ...values]);
  for (const [name, { value }] of bind) {
    const bound = Array.isArray(value) ? null : capture(() => evaluate(value, all));
    if (bound?.ok) all.set(name, bound.value);
  }
  const provided = (value: number): ProvidedValue => ({ value, scalar: Number.isInteger(value) ? 'int' : 'float' });
  return {
    buffers: [],
    values: new Map([...all].map(([name, value]) => [name, provided(value)])),
    tuned: variant.tune.map(({ name }) => name),
    dims: [...(kernel.cases[0]?.dims.keys() ?? [])],
    bound: new Map(),
    layouts: new Map(),
    element: firstScalarOf(kernel, key),
  };
}

/** In the first of the variant's steps that declares it, or else in a kernel that it calls. Adds to the names `seen`. */
function search(element: WrittenName, setting: Setting, variant: Variant, seen: Set<string>): Struct | undefined {
  const project = setting.kernel.sources!;
  for (const step of entryStepsOf(variant.steps)) {
    const environment = environmentOf(setting, variant, step);
    const module = moduleOf(project, step, variant, environment);
    const names = typeNamesIn(module);
    if (names.includes(element.name))
      return layOut(element, typeNamed(module, element.name, environment, element.span));
    for (const name of names) seen.add(name);
  }
  for (const step of callStepsOf(variant.steps)) {
    const callee = kernelNamed(project, step.kernel.name);
    const chosen = callee?.variants.find(({ name }) => !step.variant || name === step.variant.name);
    if (!chosen || seen.has(`${callee!.name}/${chosen.name}`)) continue;
    const found = search(element, setting, chosen, seen.add(`${callee!.name}/${chosen.name}`));
    if (found) return found;
  }
  return undefined;
}

function declaredBy(variant: Variant, element: WrittenName, setting: Setting): Outcome<Struct | undefined> {
  const id = JSON.stringify([element.name, setting.key.dtypes, [...setting.values]]);
  const structs = getOrInsert(known, variant, () => new Map());
  return getOrInsert(structs, id, () => capture(() => search(element, setting, variant, new Set())));
}

function missing({ name, span }: WrittenName, setting: Setting, variants: Variant[]): never {
  const seen = new Set<string>();
  for (const variant of variants) search({ name, span }, setting, variant, seen);
  const names = [...seen].filter((one) => !one.includes('/'));
  const message = `The WGSL declares no struct \`${name}\`.${didYouMean(name, names)}`;
  return fail('binding', message, span, respelling(name, names, span));
}

/** An operand's struct, as the reference variant declares it, or else the first variant that does. */
export function operandStruct(element: WrittenName, setting: Setting): Struct {
  const { variants, reference } = setting.kernel;
  const isReference = ({ name }: Variant): boolean => reference?.kind === 'variant' && reference.variant === name;
  let fault: Outcome<unknown> | undefined;
  for (const variant of [...variants.filter(isReference), ...variants]) {
    const found = declaredBy(variant, element, setting);
    if (found.ok && found.value) return found.value;
    if (!found.ok) fault ??= found;
  }
  return fault?.ok === false ? failWith(fault.diagnostics) : missing(element, setting, variants);
}

export function scratchStruct(element: WrittenName, setting: Setting, variant: Variant): Struct {
  return unwrap(declaredBy(variant, element, setting)) ?? missing(element, setting, [variant]);
}

function signaturesOf({ members }: Struct): string[] {
  const signature = ({ path, dtype, shape }: Member): string =>
    `\`${path}\` (${dtype}${shape.length > 0 ? `, ${formatShape(shape)}` : ''})`;
  return members.filter(({ path }) => !isPadding(path)).map(signature);
}

/** A variant may order and pad an operand's struct in its own way. One that does not declare it takes the `usual`. */
export function variantStruct(usual: Struct, setting: Setting, variant: Variant): Struct {
  const own = unwrap(declaredBy(variant, { name: usual.name, span: variant.span }, setting));
  if (!own) return usual;
  const ours = signaturesOf(own);
  const theirs = signaturesOf(usual);
  const lacked = theirs.find((one) => !ours.includes(one));
  const added = ours.find((one) => !theirs.includes(one));
  if (!lacked && !added && (own.lead === null) === (usual.lead === null)) return own;
  const differs = [lacked && `lacks ${lacked}`, added && `adds ${added}`].filter(Boolean).join(' and ');
  const rule = 'The variants of a kernel may order and pad a struct differently, but need the same members.';
  const head = `In \`${variant.name}\`, the struct \`${own.name}\` ${differs || 'ends differently'}.`;
  return fail('binding', `${head} ${rule}`, variant.span);
}
