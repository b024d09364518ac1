import type { Span } from '../../base/diagnostic.ts';
import { plainText } from '../../base/text.ts';
import { KEYWORDS } from './words.ts';

export interface Token {
  kind: 'name' | 'number' | 'index' | 'symbol' | 'invalid' | 'end';
  /** Keywords are symbols. The brackets of a template list are `TEMPLATE_OPEN` and `TEMPLATE_CLOSE`. */
  text: string;
  span: Span;
  /** The column of the first token on its line. */
  indent: number;
  /** What is wrong with an invalid token. */
  mistake?: string;
}

export const TEMPLATE_OPEN = '‹';
export const TEMPLATE_CLOSE = '›';

export const BLANK = /[ \t\n\v\f\u0085\u200e\u200f\u2028\u2029]+/y;
export const LINE_COMMENT = /[^\n\v\f\u0085\u2028\u2029]*/y;
export const NAME = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
const FAMILY_INDEX = /#\d+/y;
export const SYMBOL = /<<=?|>>=?|&&|\|\||->|\+\+|--|[-+*/%&|^<>=!]=?|[@(){}[\],.:;~]/y;
const NUMBER = new RegExp(
  [
    /0[xX](?:[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+\.)(?:[pP][+-]?\d+[fh]?)?/,
    /0[xX][\da-fA-F]+(?:[pP][+-]?\d+[fh]?|[iu])?/,
    /(?:\d*\.\d+|\d+\.)(?:[eE][+-]?\d+)?[fh]?/,
    /\d+[eE][+-]?\d+[fh]?/,
    /(?:0|[1-9]\d*)[iufh]?/,
  ]
    .map((form) => form.source)
    .join('|'),
  'y',
);

/**
 * Tells `array<f32, 4>` from `a < b, c > d` by the specification's template list discovery: a `<` after a name opens
 * a list if a `>` follows at the same depth of brackets, before anything that cannot stand inside one.
 */
class TemplateLists {
  private pending: { token: Token; depth: number }[] = [];
  private depth = 0;

  /** Called at a `>`; if it closes a list, marks that list's `<`. */
  closes(): boolean {
    if (this.pending.at(-1)?.depth !== this.depth) return false;
    this.pending.pop()!.token.text = TEMPLATE_OPEN;
    return true;
  }

  see(token: Token, previous: Token | undefined): void {
    const { text } = token;
    if (text === '<') {
      if (previous?.kind === 'name' || previous?.text === 'var') this.pending.push({ token, depth: this.depth });
    } else if (text === '(' || text === '[') this.depth++;
    else if (text === ')' || text === ']' || text === '&&' || text === '||') {
      while ((this.pending.at(-1)?.depth ?? -1) >= this.depth) this.pending.pop();
      if (text.length === 1) this.depth = Math.max(0, this.depth - 1);
    } else if (/^([;{:]|[-+*/%&|^]?=)$/.test(text)) {
      this.pending = [];
      this.depth = 0;
    }
  }
}

function describe(character: string): string {
  const code = `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  if (character === '\0' || character === '\ufffd') return `${code} is not WGSL. Is the file saved as UTF-8?`;
  if (/[\p{Z}\p{C}]/u.test(character)) return `An invisible character (${code}) is not WGSL. Retype it as a space.`;
  if (character === '?') return 'WGSL has no `?:`. Write `select(if_false, if_true, condition)`.';
  return `\`${character}\` (${code}) is not WGSL.`;
}

export const UNCLOSED_COMMENT = 'This comment has no closing `*/`.';

/** Of the one that opens at `start`. Unlike C's, they nest. */
export function endOfBlockComment(source: string, start: number): number | undefined {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start + 2;
  for (let depth = 1, mark; (mark = marks.exec(source));) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return undefined;
}

/** Never fails: text that is not WGSL becomes an invalid token. `onComment` gets offsets in the file's `plainText`. */
export function tokenize(written: string, file: string, onComment?: (start: number, end: number) => void): Token[] {
  const source = plainText(written);
  const tokens: Token[] = [];
  const lists = new TemplateLists();
  let at = 0;
  let line = 1;
  let lineStart = 0;

  const push = (kind: Token['kind'], text: string, mistake?: string): void => {
    const column = at - lineStart + 1;
    const previous = tokens.at(-1);
    const span = { file, line, column, endLine: line, endColumn: column + text.length };
    const token = { kind, text, span, indent: previous?.span.line === line ? previous.indent : column, mistake };
    if (kind === 'symbol') lists.see(token, previous);
    tokens.push(token);
    at += text.length;
  };
  const match = (pattern: RegExp, from = at): string | undefined => {
    pattern.lastIndex = from;
    return pattern.exec(source)?.[0];
  };
  // Lines are counted as editors count them, though WGSL knows more line breaks.
  const skipTo = (end: number): void => {
    for (; at < end; at++) if (source[at] === '\n') [line, lineStart] = [line + 1, at + 1];
  };
  const skipComment = (): void => {
    const start = at;
    const end = source[at + 1] === '*' ? endOfBlockComment(source, at) : at + match(LINE_COMMENT)!.length;
    if (end === undefined) push('invalid', '/*', UNCLOSED_COMMENT);
    skipTo(end ?? source.length);
    onComment?.(start, at);
  };
  const read = (): void => {
    const name = match(NAME);
    if (name) return push(KEYWORDS.has(name) || name === '_' ? 'symbol' : 'name', name);
    const number = match(NUMBER);
    if (number) {
      const whole = number + match(/\w*/y, at + number.length);
      return whole === number ? push('number', number) : push('invalid', whole, `\`${whole}\` is not a WGSL number.`);
    }
    const index = match(FAMILY_INDEX);
    if (index) return push('index', index);
    if (source[at] === '>' && lists.closes()) return push('symbol', TEMPLATE_CLOSE);
    const symbol = match(SYMBOL);
    if (symbol) return push('symbol', symbol);
    const character = match(/./suy)!;
    // The parser must not take a typed `‹` for the start of a template list.
    push('invalid', '?'.repeat(character.length), describe(character));
  };

  while (at < source.length) {
    const blank = match(BLANK);
    if (blank) skipTo(at + blank.length);
    else if (source.startsWith('/*', at) || source.startsWith('//', at)) skipComment();
    else read();
  }
  push('end', '');
  return tokens;
}
