// The buffers that a shader uses: those that it declares, and those that it leaves to the contract.
import { getOrInsert } from '../base/maps.ts';
import { fail } from '../base/outcome.ts';
import { DTYPES, type Dtype } from '../tensor/dtype.ts';
import { rootOf } from '../wgsl/sema/effects.ts';
import { variablesIn } from '../wgsl/sema/resources.ts';
import { scopeOf } from '../wgsl/sema/scope.ts';
import type { Semantics } from '../wgsl/sema/semantics.ts';
import { scalarOf, sizeOf, strideOf, type StructMember, type Type } from '../wgsl/sema/types.ts';
import type { Call, Declaration, Expression, Module, Variable } from '../wgsl/syntax/ast.ts';
import { walk } from '../wgsl/syntax/tree.ts';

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
  mixed: boolean;
}

const UNDECLARED = { dtype: null, count: null, inner: [], head: [], atomic: false, padded: false, mixed: false };

const dtypeOf = (type: Type | undefined): Dtype | undefined =>
  type && (Object.keys(DTYPES) as Dtype[]).find((dtype) => DTYPES[dtype].wgsl === scalarOf(type));

/** The scalars, vectors, matrices and atomics in a type, and how many times each comes. */
function leavesOf(type: Type, seen = new Map<Type, [Type, number][]>()): [Type, number][] {
  if (type.kind === 'array') return leavesOf(type.element, seen).map(([leaf, n]) => [leaf, n * (type.count ?? 1)]);
  if (type.kind !== 'struct') return [[type, 1]];
  return getOrInsert(seen, type, () => {
    const counts = new Map<Type, number>();
    for (const [leaf, n] of type.members.flatMap((member) => leavesOf(member.type, seen)))
      counts.set(leaf, n + (counts.get(leaf) ?? 0));
    return [...counts];
  });
}

function declared(variable: Variable, semantics: Semantics): Buffer {
  let type = semantics.type(variable);
  let head: StructMember[] = [];
  if (type.kind === 'struct') {
    const last = type.members.at(-1)?.type;
    const wraps = last?.kind === 'array' && (last.count === null || type.members.length === 1);
    if (wraps) [head, type] = [type.members.slice(0, -1), last];
  }
  const element = type.kind === 'array' ? type.element : type;
  const leaves = leavesOf(element);
  const dtypes = [...new Set(leaves.map(([leaf]) => dtypeOf(leaf)))];
  if (dtypes.length === 0 || dtypes.includes(undefined))
    fail('binding', `\`${variable.name}\` must hold f32, f16, i32 or u32, to be an operand.`, variable.span);
  // A lone struct is most likely settings, and the bits of a random float would be a huge count.
  const dtype = (type.kind === 'struct' && dtypes.find((one) => !DTYPES[one!].float)) || dtypes[0]!;
  const bytes = type.kind === 'array' ? strideOf(type) : sizeOf(type);
  const rows = element.kind === 'array' && element.count ? [element.count] : [];
  const lanes = Math.ceil(bytes / (rows[0] ?? 1) / DTYPES[dtype].bytes);
  return {
    name: variable.name,
    dtype,
    count: type.kind === 'array' ? type.count : undefined,
    inner: lanes > 1 ? [...rows, lanes] : rows,
    head,
    atomic: leaves.some(([leaf]) => leaf.kind === 'atomic'),
    padded:
      leaves.some(([leaf]) => leaf.kind === 'matrix' && leaf.rows === 3) ||
      leaves.reduce((all, [leaf, n]) => all + n * sizeOf(leaf), 0) < bytes,
    mixed: dtypes.length > 1,
  };
}

/** Of `x_load(i, j)` or `x_store(i, j, v)`, where the shader does not declare that function. */
export function accessorOf({ callee }: Call): { buffer: string; store: boolean } | undefined {
  const cut = callee.name.lastIndexOf('_');
  const [buffer, verb] = [callee.name.slice(0, cut), callee.name.slice(cut + 1)];
  return cut > 0 && ['load', 'store'].includes(verb) ? { buffer, store: verb === 'store' } : undefined;
}

export function buffersOf(module: Module, used: Declaration[], semantics: Semantics): Map<string, Buffer> {
  const { targetOf } = scopeOf(module);
  const buffers = new Map(variablesIn(used, 'storage').map((one) => [one.name, declared(one, semantics)]));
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
