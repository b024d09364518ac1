// What the validator's rules share, and the words that their messages use.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { Semantics } from '../sema/semantics.ts';
import { typeText, type Type } from '../sema/types.ts';
import type { Declaration, Expression, Name, Named, Node } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';

/** When an expression gets its value. */
export const CONSTANT = 0;
export const OVERRIDE = 1;
export const RUN_TIME = 2;

export interface Memory {
  space: string;
  access: string;
  /** The variable or pointer parameter that it is reached from. */
  root: Named;
  /** It is part of a vector, and so has no address. */
  component?: boolean;
}

export interface Operand {
  type: Type;
  stage: number;
  /** With a pointer's type, what it points to. With any other, the operand is a reference. */
  memory?: Memory;
}

/** The variables and pointer parameters that a function reads and writes, in the functions that it calls too. */
export interface Accesses {
  read: Set<Named>;
  written: Set<Named>;
}

export interface Context {
  semantics: Semantics;
  targetOf: Map<Name, Named>;
  /** `valueOf`, for types and calls: they hold expressions, and expressions hold them. */
  checkValue: (context: Context, node: Expression) => Operand;
  /** The names at module scope. */
  globals: string[];
  enabled: Set<string>;
  /** What the name of each variable and parameter so far stands for. */
  declared: Map<Named, Operand>;
  accesses: Map<Declaration, Accesses>;
  /** The declaration under way, and whether a compute entry point needs it. */
  within: Declaration;
  isUsed: boolean;
  /** False in the right side of a `&&` or `||` that its left side settles. */
  isEvaluated: boolean;
}

export function reject(message: string, at: { span: Span }): never {
  return fail('compile', message, at.span);
}

const MAX_QUOTED = 60;

export function quoted(node: Node): string {
  const { text } = print(node);
  return `\`${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text}\``;
}

/** A type in a message. A pointer needs its `memory`. */
export function named(type: Type, memory?: Pick<Memory, 'space' | 'access'>): string {
  let text = typeText(type.kind === 'pointer' ? type.to : type).replace(/(?<=^|<)(int|float)\b/, 'abstract-$1');
  if (type.kind === 'pointer' && memory)
    text = `ptr<${memory.space}, ${text}${memory.space === 'storage' ? `, ${memory.access}` : ''}>`;
  return `\`${text}\``;
}

export function needsExtension(context: Context, word: string, user: Node): void {
  if (!context.enabled.has(word)) reject(`${quoted(user)} needs \`enable ${word};\` at the top of the file.`, user);
}
