// The buffers and textures that a shader uses: those that it declares, and those that it leaves to the contract.
import { getOrInsert } from '../base/maps.ts';
import { fail } from '../base/outcome.ts';
import { LIMITS } from '../contract/limits.ts';
import { DTYPES, type Dtype } from '../tensor/dtype.ts';
import { TEXTURE_FORMATS } from '../tensor/texture.ts';
import { hasFixedSize } from '../wgsl/passes/filled.ts';
import { rootOf } from '../wgsl/sema/effects.ts';
import { isWritable, spaceOf, variablesIn } from '../wgsl/sema/resources.ts';
import { scopeOf } from '../wgsl/sema/scope.ts';
import type { Semantics } from '../wgsl/sema/semantics.ts';
import { scalarCount, scalarOf, sizeOf, strideOf, type StructMember, type Type } from '../wgsl/sema/types.ts';
import type { Call, Declaration, Expression, Module, Variable } from '../wgsl/syntax/ast.ts';
import { walk } from '../wgsl/syntax/tree.ts';
import { textureOf, type Texture } from './textures.ts';

export interface Buffer {
  /** In the shader. */
  name: string;
  /** Null where the shader neither declares it nor shows its type. */
  dtype: Dtype | null;
  /** Its elements: null for a runtime array, and undefined where it is no array. */
  count: number | null | undefined;
  /** The axes of one element. */
  inner: number[];
  /** The members before a struct's runtime array. */
  head: StructMember[];
  atomic: boolean;
  /** An element has bytes that no store writes. */
  padded: boolean;
  /** The struct that its elements are, and the dtype of each member by its path. */
  element?: { name: string; members: Map<string, Dtype> };
  texture?: Texture;
}

const UNDECLARED = { dtype: null, count: null, inner: [], head: [], atomic: false, padded: false };
/** A read-only variable of more numbers holds data, and not settings. */
const MAX_SETTINGS = 128;

const dtypeOf = (type: Type | undefined): Dtype | undefined =>
  type && (['F32', 'F16', 'I32', 'U32'] as const).find((dtype) => DTYPES[dtype].wgsl === scalarOf(type));

/** The scalars, vectors, matrices and atomics in a type, by the path of members that leads to each. */
function leavesOf(type: Type, path: string[] = [], found: [string, Type][] = []): [string, Type][] {
  if (type.kind === 'array') return leavesOf(type.element, path, found);
  if (type.kind !== 'struct') found.push([path.join('.'), type]);
  else for (const one of type.members) if (found.length <= LIMITS.keys) leavesOf(one.type, [...path, one.name], found);
  return found;
}

/** Such as `var<storage> size: vec2u`, which stands for a uniform. */
export function holdsSettings(variable: Variable, semantics: Semantics): boolean {
  const type = semantics.type(variable);
  const listed = type.kind === 'array' || (type.kind === 'struct' && type.members.at(-1)?.type.kind === 'array');
  return !isWritable(variable) && !listed && hasFixedSize(type) && sizeOf(type) <= 4 * MAX_SETTINGS;
}

function declared(variable: Variable, semantics: Semantics): Buffer {
  let type = semantics.type(variable);
  let head: StructMember[] = [];
  let isOpen = false;
  if (type.kind === 'struct') {
    const last = type.members.at(-1)?.type;
    const wraps = last?.kind === 'array' && (last.count === null || type.members.length === 1);
    // So much before the array is data too, and the struct as a whole is then the element.
    isOpen = wraps && type.members.at(-1)!.offset > 4 * MAX_SETTINGS;
    if (wraps && !isOpen) [head, type] = [type.members.slice(0, -1), last];
  }
  const whole = type.kind === 'array' ? type.element : type;
  const rows: number[] = [];
  let element = whole;
  for (; element.kind === 'array'; element = element.element) rows.push(element.count ?? 1);
  const leaves = leavesOf(element);
  const [odd] = leaves.length === 0 ? [''] : (leaves.find(([, leaf]) => !dtypeOf(leaf)) ?? []);
  if (odd !== undefined) {
    const subject = [variable.name, odd].filter(Boolean).join('.');
    fail('binding', `\`${subject}\` must hold f32, f16, i32 or u32.`, variable.span);
  }
  const dtype = dtypeOf(leaves[0]![1])!;
  const common = {
    name: variable.name,
    dtype,
    count: type.kind === 'array' ? type.count : isOpen ? null : undefined,
    head,
    atomic: leaves.some(([, leaf]) => leaf.kind === 'atomic'),
  };
  if (element.kind === 'struct') {
    const members = new Map(leaves.map(([path, leaf]) => [path, dtypeOf(leaf)!]));
    return { ...common, inner: rows, padded: false, element: { name: element.name, members } };
  }
  const bytes = type.kind === 'array' ? strideOf({ ...type, element }) : sizeOf(element);
  const lanes = bytes / DTYPES[dtype].bytes;
  return { ...common, inner: lanes > 1 ? [...rows, lanes] : rows, padded: lanes > scalarCount(element) };
}

/** Of `x_load(i, j)` or `x_store(i, j, v)`, where the shader does not declare that function. */
export function accessorOf({ callee }: Call): { buffer: string; store: boolean } | undefined {
  const cut = callee.name.lastIndexOf('_');
  const [buffer, verb] = [callee.name.slice(0, cut), callee.name.slice(cut + 1)];
  return cut > 0 && ['load', 'store'].includes(verb) ? { buffer, store: verb === 'store' } : undefined;
}

export function buffersOf(module: Module, used: Declaration[], semantics: Semantics): Map<string, Buffer> {
  const { targetOf } = scopeOf(module);
  const buffers = new Map<string, Buffer>();
  for (const one of variablesIn(used, 'storage', 'handle')) {
    const texture = textureOf(one, semantics);
    if (texture) {
      const { channel, channels } = TEXTURE_FORMATS[texture.format];
      const { dtype } = channel;
      buffers.set(one.name, { ...UNDECLARED, name: one.name, dtype, inner: channels > 1 ? [channels] : [], texture });
    } else if (spaceOf(one) === 'storage' && !holdsSettings(one, semantics))
      buffers.set(one.name, declared(one, semantics));
  }
  const add = (name: string, dtype?: Dtype): void => {
    getOrInsert(buffers, name, () => ({ name, ...UNDECLARED })).dtype ??= dtype ?? null;
  };
  const addFree = (node: Expression | null | undefined, dtype?: Dtype): void => {
    const root = node && rootOf(node);
    if (root && !targetOf.has(root)) add(root.name, dtype);
  };
  for (const declaration of used) {
    walk(declaration, (node) => {
      if (node.kind === 'assign') addFree(node.target, dtypeOf(node.value ? semantics.type(node.value) : undefined));
      else if (node.kind === 'index') {
        addFree(node.object);
        if (node.index.kind === 'index') addFree(node.index, 'U32');
      } else if (node.kind === 'binary' && node.left.kind === 'index')
        addFree(node.left, ['&', '|', '^', '<<', '>>'].includes(node.op) ? 'U32' : dtypeOf(semantics.type(node.right)));
      else if (node.kind === 'call' && !targetOf.has(node.callee)) {
        const { buffer } = accessorOf(node) ?? {};
        if (buffer === 'layout' || node.callee.name === 'arrayLength') addFree(node.args[0]);
        else if (buffer) add(buffer);
      }
    });
  }
  return buffers;
}
