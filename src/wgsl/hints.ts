// Advice added to the compiler's messages, where the cause lies in what the contract generated.
import type { Span } from '../base/diagnostic.ts';
import { scopeOf } from './sema/scope.ts';
import type { Semantics } from './sema/semantics.ts';
import { scalarOf } from './sema/types.ts';
import { type Fn, type Module } from './syntax/ast.ts';
import { print } from './syntax/printer.ts';
import { nodesIn } from './syntax/tree.ts';

export interface Hint {
  /** It applies to a message that matches this regular expression, within these lines of the user's file. */
  pattern: string;
  file: string;
  lines: [number, number];
  text: string;
}

/** In the words of Tint, of WebKit and of Assay's own validator, which also speaks for naga. */
const ABOUT_A_VALUE =
  'cannot be represented|by zero|abstract-float|AbstractFloat|array count|out of bounds|must be (called|at least)';

function defaultTypeHints({ body }: Fn, semantics: Semantics): Hint[] {
  return nodesIn(body, 'variable').flatMap((node): Hint[] => {
    if (node.keyword === 'const' || node.type || !node.init) return [];
    const { type, generated } = semantics.of(node.init);
    if (!generated || scalarOf(type) !== 'int') return [];
    const { file, line } = node.span;
    const [declared, init] = [`${node.keyword} ${node.name}`, print(node.init).text];
    const text = `\`${declared} = ${init}\` (line ${line}) is an i32. For a u32, write \`${declared} = u32(${init})\`.`;
    return [{ pattern: 'i32.*u32|u32.*i32', file, lines: [line, body.span.endLine], text }];
  });
}

/** The values that a line gets from the contract, for a message about a value. */
function valueHints(module: Module): Hint[] {
  const byLine = new Map<string, { span: Span; values: Set<string> }>();
  for (const [{ span }, target] of scopeOf(module).targetOf) {
    if (target.kind !== 'variable' || !target.generated) continue;
    const key = `${span.line} ${span.file}`;
    if (!byLine.has(key)) byLine.set(key, { span, values: new Set() });
    byLine.get(key)!.values.add(`\`${target.name}\` is ${print(target.init!).text}`);
  }
  return [...byLine.values()].map(({ span: { file, line }, values }) => ({
    pattern: ABOUT_A_VALUE,
    file,
    lines: [line, line],
    text: `in this case ${[...values].join(', ')}.`,
  }));
}

export function hintsFor(module: Module, semantics: Semantics): Hint[] {
  const functions = module.declarations.filter((one) => one.kind === 'fn');
  return [...valueHints(module), ...functions.flatMap((fn) => defaultTypeHints(fn, semantics))];
}

/** Adds the nearest hint above `at` that fits the message. */
export function withHint(message: string, at: Span, hints: Hint[]): string {
  const hint = hints.findLast(
    ({ pattern, file, lines }) =>
      file === at.file && lines[0] <= at.line && at.line <= lines[1] && new RegExp(pattern, 's').test(message),
  );
  return hint ? `${message.replace(/\.?$/, '.')} Hint: ${hint.text}` : message;
}
