// One WESL file, as the `wesl` package parses it, and the edits that make WGSL of it. The edits are made to Assay's own
// tokens, which keep their places exactly. The package's source map only guesses where a keyword or a bracket was.
import {
  childElems,
  filterValidElements,
  parseSrcModule,
  type AbstractElem,
  type AttributeElem,
  type ExpressionElem,
  type Ident,
  type Scope,
  type WeslAST,
} from 'wesl/core';
import { error, type Span } from '../../../base/diagnostic.ts';
import { fail, failWith } from '../../../base/outcome.ts';
import { plainText } from '../../../base/text.ts';
import type { Inactive } from '../branches.ts';
import { LIMITS } from '../limits.ts';
import { scan, type PpToken } from '../scanner.ts';
import { cutsAtModuleScope, NO_CONDITION } from './blocks.ts';

interface Range {
  start: number;
  end: number;
}

/** The truth of each name that a condition has tested so far, and how to find that of another. */
export interface Conditions {
  values: Record<string, boolean>;
  test(name: string, span: Span): boolean;
}

const attributesOf = (elem: AbstractElem): AttributeElem[] => ('attributes' in elem && elem.attributes) || [];
const isConditional = ({ attribute }: AttributeElem): boolean => /^@(if|elif|else)$/.test(attribute.kind);

function rangeOf(elem: AbstractElem): Range {
  const { start, end } = elem as Range;
  return { start: Math.min(start, attributesOf(elem)[0]?.start ?? start), end };
}

/** The index of the first of these sorted items that is past some point. */
function firstPast<Item>(items: Item[], isPast: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const firstRefIn = (item: Ident | Scope | undefined): number =>
  item && 'contents' in item ? firstRefIn(item.contents[0]) : item?.kind === 'ref' ? item.refIdentElem.start : Infinity;

/** The package takes the second `f` of `let f = f()` for the first, which in WGSL is in scope only after its statement. */
function declareAfterInitializers(root: Scope): void {
  const scopes = [root];
  for (const { contents } of scopes) {
    for (let at = contents.length - 1; at >= 0; at--) {
      const item = contents[at]!;
      if ('contents' in item) scopes.push(item);
      if (item.kind !== 'decl' || item.isGlobal) continue;
      for (let to = at; firstRefIn(contents[to + 1]) < (item.declElem?.end ?? 0); to++)
        [contents[to], contents[to + 1]] = [contents[to + 1]!, item];
    }
  }
}

export class WeslModule {
  readonly ast: WeslAST;
  readonly inactive: Inactive[] = [];
  /** The names that its functions declare. */
  readonly locals = new Set<string>();
  readonly tokens: PpToken[];
  private readonly lineStarts: number[];
  /** By where each starts. */
  private readonly edits = new Map<number, { end: number; tokens: PpToken[] }>();

  constructor(
    readonly file: string,
    written: string,
    modulePath: string[],
    private readonly conditions: Conditions,
  ) {
    const { items } = scan(written, file);
    const directive = items.find((item) => item.kind === 'directive');
    if (directive)
      fail('compile', 'WESL has no `#` directives. Use `@if` and `import`, or a `.wgsl` entry point.', directive.span);
    this.tokens = items as PpToken[];
    const text = plainText(written);
    this.lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    this.ast = parseSrcModule(
      { modulePath: modulePath.join('::'), debugFilePath: file, src: this.withoutBlocks(text) },
      { keepComments: false },
    );
    const errors = this.ast.diagnostics.filter(({ severity }) => severity === 'error').slice(0, LIMITS.errors);
    if (errors.length > 0) failWith(errors.map((one) => error('compile', sentence(one.message), this.spanOf(one))));
    declareAfterInitializers(this.ast.rootScope);
    this.translate();
  }

  spanOf({ start, end }: Range): Span {
    const [line, column] = this.positionOf(start);
    const [endLine, endColumn] = this.positionOf(Math.max(start, end));
    return { file: this.file, line, column, endLine, endColumn };
  }

  /** Of two edits that start together, the longer holds. */
  replace({ start, end }: Range, tokens: PpToken[] = []): void {
    if (end >= (this.edits.get(start)?.end ?? end)) this.edits.set(start, { end, tokens });
  }

  /** Leaves out the declarations that nothing uses. */
  keepOnly(used: ReadonlySet<AbstractElem | undefined>): void {
    for (const elem of this.ast.moduleElem.decls) if (!used.has(elem)) this.replace(rangeOf(elem));
  }

  /** Its tokens, as edited. */
  emit(): PpToken[] {
    let end = 0;
    return this.tokens.flatMap((token) => {
      const start = this.startOf(token);
      if (start < end) return [];
      const edit = this.edits.get(start);
      end = edit?.end ?? 0;
      return edit?.tokens ?? token;
    });
  }

  private positionOf(offset: number): [line: number, column: number] {
    const line = firstPast(this.lineStarts, (start) => start > offset);
    return [line, offset - this.lineStarts[line - 1]! + 1];
  }

  /** With blanks in place of what is cut, so that every offset holds. */
  private withoutBlocks(text: string): string {
    let kept = '';
    for (const { run, after } of cutsAtModuleScope(this.tokens, this.conditions.test)) {
      const range = { start: this.startOf(this.tokens[run[0]]!), end: this.endOf(this.tokens[run[1]]!) };
      if (after !== undefined) this.noteInactive(range, this.tokens[after]!.span);
      this.replace(range);
      kept += text.slice(kept.length, range.start);
      kept += ' '.repeat(Math.max(0, range.end - kept.length));
    }
    return kept + text.slice(kept.length);
  }

  /** A condition on a line of its own stays lit, as an `#if` does. */
  private noteInactive(range: Range, condition: Span): void {
    const { line, endLine } = this.spanOf(range);
    this.inactive.push({ file: this.file, line: condition.endLine < endLine ? condition.endLine + 1 : line, endLine });
  }

  /** Takes out imports, conditions, and what the conditions leave out. */
  private translate(): void {
    const pending: AbstractElem[] = [this.ast.moduleElem];
    for (const parent of pending) {
      if (parent.kind === 'decl' && !parent.ident.isGlobal) this.locals.add(parent.ident.originalName);
      if (parent.kind === 'import') this.replace(rangeOf(parent));
      const children = childElems(parent);
      for (const { attribute } of children.flatMap(attributesOf))
        if (attribute.kind === '@if' || attribute.kind === '@elif') this.readCondition(attribute.param.expression);
      const active = new Set(filterValidElements(children, this.conditions.values));
      for (const child of children) {
        const condition = attributesOf(child).find(isConditional);
        if (active.has(child)) pending.push(child);
        if (condition && active.has(child)) this.keep(child, condition, parent);
        else if (condition) this.leaveOut(child, condition);
      }
    }
  }

  private readCondition(whole: ExpressionElem): void {
    const pending = [whole];
    for (const elem of pending) {
      if (pending.length > LIMITS.nesting) fail('compile', 'This condition is too long.', this.spanOf(whole));
      if (elem.kind === 'ref') {
        const name = elem.ident.originalName;
        this.conditions.values[name] = this.conditions.test(name, this.spanOf(elem));
      } else if (elem.kind === 'binary-expression' && /^(&&|\|\|)$/.test(elem.operator.value))
        pending.push(elem.left, elem.right);
      else if (
        elem.kind === 'parenthesized-expression' ||
        (elem.kind === 'unary-expression' && elem.operator.value === '!')
      )
        pending.push(elem.expression);
      else if (elem.kind !== 'literal' || !/^(true|false)$/.test(elem.value))
        fail('compile', NO_CONDITION, this.spanOf(elem));
    }
  }

  /** What a conditional block declares is seen after it, so its braces go too. */
  private keep(elem: AbstractElem, condition: AttributeElem, parent: AbstractElem): void {
    const isBare = elem.kind === 'block' && parent.kind === 'block' && attributesOf(elem).length === 1;
    if (!isBare) return this.replace(condition);
    this.replace({ start: condition.start, end: elem.body[0] ? rangeOf(elem.body[0]).start : elem.end });
    this.replace({ start: elem.end - 1, end: elem.end });
  }

  private leaveOut(elem: AbstractElem, condition: AttributeElem): void {
    const range = rangeOf(elem);
    this.noteInactive(range, this.spanOf(condition));
    const isListed = elem.kind === 'member' || elem.kind === 'param';
    const next = isListed ? this.tokens[firstPast(this.tokens, (token) => this.endOf(token) > range.end)] : undefined;
    this.replace(next?.text === ',' ? { ...range, end: this.endOf(next) } : range);
  }

  private startOf({ span }: PpToken): number {
    return this.lineStarts[span.line - 1]! + span.column - 1;
  }

  private endOf({ span }: PpToken): number {
    return this.lineStarts[span.endLine - 1]! + span.endColumn - 1;
  }
}

/** In the style of Assay's other messages. */
function sentence(message: string): string {
  return `${message.charAt(0).toUpperCase()}${message
    .slice(1)
    .replace(/'([^']+)'/g, '`$1`')
    .replace(/\.$/, '')}.`;
}
