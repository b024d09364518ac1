import { isMap, isScalar, isSeq, type LineCounter, type Pair, type ParsedNode, type Scalar } from 'yaml';
import type { Code } from '../base/codes.ts';
import { error, warning, type Diagnostic, type Fix, type Span } from '../base/diagnostic.ts';
import { capture, fail } from '../base/outcome.ts';
import { didYouMean, listed, respelling } from '../base/suggest.ts';
import type { Dialect } from './expr-parser.ts';
import { LIMITS } from './limits.ts';

/** A block of YAML and its place in its file. */
export interface YamlSource {
  text: string;
  lines: LineCounter;
  /** The line above the text. */
  opening: Span;
  /** How many have been found in it. */
  diagnostics: number;
}

export function spanIn({ lines, opening }: YamlSource, start: number, end: number): Span {
  const [from, to] = [lines.linePos(start), lines.linePos(end)];
  const { file, line } = opening;
  return { file, line: line + from.line, column: from.col, endLine: line + to.line, endColumn: to.col };
}

/**
 * A place in a block, whether or not anything is written there, and the list that its diagnostics go to.
 * `root.at('accept', 'inputs', 0, 'name').span` is where a field is; spans are worked out only when asked for.
 */
export class Field {
  /** Undefined where nothing is written. To FKC, null is nothing. */
  readonly node: ParsedNode | undefined;

  constructor(
    private readonly source: YamlSource,
    private readonly written: ParsedNode | null | undefined,
    private readonly sink: Diagnostic[],
    private readonly parent?: Field,
    private readonly step?: string | number,
    private readonly key?: ParsedNode,
  ) {
    this.node = !written || (isScalar(written) && written.value === null) ? undefined : written;
  }

  at(...path: (string | number)[]): Field {
    return path.reduce<Field>((field, step) => field.child(step), this);
  }

  private child(step: string | number): Field {
    const { source, node, sink } = this;
    if (typeof step === 'string') {
      const pair = isMap(node) ? node.items.find(({ key }) => (key as Scalar).source === step) : undefined;
      return new Field(source, pair?.value, sink, this, step, pair?.key);
    }
    if (isSeq(node)) return new Field(source, node.items[step] as ParsedNode, sink, this, step);
    // A lone value may stand for a list of one.
    return step === 0 ? this : new Field(source, undefined, sink, this, step);
  }

  /** A list's items; a lone value is one. */
  items(): Field[] {
    if (isSeq(this.node)) return this.node.items.map((_, i) => this.child(i));
    return this.node ? [this] : [];
  }

  itemsAt(...path: string[]): Field[] {
    return this.at(...path).items();
  }

  /** A mapping's keys and values, those without a value too. To Assay, a key that starts with `x-` is not there. */
  entries(dialect: Dialect = 'assay'): [string, Field][] {
    const pairs: Pair<ParsedNode, ParsedNode | null>[] = isMap(this.node) ? this.node.items : [];
    return pairs.flatMap(({ key, value }): [string, Field][] => {
      const name = (key as Scalar).source!;
      if (dialect === 'assay' && name.startsWith('x-')) return [];
      return [[name, new Field(this.source, value, this.sink, this, name, key)]];
    });
  }

  keys(): string[] {
    return this.entries().map(([name]) => name);
  }

  /** The same place, with its diagnostics going to another list. */
  into(sink: Diagnostic[]): Field {
    return new Field(this.source, this.written, sink, this.parent, this.step, this.key);
  }

  get isList(): boolean {
    return isSeq(this.node);
  }

  get isMap(): boolean {
    return isMap(this.node);
  }

  /** A key with nothing after it, not even `~` or `null`. */
  get isBlank(): boolean {
    return this.key !== undefined && !this.node && !(this.written as Scalar | null)?.source;
  }

  /** The number that this key or item is the rest of, where YAML has cut one at a comma: `1,024` for its `024`. */
  get cutNumber(): { text: string; span: Span } | undefined {
    const { text } = this.source;
    const start = (this.key ?? this.node)?.range[0] ?? 0;
    if (text[start - 1] !== ',') return undefined;
    const head = /\d[\d.,]*(?<=\d,)$/.exec(text.slice(Math.max(0, start - 40), start));
    const tail = /^\d+(,\d+)*(\.\d+)?(e[-+]?\d+)?/i.exec(text.slice(start, start + 40));
    if (!head || !tail) return undefined;
    return { text: head[0] + tail[0], span: spanIn(this.source, start - head[0].length, start + tail[0].length) };
  }

  /** A scalar as YAML reads it. */
  get value(): unknown {
    return isScalar(this.node) ? this.node.value : undefined;
  }

  /** A scalar as it is written, less any quotes: `1.0` stays "1.0". */
  get text(): string | undefined {
    return isScalar(this.node) ? this.node.source : undefined;
  }

  /** The rest of the line, from where this is written. */
  get restOfLine(): string {
    const start = this.node?.range[0] ?? this.source.text.length;
    return this.source.text.slice(start, start + 200).split('\n')[0]!;
  }

  /** How a message speaks of it. */
  get label(): string {
    if (typeof this.step === 'string') return `\`${this.step}\``;
    return this.parent ? `an item of ${this.parent.label}` : 'the block';
  }

  /** The value, inside any quotes. What is absent, or takes several lines, is shown by `keySpan`. */
  get span(): Span {
    const { node } = this;
    if (!node) return this.keySpan;
    const quote = isScalar(node) && node.type?.startsWith('QUOTE') ? 1 : 0;
    const span = spanIn(this.source, node.range[0] + quote, node.range[1] - quote);
    return span.line === span.endLine ? span : this.keySpan;
  }

  /** The key; for an item, its first line; for what is absent, that of what should hold it. */
  get keySpan(): Span {
    if (this.key) return spanIn(this.source, this.key.range[0], this.key.range[1]);
    if (!this.parent) return this.source.opening;
    if (!this.node) return this.parent.keySpan;
    const [start, end] = this.node.range;
    return spanIn(this.source, start, Math.min(end, start + this.restOfLine.length));
  }

  /** Where `word` is in the value, in any letter case, looking first among a rule's arguments. */
  spanOf(word: string): Span | undefined {
    const { text = '', span } = this;
    if (span.line !== span.endLine || span.endColumn - span.column !== text.length) return undefined;
    const wanted = word.toLowerCase();
    const whole = [...text.matchAll(/[^\s(),]+/g)].filter(([part]) => part.toLowerCase() === wanted);
    const start = text === word ? 0 : (whole.find(({ index }) => index > 0) ?? whole[0])?.index;
    if (start === undefined) return undefined;
    return { ...span, column: span.column + start, endColumn: span.column + start + word.length };
  }

  report(diagnostics: Diagnostic[]): void {
    for (const diagnostic of diagnostics) this.sink.push(diagnostic);
  }

  error(code: Code, message: string, at: Span = this.span, fix?: Fix): undefined {
    this.count(1);
    this.sink.push(error(code, message, at, fix));
  }

  warn(code: Code, message: string, at: Span = this.span, fix?: Fix): undefined {
    this.count(1);
    this.sink.push(warning(code, message, at, fix));
  }

  private count(found: number): void {
    if ((this.source.diagnostics += found) > LIMITS.reported)
      fail(
        'LimitExceeded',
        `This block has over ${LIMITS.reported} errors and warnings, so the rest of it is not read.`,
        this.source.opening,
      );
  }

  /** Reports that `word`, at `at`, is none of `known`: `sentence`, then what was likely meant or else all that could be. */
  unknown(
    code: Code,
    sentence: string,
    word: string,
    known: readonly string[],
    severity: 'error' | 'warn' = 'error',
    at = this.spanOf(word),
  ): undefined {
    const choices = didYouMean(word, known) || ` The choices are: ${listed(known)}.`;
    this[severity](code, sentence + choices, at, at && respelling(word, known, at));
  }

  /** Reports a value that breaks a rule. If `word` of it is nearly one of `known`, that is suggested. */
  malformed(
    code: Code,
    sentence: string,
    word: string,
    known: readonly string[],
    severity: 'error' | 'warn' = 'error',
  ): undefined {
    const at = known.includes(word) ? undefined : this.spanOf(word);
    this[severity](code, sentence + (at ? didYouMean(word, known) : ''), this.span, at && respelling(word, known, at));
  }

  /** The result of `work`, or else its failure reported. */
  attempt<T>(work: () => T): T | undefined {
    const outcome = capture(work);
    if (outcome.ok) return outcome.value;
    this.count(outcome.diagnostics.length);
    this.report(outcome.diagnostics);
    return undefined;
  }

  /** Reports a word that is written here and is not one of `known`. True if there is none. */
  oneOf(known: readonly string[], code: Code, severity: 'error' | 'warn' = 'error'): boolean {
    const word = this.text;
    if (word === undefined || known.includes(word)) return true;
    this.unknown(code, `\`${word}\` is not a value of ${this.label}.`, word, known, severity);
    return false;
  }
}
