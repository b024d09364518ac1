// Splits a file into preprocessing tokens and directives. These tokens are coarser than WGSL's, as C's are: `2d` is one
// number, so that it can be pasted, and no `<` opens a template list until the macros have been expanded.
import { LRUCache } from 'lru-cache';
import { error, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import { plainText } from '../../base/text.ts';
import { BLANK, endOfBlockComment, LINE_COMMENT, NAME, SYMBOL, UNCLOSED_COMMENT } from '../syntax/lexer.ts';
import { LIMITS } from './limits.ts';

export interface PpToken {
  kind: 'name' | 'number' | 'string' | 'symbol';
  text: string;
  span: Span;
  /** Blank space or a comment stands before it. */
  spaced: boolean;
  /** Set where a macro wrote it. `span` is then the macro's use. */
  macro?: { name: string; at: Span };
  /** It was met inside its own macro's expansion, and is never expanded. */
  painted?: true;
}

export interface Directive {
  kind: 'directive';
  /** Empty for a lone `#`. */
  name: string;
  args: PpToken[];
  /** From the `#` to its last token. */
  span: Span;
}

export interface Scanned {
  items: (PpToken | Directive)[];
  /** A comment that never ends. */
  mistake?: Diagnostic;
}

const SPLICE = /\\[ \t]*\n/y;
const ENDS_IN_BACKSLASH = /\\[ \t]*$/;
const FORMS: [PpToken['kind'], RegExp][] = [
  ['name', NAME],
  ['number', /0[xX](?:[pP][+-]\d|[\w.])*|\.?\d(?:[eE][+-]\d|[\w.])*/y],
  ['string', /"[^"\n]*"/y],
  ['symbol', new RegExp(`##|#\\d+|::|${SYMBOL.source}|[\\ud800-\\udbff][\\udc00-\\udfff]|[^]`, 'y')],
];

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : undefined;
}

function formAt(text: string, at: number): [PpToken['kind'], string] {
  for (const [kind, pattern] of FORMS) {
    const found = matchAt(pattern, text, at);
    if (found) return [kind, found];
  }
  return ['symbol', ''];
}

/** The kind of token that `text` is, unless it is several. */
export function kindOfToken(text: string): PpToken['kind'] | undefined {
  const [kind, found] = formAt(text, 0);
  return found === text ? kind : undefined;
}

export function spanning(first: Span, { endLine, endColumn }: Span): Span {
  return { file: first.file, line: first.line, column: first.column, endLine, endColumn };
}

/** As they were written, with a space wherever anything stood between two. */
export function spell(tokens: PpToken[]): string {
  return tokens.map(({ text, spaced }, i) => (spaced && i > 0 ? ` ${text}` : text)).join('');
}

class Scanner {
  private readonly items: Scanned['items'] = [];
  private at = 0;
  private line = 1;
  private lineStart = 0;
  private startsLine = true;
  private spaced = true;
  /** The directive whose line this is. */
  private directive: Directive | undefined;
  /** The braces that are open in an `#import`, which goes on until they close. */
  private braces = 0;

  constructor(
    private readonly text: string,
    private readonly file: string,
  ) {}

  run(): Scanned {
    const { text, items } = this;
    while (this.at < text.length) {
      const blank = matchAt(BLANK, text, this.at);
      const splice = blank ? undefined : matchAt(SPLICE, text, this.at);
      if (blank) this.skipBlank(blank);
      else if (splice) this.skipTo(this.at + splice.length);
      else if (text.startsWith('//', this.at)) this.skipLineComment();
      else if (text.startsWith('/*', this.at)) {
        const end = endOfBlockComment(text, this.at);
        if (end === undefined) return { items, mistake: error('compile', UNCLOSED_COMMENT, this.spanOf('/*')) };
        this.skipTo(end);
        this.spaced = true;
      } else this.read();
    }
    return { items };
  }

  private skipTo(end: number): void {
    for (; this.at < end; this.at++) {
      if (this.text[this.at] !== '\n') continue;
      this.line++;
      this.lineStart = this.at + 1;
    }
  }

  private skipBlank(blank: string): void {
    this.skipTo(this.at + blank.length);
    this.spaced = true;
    if (!blank.includes('\n') || this.braces > 0) return;
    this.startsLine = true;
    this.directive = undefined;
  }

  /** Outside a directive a comment is WGSL's, which no backslash continues. */
  private skipLineComment(): void {
    for (;;) {
      const comment = matchAt(LINE_COMMENT, this.text, this.at)!;
      this.at += comment.length;
      if (!this.directive || this.text[this.at] !== '\n' || !ENDS_IN_BACKSLASH.test(comment)) return;
      this.skipTo(this.at + 1);
    }
  }

  private spanOf(text: string): Span {
    const { file, line } = this;
    const column = this.at - this.lineStart + 1;
    return { file, line, column, endLine: line, endColumn: column + text.length };
  }

  private read(): void {
    const { directive, spaced } = this;
    const [kind, text] = formAt(this.text, this.at);
    const span = this.spanOf(text);
    this.at += text.length;
    if (text === '#' && this.startsLine && this.text[this.at] !== '{') {
      this.directive = { kind: 'directive', name: '', args: [], span };
      this.items.push(this.directive);
    } else if (directive?.name === '') directive.name = text;
    else this.add({ kind, text, span, spaced }, directive?.args ?? this.items);
    if (directive) directive.span = spanning(directive.span, span);
    if (directive?.name === 'import')
      this.braces = Math.max(0, this.braces + Number(text === '{') - Number(text === '}'));
    this.startsLine = this.spaced = false;
  }

  /** A line may be continued in the middle of a token. */
  private add(token: PpToken, list: Scanned['items']): void {
    const previous = list.at(-1);
    const isSplit = previous && !token.spaced && previous.span.endLine < token.span.line;
    if (!isSplit || previous.kind === 'directive' || previous.text.length > LIMITS.tokenLength)
      return void list.push(token);
    const text = previous.text + token.text;
    const kind = kindOfToken(text);
    if (kind) list[list.length - 1] = { ...previous, kind, text, span: spanning(previous.span, token.span) };
    else list.push(token);
  }
}

const scans = new LRUCache<string, Scanned>({ maxSize: 2 ** 21, sizeCalculation: (_, key) => key.length });

/** The result is shared, and must not be changed. */
export function scan(text: string, file: string): Scanned {
  const key = `${file}\0${text}`;
  const scanned = scans.get(key) ?? new Scanner(plainText(text), file).run();
  scans.set(key, scanned);
  return scanned;
}

/** The tokens of a text that is in no file, such as a value of `defines`. All of them are placed at `span`. */
export function tokensAt(text: string, span: Span): PpToken[] {
  const { items } = new Scanner(`; ${plainText(text).replace(/\n(?=[ \t]*#)/g, '\\\n')}`, span.file).run();
  return items.slice(1).flatMap((item) => (item.kind === 'directive' ? [] : { ...item, span }));
}
