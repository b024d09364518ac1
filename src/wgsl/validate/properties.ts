// What a type holds, and so where it may be used.
import { converts, elementOf, isBuffer, isHandle, lengthOf, scalarOf, typeText, type Type } from '../sema/types.ts';
import type { Node } from '../syntax/ast.ts';
import { named, reject, type Memory } from './context.ts';

/** Dawn's limit on arrays and structs inside each other. */
const MAX_NESTING = 255;

/** The types that cannot stand everywhere, in the words of a message. */
const TRAITS = {
  pointer: 'a pointer',
  atomic: 'an atomic',
  texture: 'a texture',
  sampler: 'a sampler',
  runtimeArray: 'an array with no fixed size',
  overriddenArray: 'an array whose size is an `override`',
  bool: 'a `bool`',
};
type Trait = keyof typeof TRAITS;

export const isRuntimeArray = (type: Type): boolean => type.kind === 'array' && type.count === null && !type.overridden;
const isOverriddenArray = (type: Type): boolean => type.kind === 'array' && !!type.overridden;

function traitOf(type: Type): Trait | undefined {
  if (type.kind === 'pointer' || type.kind === 'atomic' || type.kind === 'texture' || type.kind === 'sampler')
    return type.kind;
  if (isRuntimeArray(type)) return 'runtimeArray';
  if (isOverriddenArray(type)) return 'overriddenArray';
  return 'scalar' in type && type.scalar === 'bool' ? 'bool' : undefined;
}

/** Of a type and all the types in it. */
interface Summary {
  traits: Set<Trait>;
  nesting: number;
}

const summaries = new WeakMap<Type, Summary>();

function summaryOf(type: Type): Summary {
  if (!summaries.has(type)) {
    const members = type.kind === 'struct' ? type.members.map((member) => member.type) : [];
    const inner = (type.kind === 'array' ? [type.element] : members).map(summaryOf);
    summaries.set(type, {
      traits: new Set([traitOf(type) ?? [], ...inner.map(({ traits }) => [...traits])].flat()),
      nesting: inner.reduce((most, { nesting }) => Math.max(most, nesting + 1), 0),
    });
  }
  return summaries.get(type)!;
}

const holds = (type: Type, trait: Trait): boolean => summaryOf(type).traits.has(trait);
export const hasFixedSize = (type: Type): boolean => !holds(type, 'runtimeArray') && !holds(type, 'overriddenArray');
export const holdsAtomic = (type: Type): boolean => holds(type, 'atomic');

/** What keeps a type from being one whose values can be made, copied and returned. */
export function whyNotConstructible(type: Type): string | undefined {
  const trait = [...summaryOf(type).traits].find((one) => one !== 'bool');
  return trait && `${trait === traitOf(type) ? 'is' : 'holds'} ${TRAITS[trait]}`;
}

/** `what` is what cannot have the type. */
export function checkConstructible(type: Type, what: string, at: Node): void {
  const why = whyNotConstructible(type);
  if (why) reject(`${what} cannot be of a type that ${why}.`, at);
}

/** Whether a value of one type will do for the other. What is unknown always will. */
export function fits(from: Type, to: Type): boolean {
  if (from.kind === 'unknown' || to.kind === 'unknown') return true;
  if (isBuffer(from) || isBuffer(to))
    return isBuffer(from) && isBuffer(to) && (lengthOf(to) ?? 0) <= (lengthOf(from) ?? 0);
  if (from.kind !== to.kind || lengthOf(from) !== lengthOf(to)) return false;
  if (isHandle(from)) return typeText(from) === typeText(to);
  if (from.kind === 'pointer' && to.kind === 'pointer') return fits(from.to, to.to);
  if (from.kind === 'struct' && to.kind === 'struct')
    return from.name === to.name && (!from.name.startsWith('__') || fits(from.members[0]!.type, to.members[0]!.type));
  if (from.kind === 'scalar' || from.kind === 'atomic') return converts(from.scalar, scalarOf(to)!);
  return isOverriddenArray(from) === isOverriddenArray(to) && fits(elementOf(from), elementOf(to));
}

export function checkStoreType(type: Type, { space, access }: Omit<Memory, 'root'>, at: Node, isPointee = false): void {
  // A buffer view may be of any size.
  const mayBeOpen = space === 'storage' || (isPointee && (space === 'workgroup' || space === 'uniform'));
  if (holds(type, 'pointer')) reject('Memory cannot hold a pointer. Give a pointer a name with `let`.', at);
  if (isHandle(type) && space !== 'handle')
    reject(`A ${type.kind} is declared outside every function, and with no address space.`, at);
  if (holds(type, 'runtimeArray') && !mayBeOpen)
    reject(
      `An array in \`${space}\` memory needs a size, as in \`array<f32, 64>\`. Only \`storage\` can do without.`,
      at,
    );
  if (holds(type, 'overriddenArray') && space !== 'workgroup')
    reject('Only an array in `workgroup` memory can take its size from an `override`. Use a `const`.', at);
  if (holdsAtomic(type) && space !== 'workgroup' && (space !== 'storage' || access === 'read'))
    reject('An atomic must be in `var<workgroup>` or `var<storage, read_write>` memory.', at);
  if (holds(type, 'bool') && (space === 'storage' || space === 'uniform'))
    reject(`\`${space}\` memory cannot hold a \`bool\`. Use a \`u32\`.`, at);
}

/** What may stand in an array or a struct. */
export function checkPart(type: Type, at: Node, mayBeRuntimeArray = false): void {
  if (type.kind === 'pointer' || isHandle(type)) reject(`An array or a struct cannot hold a ${type.kind}.`, at);
  if (summaryOf(type).nesting >= MAX_NESTING) reject(`Arrays and structs can nest at most ${MAX_NESTING} deep.`, at);
  if (!hasFixedSize(type) && !(mayBeRuntimeArray && isRuntimeArray(type)))
    reject(
      `${named(type)} has no constant size, so it cannot stand here. Only a struct's last member can be an array without one.`,
      at,
    );
}
