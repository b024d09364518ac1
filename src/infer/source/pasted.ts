// From what was pasted to a shader's text.
import { plainText } from '../../base/text.ts';
import type { Module } from '../../wgsl/syntax/ast.ts';
import { tokenize } from '../../wgsl/syntax/lexer.ts';
import { parse } from '../../wgsl/syntax/parser.ts';
import { RESERVED } from '../../wgsl/syntax/words.ts';
import { unfenced } from './markdown.ts';

/** Blanks its comments out, and keeps every other character in its place. */
export const withoutComments = (text: string): string =>
  text.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, (comment) => comment.replace(/./g, ' '));

export const wordsIn = (text: string): Set<string> => new Set(withoutComments(text).match(/[_\p{XIDS}]\p{XIDC}*/gu));

/** Replaces the matches of `pattern` that are outside comments. */
export function replaceInCode(text: string, pattern: RegExp, change: (match: RegExpExecArray) => string): string {
  let [result, at] = ['', 0];
  for (const match of withoutComments(text).matchAll(pattern)) {
    result += text.slice(at, match.index) + change(match);
    at = match.index + match[0].length;
  }
  return result + text.slice(at);
}

export const looksLikeWesl = (text: string): boolean =>
  /^[ \t]*import\s+\w+\s*::|@(el)?if\s*\(/m.test(withoutComments(text));

/** Also gives each reserved word that the shader used as a name, by the name that it has now. */
export function respell(text: string): { text: string; respelled: Map<string, string> } {
  const respelled = new Map<string, string>();
  // A shader with directives or imports has been through some compiler, and its reserved words are the dialect's.
  if (/#\D/.test(withoutComments(text)) || looksLikeWesl(text)) return { text, respelled };
  const tokens = tokenize(text, '');
  const taken = new Set(tokens.map(({ text }) => text));
  const lines = text.split('\n');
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
  const parsed = parse(respell(text).text, '');
  return parsed.ok ? parsed.value : undefined;
}

/** How the long strings of JavaScript, Rust, C++ and Python open and close. */
const QUOTES = [
  ['`', '`'],
  ['r#"', '"#'],
  ['R"(', ')"'],
  ['"""', '"""'],
] as const;

/** Of host code that holds the shader in a string, makes a comment of all the rest. */
function unquoted(text: string): string {
  const code = withoutComments(text);
  const entry = code.indexOf('@compute');
  const [nearest] = QUOTES.flatMap(([opening, closing]) => {
    const [open, close] = [code.lastIndexOf(opening, entry), code.indexOf(closing, entry)];
    return open < 0 || close < 0 ? [] : { start: open + opening.length, close };
  }).sort((a, b) => b.start - a.start);
  if (entry < 0 || !nearest) return text;
  const { start, close } = nearest;
  const comment = (part: string): string => part.replace(/^(?=.*\S)/gm, '// ');
  const body = text.slice(start, close).replace(/^(?![ \t]*\n)/, '\n');
  return comment(text.slice(0, start)) + body.trimEnd() + '\n' + comment(text.slice(close));
}

/** Web pages indent with no-break spaces, which WGSL does not take. */
export const cleaned = (text: string): string =>
  plainText(text)
    .replaceAll('\u00A0', ' ')
    .replace(/[\v\f\u0085\u2028\u2029]/g, '\n');

export const pastedText = (pasted: string): string => unquoted(unfenced(cleaned(pasted), moduleOf));
