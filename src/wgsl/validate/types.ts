// Types as they are written.
import { counted, formatNumber } from '../../base/count.ts';
import { listed } from '../../base/suggest.ts';
import { handleType } from '../sema/textures.ts';
import { isInteger, sizeOf, type Type } from '../sema/types.ts';
import type { Expression, Name } from '../syntax/ast.ts';
import { withoutParens } from '../syntax/tree.ts';
import { isTypeWord } from '../syntax/words.ts';
import { named, needsExtension, OVERRIDE, quoted, reject, type Context, type Memory } from './context.ts';
import { rejectName } from './names.ts';
import { checkStage } from './operands.ts';
import { checkPart, checkStoreType } from './properties.ts';
import { checkHandleType } from './textures.ts';

const SPACES = ['function', 'private', 'workgroup', 'uniform', 'storage', 'immediate'];
const ACCESS_MODES = ['read', 'read_write', 'write'];
const MAX_BYTES = 2 ** 32 - 1;

function wordOf(context: Context, node: Expression, words: string[], what: string): string {
  const word = withoutParens(node);
  if (word.kind === 'name' && words.includes(word.name) && word.template.length === 0 && !context.targetOf.has(word))
    return word.name;
  return reject(`${quoted(node)} is not ${what}. Write one of ${listed(words.slice(0, 5))}.`, node);
}

/** The address space and access mode of a `var` or a `ptr`. */
export function memoryIn(context: Context, spaceWord: Expression, accessWord?: Expression): Omit<Memory, 'root'> {
  const space = wordOf(context, spaceWord, SPACES, 'an address space');
  if (!accessWord) return { space, access: /^(uniform|storage|immediate)$/.test(space) ? 'read' : 'read_write' };
  const access = wordOf(context, accessWord, ACCESS_MODES, 'an access mode');
  if (space !== 'storage') reject(`Only \`storage\` takes an access mode. Remove \`${access}\`.`, accessWord);
  if (access === 'write') reject('`storage` memory is `read` or `read_write`, and never `write` alone.', accessWord);
  return { space, access };
}

/** What a type's name stands for, through any number of aliases. */
export function withoutAliases({ targetOf }: Context, type: Name): Name {
  let name = type;
  for (let target = targetOf.get(name); target?.kind === 'alias'; target = targetOf.get(name)) name = target.type;
  return name;
}

/** Of a type that is written as a pointer. */
export function pointedMemory(context: Context, type: Name): Omit<Memory, 'root'> {
  const [space, , access] = withoutAliases(context, type).template;
  return memoryIn(context, space!, access);
}

function checkCount(context: Context, count: Expression): void {
  const operand = context.checkValue(context, count);
  checkStage(operand, OVERRIDE, 'An array count', count);
  const { type } = operand;
  if (type.kind !== 'unknown' && (type.kind !== 'scalar' || !isInteger(type.scalar)))
    reject(`An array count must be an integer, and ${quoted(count)} is of type ${named(type)}.`, count);
  const value = context.semantics.integer(count) ?? 1;
  if (value < 1 && (operand.stage < OVERRIDE || context.isUsed))
    reject(`An array count must be at least 1, and this is ${value}.`, count);
}

/** How many arguments a predeclared type takes, at least and at most, and an example. */
function templateOf(name: string): [number, number, string] {
  if (name === 'array') return [1, 2, 'array<f32, 4>'];
  if (name === 'ptr') return [2, 3, 'ptr<function, f32>'];
  if (name === 'atomic') return [1, 1, 'atomic<u32>'];
  return /^(vec\d|mat\dx\d)$/.test(name) ? [1, 1, `${name}<f32>`] : [0, 0, name];
}

export function checkNoTemplate(node: Name): void {
  if (node.template.length > 0) reject(`\`${node.name}\` takes nothing in angle brackets.`, node);
}

export function typeOf(context: Context, written: Expression): Type {
  const node = withoutParens(written);
  if (node.kind !== 'name') reject(`${quoted(node)} is a value, and a type is needed here.`, node);
  const { name, template } = node;
  const target = context.targetOf.get(node);
  if (!target && name === 'buffer') return context.semantics.type(node);
  if (!target && handleType(name)) {
    checkHandleType(node, context.semantics.type(node), () => typeOf(context, template[0]!));
    return context.semantics.type(node);
  }
  const isPredeclared = isTypeWord(name) && !SPACES.includes(name) && !ACCESS_MODES.includes(name);
  if (target ? target.kind !== 'struct' && target.kind !== 'alias' : !isPredeclared) rejectName(context, node, 'type');
  const [least, most, example] = templateOf(target ? '' : name);
  if (most === 0) checkNoTemplate(node);
  if (template.length < least || template.length > most) {
    const count = `${least < most ? `${least} or ` : ''}${counted(most, 'argument')}`;
    reject(`\`${name}\` takes ${count} in angle brackets, as in \`${example}\`.`, node);
  }
  if (!target && /^f16$|h$/.test(name)) needsExtension(context, 'f16', node);

  const [first, second, third] = template;
  if (first && name === 'ptr') checkStoreType(typeOf(context, second!), memoryIn(context, first, third), node, true);
  else if (first && name === 'array') {
    checkPart(typeOf(context, first), first);
    if (second) checkCount(context, second);
    if (sizeOf(context.semantics.type(node)) > MAX_BYTES)
      reject(`This array count makes it over ${formatNumber(MAX_BYTES)} bytes.`, node);
  } else if (first) {
    const inner = typeOf(context, first);
    const allowed = { a: ['i32', 'u32'], m: ['f32', 'f16'] }[name[0]!] ?? ['bool', 'i32', 'u32', 'f32', 'f16'];
    if (inner.kind !== 'scalar' || !allowed.includes(inner.scalar))
      reject(`\`${name}\` cannot be made of ${quoted(first)}, but only of one of ${listed(allowed)}.`, first);
  }
  return context.semantics.type(node);
}
