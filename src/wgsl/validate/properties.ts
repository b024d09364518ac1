// What a type holds, and so where it may be used.
import { converts, elementOf, lengthOf, scalarOf, type Type } from '../sema/types.ts';
import type { Node } from '../syntax/ast.ts';
import { named, reject, type Memory } from './context.ts';

const parts = new WeakMap<Type, Type[]>();

/** A type and all the types in it, each once. */
function partsOf(type: Type): Type[] {
  if (!parts.has(type)) {
    const inner =
      type.kind === 'struct' ? type.members.map((member) => member.type) : type.kind === 'array' ? [type.element] : [];
    parts.set(type, [...new Set([type, ...inner.flatMap(partsOf)])]);
  }
  return parts.get(type)!;
}

export const isRuntimeArray = (type: Type): boolean => type.kind === 'array' && type.count === null && !type.overridden;
const isOverriddenArray = (type: Type): boolean => type.kind === 'array' && !!type.overridden;
export const hasFixedSize = (type: Type): boolean =>
  !partsOf(type).some((part) => isRuntimeArray(part) || isOverriddenArray(part));
export const holdsAtomic = (type: Type): boolean => partsOf(type).some(({ kind }) => kind === 'atomic');

/** What keeps a type from being one whose values can be made, copied and returned. */
export function whyNotConstructible(type: Type): string | undefined {
  const verb = (part: Type): string => (part === type ? 'is' : 'holds');
  for (const part of partsOf(type)) {
    if (part.kind === 'pointer') return 'is a pointer';
    if (part.kind === 'atomic') return `${verb(part)} an atomic`;
    if (isRuntimeArray(part)) return `${verb(part)} an array with no fixed size`;
    if (isOverriddenArray(part)) return `${verb(part)} an array whose size is an \`override\``;
  }
  return undefined;
}

/** `what` is what cannot have the type. */
export function checkConstructible(type: Type, what: string, at: Node): void {
  const why = whyNotConstructible(type);
  if (why) reject(`${what} cannot be of a type that ${why}.`, at);
}

/** Whether a value of one type will do for the other. What is unknown always will. */
export function fits(from: Type, to: Type): boolean {
  if (from.kind === 'unknown' || to.kind === 'unknown') return true;
  if (from.kind !== to.kind || lengthOf(from) !== lengthOf(to)) return false;
  if (from.kind === 'pointer' && to.kind === 'pointer') return fits(from.to, to.to);
  if (from.kind === 'struct' && to.kind === 'struct')
    return from.name === to.name && (!from.name.startsWith('__') || fits(from.members[0]!.type, to.members[0]!.type));
  if (from.kind === 'scalar' || from.kind === 'atomic') return converts(from.scalar, scalarOf(to)!);
  return isOverriddenArray(from) === isOverriddenArray(to) && fits(elementOf(from), elementOf(to));
}

export function checkStoreType(type: Type, { space, access }: Omit<Memory, 'root'>, at: Node): void {
  const isShared = space === 'storage' || space === 'uniform';
  for (const part of partsOf(type)) {
    if (part.kind === 'pointer') reject('Memory cannot hold a pointer. Give a pointer a name with `let`.', at);
    if (isRuntimeArray(part) && space !== 'storage')
      reject(
        `An array in \`${space}\` memory needs a size, as in \`array<f32, 64>\`. Only \`storage\` can do without.`,
        at,
      );
    if (isOverriddenArray(part) && space !== 'workgroup')
      reject('Only an array in `workgroup` memory can take its size from an `override`. Use a `const`.', at);
    if (part.kind === 'atomic' && space !== 'workgroup' && (space !== 'storage' || access === 'read'))
      reject('An atomic must be in `var<workgroup>` or `var<storage, read_write>` memory.', at);
    if (isShared && scalarOf(part) === 'bool') reject(`\`${space}\` memory cannot hold a \`bool\`. Use a \`u32\`.`, at);
  }
}

/** What may stand in an array or a struct. */
export function checkPart(type: Type, at: Node, mayBeRuntimeArray = false): void {
  if (type.kind === 'pointer') reject('An array or a struct cannot hold a pointer.', at);
  if (!hasFixedSize(type) && !(mayBeRuntimeArray && isRuntimeArray(type)))
    reject(
      `${named(type)} has no constant size, so it cannot stand here. Only a struct's last member can be an array without one.`,
      at,
    );
}
