// A recursive-descent parser for all of WGSL and Assay's extensions. It checks the grammar alone: the adapter's compiler judges the rest.
import { startOf, type Span } from '../../base/diagnostic.ts';
import { capture, fail, type Outcome } from '../../base/outcome.ts';
import type {
  Attribute,
  Declaration,
  Directive,
  Expression,
  Field,
  Fn,
  Module,
  Node,
  Parameter,
  Statement,
} from './ast.ts';
import { Cursor, MAX_DEPTH, tooDeep } from './cursor.ts';
import { attributes, expression, name } from './expressions.ts';
import { TEMPLATE_CLOSE, TEMPLATE_OPEN, tokenize } from './lexer.ts';
import { block, constAssert, statement, variable } from './statements.ts';
import { eachChild } from './tree.ts';

export function parse(source: string, file: string): Outcome<Module> {
  return capture(() => {
    const parsed = module(new Cursor(tokenize(source, file)), startOf(file));
    checkDepth(parsed, 0);
    return parsed;
  });
}

function generated(text: string, span: Span): Cursor {
  return new Cursor(tokenize(text, span.file).map((token) => ({ ...token, span })));
}

/** Parses code that a pass adds. All of it is blamed on `span`. */
export const quote = {
  declarations: (text: string, span: Span): Declaration[] => module(generated(text, span), span).declarations,
  statement: (text: string, span: Span): Statement => statement(generated(text, span)),
  expression: (text: string, span: Span): Expression => expression(generated(text, span)),
};

/** Chains of operators deepen the tree without deepening the parser. */
function checkDepth(node: Node, depth: number): void {
  if (depth > MAX_DEPTH) tooDeep(node.span);
  eachChild(node, (child) => checkDepth(child, depth + 1));
}

function module(cursor: Cursor, span: Span): Module {
  const directives: Directive[] = [];
  const declarations: Declaration[] = [];
  while (cursor.token.kind !== 'end') {
    const { text, span } = cursor.token;
    if (text === 'enable' || text === 'requires' || text === 'diagnostic') {
      if (declarations.length > 0) fail('compile', `\`${text}\` must come before every declaration.`, span);
      directives.push(directive(cursor, text));
    } else if (!cursor.take(';')) declarations.push(declaration(cursor));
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

function declaration(cursor: Cursor): Declaration {
  const held = attributes(cursor);
  const { text, span } = cursor.token;
  if (text === 'fn') return fn(cursor, held);
  if (held[0] && text !== 'var' && text !== 'override') cursor.expected(`\`fn\` or \`var\` after \`@${held[0].name}\``);
  if (cursor.take('struct')) {
    const declared = cursor.name('a name after `struct`');
    const generics = parameters(cursor);
    cursor.expect('{');
    return {
      kind: 'struct',
      name: declared,
      generics,
      members: cursor.list('}', () => field(cursor)),
      span: cursor.since(span),
    };
  }
  let parsed: Declaration;
  if (text === 'var' || text === 'const' || text === 'override') parsed = variable(cursor, held);
  else if (text === 'const_assert') parsed = constAssert(cursor);
  else if (cursor.take('alias')) {
    const declared = cursor.name('a name after `alias`');
    cursor.expect('=');
    parsed = { kind: 'alias', name: declared, type: name(cursor, 'a type'), span: cursor.since(span) };
  } else if (text === 'let') fail('compile', 'Outside a function, write `const` in place of `let`.', span);
  else return cursor.expected('a declaration such as `fn`, `var`, `const` or `struct`');
  cursor.expect(';');
  return parsed;
}

function parameters(cursor: Cursor): Parameter[] {
  if (cursor.at('<')) fail('compile', 'Generic parameters are bare names, as in `<E, N>`.', cursor.token.span);
  if (!cursor.take(TEMPLATE_OPEN)) return [];
  const names = new Set<string>();
  return cursor.list(TEMPLATE_CLOSE, () => {
    const { span } = cursor.token;
    const declared = cursor.name('the name of a parameter');
    if (names.has(declared)) fail('compile', `There are two parameters called \`${declared}\`.`, span);
    names.add(declared);
    return { kind: 'parameter', name: declared, span };
  });
}

function field(cursor: Cursor): Field {
  const held = attributes(cursor);
  const { span } = cursor.token;
  const declared = cursor.name('a name');
  cursor.expect(':');
  return { kind: 'field', attributes: held, name: declared, type: name(cursor, 'a type'), span: cursor.since(span) };
}

/** A function's span is its `fn NAME`, so that a message about it does not mark its whole body. */
function fn(cursor: Cursor, held: Attribute[]): Fn {
  const start = cursor.next().span;
  const declared = cursor.name('a name after `fn`');
  const span = cursor.since(start);
  const generics = parameters(cursor);
  cursor.expect('(');
  const params = cursor.list(')', () => field(cursor));
  const returns = cursor.take('->');
  const resultAttributes = returns ? attributes(cursor) : [];
  const result = returns ? name(cursor, 'a type') : null;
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
