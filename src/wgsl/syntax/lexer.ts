import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { KEYWORDS } from './words.ts';

export interface Token {
  kind: 'name' | 'number' | 'index' | 'symbol' | 'end';
  /** Keywords are symbols. The brackets of a template list are `TEMPLATE_OPEN` and `TEMPLATE_CLOSE`. */
  text: string;
  span: Span;
}

export const TEMPLATE_OPEN = '‹';
export const TEMPLATE_CLOSE = '›';

const BLANK = /[ \t\n\v\f\r\u0085\u200e\u200f\u2028\u2029]+|\/\/[^\n\v\f\r\u0085\u2028\u2029]*/y;
const NAME = /[_\p{XID_Start}]\p{XID_Continue}*/uy;
const FAMILY_INDEX = /#\d+/y;
const SYMBOL = /<<=?|>>=?|&&|\|\||->|\+\+|--|[-+*/%&|^<>=!]=?|[@(){}[\],.:;~]/y;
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

export function tokenize(source: string, file: string): Token[] {
  const tokens: Token[] = [];
  const lists = new TemplateLists();
  let at = source.startsWith('\ufeff') ? 1 : 0;
  let line = 1;
  let lineStart = at;

  const spanOf = (length: number): Span => {
    const column = at - lineStart + 1;
    return { file, line, column, endLine: line, endColumn: column + length };
  };
  const match = (pattern: RegExp, from = at): string | undefined => {
    pattern.lastIndex = from;
    return pattern.exec(source)?.[0];
  };
  // Lines are counted as editors count them, though WGSL knows more line breaks.
  const skipTo = (end: number): void => {
    for (; at < end; at++) {
      if (source[at] === '\n' || (source[at] === '\r' && source[at + 1] !== '\n'))
        [line, lineStart] = [line + 1, at + 1];
    }
  };
  const skipComment = (): void => {
    const marks = /\/\*|\*\//g;
    marks.lastIndex = at + 2;
    for (let depth = 1; depth > 0;) {
      const mark = marks.exec(source) ?? fail('compile', 'This comment has no closing `*/`.', spanOf(2));
      depth += mark[0] === '/*' ? 1 : -1;
    }
    skipTo(marks.lastIndex);
  };
  const read = (): [Token['kind'], string] => {
    const name = match(NAME);
    if (name) return [KEYWORDS.has(name) || name === '_' ? 'symbol' : 'name', name];
    const number = match(NUMBER);
    if (number) {
      const rest = match(/\w+/y, at + number.length);
      if (rest) fail('compile', `\`${number}${rest}\` is not a WGSL number.`, spanOf(number.length + rest.length));
      return ['number', number];
    }
    const index = match(FAMILY_INDEX);
    if (index) return ['index', index];
    if (source[at] === '>' && lists.closes()) return ['symbol', TEMPLATE_CLOSE];
    return ['symbol', match(SYMBOL) ?? fail('compile', describe(match(/./suy)!), spanOf(1))];
  };

  while (at < source.length) {
    const blank = match(BLANK);
    if (blank) skipTo(at + blank.length);
    else if (source.startsWith('/*', at)) skipComment();
    else {
      const [kind, text] = read();
      const token = { kind, text, span: spanOf(text.length) };
      if (kind === 'symbol') lists.see(token, tokens.at(-1));
      tokens.push(token);
      at += text.length;
    }
  }
  tokens.push({ kind: 'end', text: '', span: spanOf(0) });
  return tokens;
}
