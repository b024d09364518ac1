// A recursive-descent parser for all of WGSL and Assay's extensions. It checks the grammar alone: the adapter's compiler checks the rest.
import { startOf, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import { failWith, type Outcome } from '../../base/outcome.ts';
import type { Attribute, Declaration, Directive, Field, Fn, Module, Node, Parameter } from './ast.ts';
import { Cursor, MAX_DEPTH, TOO_DEEP } from './cursor.ts';
import { attributes, expression, templatedName } from './expressions.ts';
import { TEMPLATE_CLOSE, TEMPLATE_OPEN, tokenize, type Token } from './lexer.ts';
import { block, constAssert, openBrace, statement, variable } from './statements.ts';
import { eachChild } from './tree.ts';

const DECLARES = /^(fn|struct|var|const|override|alias|const_assert|let|enable|requires)$/;

export function parse(source: string, file: string): Outcome<Module> {
  const { module, diagnostics } = parsePartial(tokenize(source, file), file);
  return diagnostics.length === 0 ? { ok: true, value: module } : { ok: false, diagnostics };
}

/** The tree of whatever could be read, for the editor. With errors it has gaps, and must not be lowered. */
export function parsePartial(tokens: Token[], file: string): { module: Module; diagnostics: Diagnostic[] } {
  const cursor = new Cursor(tokens);
  return { module: module(cursor, startOf(file)), diagnostics: cursor.diagnostics };
}

function quoted<T>(rule: (cursor: Cursor, span: Span) => T): (text: string, span: Span) => T {
  return (text, span) => {
    const cursor = new Cursor(tokenize(text, span.file).map((token) => ({ ...token, span })));
    const parsed = rule(cursor, span);
    return cursor.diagnostics.length === 0 ? parsed : failWith(cursor.diagnostics);
  };
}

/** Parses code that a pass adds. All of it is blamed on `span`. */
export const quote = {
  declarations: quoted((cursor, span) => module(cursor, span).declarations),
  statement: quoted(statement),
  expression: quoted(expression),
};

/** The first node that lies too deep. Chains of operators deepen the tree without deepening the parser. */
function tooDeepIn(node: Node, depth: number): Node | undefined {
  if (depth > MAX_DEPTH) return node;
  let found: Node | undefined;
  eachChild(node, (child) => (found ??= tooDeepIn(child, depth + 1)));
  return found;
}

/** A `var` that is indented deeper than the declarations is a local, left over from a broken function. */
function startsDeclaration(cursor: Cursor, { text, indent }: Token): boolean {
  return text === 'fn' || text === 'struct' || (DECLARES.test(text) && indent <= cursor.indent);
}

function module(cursor: Cursor, span: Span): Module {
  const directives: Directive[] = [];
  const declarations: Declaration[] = [];
  while (cursor.token.kind !== 'end') {
    const { text, span } = cursor.token;
    const start = cursor.index;
    if (text === 'enable' || text === 'requires' || text === 'diagnostic') {
      // An included file may have its own, and may declare things before those of the file that includes it.
      if (declarations.at(-1)?.span.file === span.file)
        cursor.report(`\`${text}\` must come before every declaration.`, span);
      directives.push(directive(cursor, text));
    } else if (!cursor.take(';')) {
      const parsed = declaration(cursor);
      const deep = parsed && tooDeepIn(parsed, 1);
      if (deep) cursor.report(TOO_DEEP, deep.span);
      else if (parsed) declarations.push(parsed);
    }
    if (!cursor.lost && !cursor.muted) continue;
    if (cursor.index === start) cursor.next();
    cursor.skipTo(
      (token) => startsDeclaration(cursor, token) || (token.text === '@' && token.span.column <= cursor.indent),
    );
    cursor.lost = cursor.muted = false;
  }
  return { kind: 'module', directives, declarations, span };
}

function directive(cursor: Cursor, keyword: Directive['keyword']): Directive {
  const { span } = cursor.next();
  const word = (): string => cursor.name('a name') + (cursor.take('.') ? `.${cursor.name('a name')}` : '');
  if (keyword === 'diagnostic') cursor.expect('(');
  const words = cursor.list(keyword === 'diagnostic' ? ')' : ';', word);
  if (keyword === 'diagnostic') cursor.expect(';');
  return { kind: 'directive', keyword, words, span: cursor.since(span) };
}

function declaration(cursor: Cursor): Declaration | undefined {
  const held = attributes(cursor);
  if (cursor.lost) cursor.lost = !/^(fn|var)$/.test(cursor.skipTo((token) => startsDeclaration(cursor, token)));
  if (cursor.at('fn')) return fn(cursor, held);
  if (held[0] && !cursor.at('var') && !cursor.at('override'))
    cursor.expected(`\`fn\` or \`var\` after \`@${held[0].name}\``);
  const { text, span } = cursor.token;
  if (cursor.take('struct')) {
    const declared = cursor.name('a name after `struct`');
    const generics = parameters(cursor);
    openBrace(cursor);
    return { kind: 'struct', name: declared, generics, members: fields(cursor, '}'), span: cursor.since(span) };
  }
  let parsed: Declaration | undefined;
  if (text === 'var' || text === 'const' || text === 'override') parsed = variable(cursor, held);
  else if (text === 'const_assert') parsed = constAssert(cursor);
  else if (cursor.take('alias')) {
    const declared = cursor.name('a name after `alias`');
    cursor.expect('=');
    parsed = { kind: 'alias', name: declared, type: templatedName(cursor, 'a type'), span: cursor.since(span) };
  } else if (text === 'let') cursor.fail('Outside a function, write `const` in place of `let`.', span);
  else cursor.expected('a declaration such as `fn`, `var`, `const` or `struct`');
  cursor.expect(';');
  return parsed;
}

function parameters(cursor: Cursor): Parameter[] {
  if (cursor.at('<')) cursor.fail('Generic parameters are bare names, as in `<E, N>`.', cursor.token.span);
  if (!cursor.take(TEMPLATE_OPEN)) return [];
  const names = new Set<string>();
  return cursor.list(TEMPLATE_CLOSE, () => {
    const { span } = cursor.token;
    const declared = cursor.name('the name of a parameter');
    if (names.has(declared)) cursor.report(`There are two parameters called \`${declared}\`.`, span);
    names.add(declared);
    return { kind: 'parameter', name: declared, span };
  });
}

function field(cursor: Cursor): Field {
  const held = attributes(cursor);
  const { span } = cursor.peek();
  const declared = cursor.name('a name');
  cursor.expect(':');
  return {
    kind: 'field',
    attributes: held,
    name: declared,
    type: templatedName(cursor, 'a type'),
    span: cursor.since(span),
  };
}

/** A struct's members or a function's parameters. After a mistake they go on at the next `name:`. */
function fields(cursor: Cursor, close: string): Field[] {
  const recover = (start: number): void => {
    const atField = (): boolean => cursor.index > start && cursor.peek().kind === 'name' && cursor.peek(1).text === ':';
    const ends = ({ text }: Token): boolean => DECLARES.test(text) && cursor.peek(1).text !== ':';
    const text = cursor.skipTo((token) => token.text === '{' || token.text === '}' || ends(token) || atField());
    cursor.lost = text !== close && !atField();
  };
  return cursor.list(close, () => field(cursor), recover);
}

/** A function's span is its `fn NAME`, so that a message about it does not mark its whole body. */
function fn(cursor: Cursor, held: Attribute[]): Fn {
  const start = cursor.next().span;
  const declared = cursor.name('a name after `fn`');
  const span = cursor.since(start);
  const generics = parameters(cursor);
  cursor.expect('(');
  const params = fields(cursor, ')');
  const returns = cursor.take('->');
  const resultAttributes = returns ? attributes(cursor) : [];
  const result = returns ? templatedName(cursor, 'a type') : null;
  return {
    kind: 'fn',
    attributes: held,
    name: declared,
    generics,
    params,
    resultAttributes,
    result,
    body: block(cursor),
    span,
  };
}
