// The parser recovers from errors in panic mode, without unwinding. After a mistake the cursor is *lost*: it shows the end
// of the file, so each rule under way finishes with what it has, and a missing name is ''. The nearest list of fields,
// statements or declarations then skips to its next item, which it knows by punctuation and indentation.
import { error, sameSpan, withoutVia, type Diagnostic, type Fix, type Span } from '../../base/diagnostic.ts';
import { TEMPLATE_CLOSE, TEMPLATE_OPEN, type Token } from './lexer.ts';

/** How deep a tree may be, a chain such as `a + b + c` included. Every pass recurses; Tint stops at 512. */
export const MAX_DEPTH = 600;
export const TOO_DEEP = 'This nests too deeply. Split it up with `let` or a function.';
const MAX_ERRORS = 20;
const TOO_MANY = `This file has more than ${MAX_ERRORS} syntax errors. Those from here on are not shown.`;

const spelled = (text: string): string => text.replace(TEMPLATE_OPEN, '<').replace(TEMPLATE_CLOSE, '>');
const shown = (text: string): string => `\`${spelled(text)}\``;

/** It may end in another file, or in an argument of a macro that stands before its start. */
function preprocessedSpan(whole: Span, start: Span, end: Span): Span {
  const isAfter = end.file === start.file && (whole.endLine - start.endLine || whole.endColumn - start.endColumn) >= 0;
  const { first, macro } = start.origin!;
  const origin = {
    first,
    last: end.origin!.last,
    macro: macro && sameSpan(withoutVia(start), end) ? macro : undefined,
  };
  return { ...withoutVia(isAfter ? whole : start), origin };
}

/** The parser's place in the tokens, and the errors so far. */
export class Cursor {
  readonly diagnostics: Diagnostic[] = [];
  /** Whether the file has as many `}` as `{`. */
  readonly balanced: boolean;
  index = 0;
  lost = false;
  /** Errors are not reported, since an earlier one is their likely cause. */
  muted = false;
  /** The indentation of the statement or declaration under way. */
  indent: number;
  /** Where the last `#0` was taken. */
  lastFamilyIndex = -1;
  private depth = 0;

  constructor(private readonly tokens: Token[]) {
    this.balanced = tokens.reduce((open, { text }) => open + Number(text === '{') - Number(text === '}'), 0) === 0;
    this.indent = tokens.reduce((least, { text, indent }) => (text ? Math.min(least, indent) : least), Infinity);
  }

  get token(): Token {
    return this.lost ? this.tokens.at(-1)! : this.peek();
  }

  /** A token near the cursor, even while it is lost. */
  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? this.tokens.at(-1)!;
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
    if (this.token.kind === 'name') return this.next().text;
    this.expected(what);
    return '';
  }

  /** Takes the first character of a token such as `--`, and leaves the rest. */
  split(): void {
    const { text, span } = this.token;
    this.tokens[this.index] = { ...this.token, text: text.slice(1), span: { ...span, column: span.column + 1 } };
  }

  /** Notes an error after which parsing can go straight on. A line gets one error at most. */
  report(message: string, at: Span, fix?: Fix): void {
    const { diagnostics } = this;
    const last = diagnostics.at(-1);
    if (this.lost || this.muted || diagnostics.length > MAX_ERRORS || (last?.file === at.file && at.line <= last.line))
      return;
    diagnostics.push(error('compile', diagnostics.length < MAX_ERRORS ? message : TOO_MANY, at, fix));
    // With a brace missing, the rest of the declaration may be nested wrongly.
    this.muted = !this.balanced;
  }

  fail(message: string, at: Span): void {
    this.report(message, at);
    this.lost = true;
  }

  /** `closer`: the thing should have followed what came before, so that is the line to blame. */
  expected(what: string, closer = false): void {
    const { token } = this;
    if (token.mistake) return this.fail(token.mistake, token.span);
    const previous = this.tokens[this.index - 1];
    const atEnd = token.kind === 'end';
    const isApart = previous && (previous.span.line < token.span.line || previous.span.file !== token.span.file);
    const span = previous && (atEnd || (closer && isApart)) ? previous.span : token.span;
    this.fail(`Expected ${what}, but found ${atEnd ? 'the end of the file' : shown(token.text)}.`, span);
  }

  /** Skips to the first token that passes `stops`, or to the end, and gives that token's text. */
  skipTo(stops: (token: Token) => boolean): string {
    while (this.peek().kind !== 'end' && !stops(this.peek())) this.index++;
    return this.peek().text;
  }

  /** From `start` to the last token taken. What is unfinished reaches to the next token, as more may be typed there. */
  since(start: Span): Span {
    const { span } = this.peek(this.lost ? 0 : -1);
    const [endLine, endColumn] = this.lost ? [span.line, span.column] : [span.endLine, span.endColumn];
    const whole = { file: start.file, line: start.line, column: start.column, endLine, endColumn };
    return start.origin && span.origin ? preprocessedSpan(whole, start, span) : whole;
  }

  /** The tokens taken since `index`, with a space wherever anything stood between two. */
  textSince(index: number): string {
    const taken = this.tokens.slice(index, this.index);
    const apart = ({ span }: Token, before: Token | undefined): boolean =>
      before !== undefined && (before.span.endLine !== span.line || before.span.endColumn !== span.column);
    return taken.map((token, i) => (apart(token, taken[i - 1]) ? ' ' : '') + spelled(token.text)).join('');
  }

  /** Items with commas between and maybe after them, up to and including `close`. */
  list<T>(close: string, item: () => T, recover?: (start: number) => void): T[] {
    const items: T[] = [];
    while (!this.lost && !this.take(close)) {
      const start = this.index;
      items.push(item());
      if (!this.take(',') && !this.at(close)) this.expected(`\`,\` or ${shown(close)}`, true);
      if (this.lost) recover?.(start);
    }
    return items;
  }

  /** Bounds the parser's own recursion. Past the bound, the rest of the file is given up. */
  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_DEPTH / 2) {
      this.fail(TOO_DEEP, this.token.span);
      this.index = this.tokens.length - 1;
      this.muted = true;
    }
    const parsed = parse();
    this.depth--;
    return parsed;
  }
}
