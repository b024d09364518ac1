// Advice added to the compiler's messages, where the cause lies in what the contract generated.
import type { Span } from '../base/diagnostic.ts';
import type { Semantics } from './meaning/semantics.ts';
import { scalarOf } from './meaning/types.ts';
import type { Module } from './syntax/ast.ts';
import { print } from './syntax/printer.ts';
import { walk } from './syntax/tree.ts';

export interface Hint {
  /** It applies to a message that holds all of these words, within these lines of the user's file. */
  words: string[];
  lines: [number, number];
  text: string;
}

export function hintsFor(module: Module, semantics: Semantics): Hint[] {
  const hints: Hint[] = [];
  for (const fn of module.declarations) {
    if (fn.kind !== 'fn') continue;
    const end = fn.body.span.endLine;
    walk(fn.body, (node) => {
      if (node.kind !== 'variable' || node.keyword === 'const' || node.type || !node.init) return;
      const { type, generated } = semantics.of(node.init);
      if (!generated || scalarOf(type) !== 'int') return;
      const [declared, init] = [`${node.keyword} ${node.name}`, print(node.init).text];
      const text = `\`${declared} = ${init}\` (line ${node.span.line}) is an i32. For a u32, write \`${declared} = u32(${init})\`.`;
      hints.push({ words: ['i32', 'u32'], lines: [node.span.line, end], text });
    });
  }
  return hints;
}

/** The nearest hint above `at` that fits the message. */
export function withHint(message: string, at: Span, hints: Hint[]): string {
  const hint = hints.findLast(
    ({ words, lines }) => lines[0] <= at.line && at.line <= lines[1] && words.every((word) => message.includes(word)),
  );
  return hint ? `${message.replace(/\.?$/, '.')} Hint: ${hint.text}` : message;
}
