// From what was pasted to a shader's text.
import { startOf } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { plainText } from '../base/text.ts';
import type { Module } from '../wgsl/syntax/ast.ts';
import { tokenize } from '../wgsl/syntax/lexer.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import { RESERVED } from '../wgsl/syntax/words.ts';
import { unfenced } from './markdown.ts';

export const DRAFT_FILE = 'kernel.wgsl';
const MAX_LENGTH = 2 ** 18;

interface Source {
  text: string;
  /** Each reserved word that the shader used as a name, by the name that it has now. */
  respelled: Map<string, string>;
}

function respell(text: string): Source {
  const tokens = tokenize(text, DRAFT_FILE);
  const taken = new Set(tokens.map(({ text }) => text));
  const lines = text.split('\n');
  const respelled = new Map<string, string>();
  const reserved = tokens.filter(({ text }, i) => RESERVED.has(text) && tokens[i - 1]?.text !== '@');
  for (const { text: word, span } of reserved.toReversed()) {
    let name = `${word}_`;
    while (taken.has(name)) name += '_';
    respelled.set(name, word);
    const line = lines[span.line - 1]!;
    lines[span.line - 1] = line.slice(0, span.column - 1) + name + line.slice(span.endColumn - 1);
  }
  return { text: lines.join('\n'), respelled };
}

function moduleOf(text: string): Module | undefined {
  const parsed = parse(respell(text).text, DRAFT_FILE);
  return parsed.ok ? parsed.value : undefined;
}

export function pastedSource(pasted: string): Source {
  if (pasted.length > MAX_LENGTH)
    fail('compile', `A contract is drafted for at most ${MAX_LENGTH / 1024} KiB of WGSL.`, startOf(DRAFT_FILE));
  // Web pages indent with no-break spaces, which WGSL does not take.
  const plain = plainText(pasted).replaceAll('\u00A0', ' ');
  return respell(unfenced(plain.replace(/[\v\f\u0085\u2028\u2029]/g, '\n'), moduleOf));
}
