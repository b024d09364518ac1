// Turns preprocessing tokens into WGSL's, and into text.
import type { Span } from '../../base/diagnostic.ts';
import { tokenize, type Token } from '../syntax/lexer.ts';
import type { PpToken } from './scanner.ts';

/** Only tokens that touch in the user's file may touch here: `-` and a macro's `-1` must not become `--1`. */
function touch(before: PpToken, token: PpToken): boolean {
  const [a, b] = [before.span, token.span];
  return !before.macro && !token.macro && a.endColumn === b.column && a.endLine === b.line && a.file === b.file;
}

/** `separator` gives what stands between two tokens that do not touch. */
function join(
  tokens: PpToken[],
  separator: (before: PpToken, token: PpToken) => string,
): { text: string; starts: number[] } {
  const starts: number[] = [];
  const parts: string[] = [];
  let length = 0;
  for (const [i, token] of tokens.entries()) {
    const gap = i === 0 || touch(tokens[i - 1]!, token) ? '' : separator(tokens[i - 1]!, token);
    starts.push(length + gap.length);
    parts.push(gap + token.text);
    length += gap.length + token.text.length;
  }
  return { text: parts.join(''), starts };
}

/** Plain WGSL without comments, in the lines and the indentation of its files. */
export function textOf(tokens: PpToken[]): string {
  const separator = ({ span: before }: PpToken, { span }: PpToken): string =>
    span.file === before.file && span.line <= before.endLine ? ' ' : `\n${' '.repeat(Math.min(span.column - 1, 80))}`;
  return `${join(tokens, separator).text}\n`;
}

/** `first` numbers the first of them, among all the tokens of the shader. `end` is where the end of the file is shown. */
export function wgslTokens(tokens: PpToken[], first: number, end: Span): Token[] {
  const { text, starts } = join(tokens, () => ' ');
  const lexed = tokenize(text, end.file);
  let at = 0;
  for (const [i, token] of lexed.entries()) {
    const offset = token.span.column - 1;
    while (starts[at + 1]! <= offset) at++;
    const source = token.kind === 'end' ? undefined : tokens[at];
    const { file, line, column, endLine, endColumn } = source?.span ?? end;
    const span: Span = { file, line, column, endLine, endColumn, origin: { first: first + i, last: first + i } };
    if (source?.macro) span.origin!.macro = source.macro;
    else if (source && token.text.length < source.text.length && line === endLine) {
      // A part of `>>`, or of something that is not WGSL.
      span.column = Math.min(column + offset - starts[at]!, endColumn - 1);
      span.endColumn = Math.min(span.column + token.text.length, endColumn);
    }
    const before = lexed[i - 1];
    token.indent = before?.span.line === line && before.span.file === file ? before.indent : span.column;
    token.span = span;
  }
  return lexed;
}
