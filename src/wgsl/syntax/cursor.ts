import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { TEMPLATE_CLOSE, TEMPLATE_OPEN, type Token } from './lexer.ts';

/** How deep a tree may be, a chain such as `a + b + c` included. Every pass recurses; Tint stops at 512. */
export const MAX_DEPTH = 600;

const spelled = (text: string): string => text.replace(TEMPLATE_OPEN, '<').replace(TEMPLATE_CLOSE, '>');
const shown = (text: string): string => `\`${spelled(text)}\``;

/** The parser's place in the tokens. */
export class Cursor {
  index = 0;
  /** Where the last `#0` was taken. */
  lastFamilyIndex = -1;
  private depth = 0;

  constructor(private readonly tokens: Token[]) {}

  get token(): Token {
    return this.tokens[this.index]!;
  }

  next(): Token {
    return this.tokens[this.index++]!;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  take(text: string): boolean {
    return this.at(text) && this.next() !== undefined;
  }

  expect(text: string): void {
    if (!this.take(text)) this.expected(shown(text), true);
  }

  name(what: string): string {
    return this.token.kind === 'name' ? this.next().text : this.expected(what);
  }

  /** Takes the first character of a token such as `--`, and leaves the rest. */
  split(): void {
    const { text, span } = this.token;
    this.tokens[this.index] = { kind: 'symbol', text: text.slice(1), span: { ...span, column: span.column + 1 } };
  }

  /** `closer`: the thing should have followed what came before, so that is the line to blame. */
  expected(what: string, closer = false): never {
    const { token } = this;
    const previous = this.tokens[this.index - 1];
    const atEnd = token.kind === 'end';
    const span = previous && (atEnd || (closer && previous.span.line < token.span.line)) ? previous.span : token.span;
    return fail('compile', `Expected ${what}, but found ${atEnd ? 'the end of the file' : shown(token.text)}.`, span);
  }

  /** From `start` to the last token taken. */
  since(start: Span): Span {
    const { endLine, endColumn } = this.tokens[this.index - 1]!.span;
    return { file: start.file, line: start.line, column: start.column, endLine, endColumn };
  }

  /** The tokens taken since `index`, with a space wherever anything stood between two. */
  textSince(index: number): string {
    const taken = this.tokens.slice(index, this.index);
    const apart = ({ span }: Token, before: Token | undefined): boolean =>
      before !== undefined && (before.span.endLine !== span.line || before.span.endColumn !== span.column);
    return taken.map((token, i) => (apart(token, taken[i - 1]) ? ' ' : '') + spelled(token.text)).join('');
  }

  /** Items with commas between and maybe after them, up to and including `close`. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.take(close)) {
      items.push(item());
      if (!this.take(',') && !this.at(close)) this.expected(`\`,\` or ${shown(close)}`, true);
    }
    return items;
  }

  /** Bounds the parser's own recursion. */
  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_DEPTH / 2) tooDeep(this.token.span);
    const parsed = parse();
    this.depth--;
    return parsed;
  }
}

export function tooDeep(at: Span): never {
  return fail('compile', 'This nests too deeply. Split it up with `let` or a function.', at);
}
