import type { Span } from '../../base/diagnostic.ts';
import type { Attribute, Block, Clause, ConstAssert, Expression, For, If, Statement, Variable } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { attributes, expression, templatedName, templateList, unary } from './expressions.ts';
import type { Token } from './lexer.ts';

const ASSIGNMENT = /^([-+*/%&|^]|<<|>>)?=$/;
const MODULE_ONLY = /^(fn|struct|alias|override)$/;
const MODULE_ATTRIBUTES = /^(compute|vertex|fragment|workgroup_size|must_use|group|binding|id)$/;

/** Whether the token starts a line that is indented no deeper than the statement under way, and so starts another. */
function startsAnew(cursor: Cursor, { text, span, indent }: Token): boolean {
  return span.column === indent && indent <= cursor.indent && !/^([)\]]|else)$/.test(text);
}

const isLandmark = ({ text }: Token): boolean => text === '{' || text === '}' || text === 'fn';

/** Takes a `{`, and gives its span. The cursor finds its place again there after a broken header. */
export function openBrace(cursor: Cursor): Span | undefined {
  if (!cursor.at('{')) cursor.expected('`{`', true);
  cursor.lost = cursor.skipTo((token) => isLandmark(token) || startsAnew(cursor, token)) !== '{';
  return cursor.lost ? undefined : cursor.next().span;
}

/** Whether a declaration of the module follows, which shows that a `}` is missing. */
function atDeclaration(cursor: Cursor): boolean {
  const { text, span } = cursor.token;
  const starts = MODULE_ONLY.test(text) || (text === '@' && MODULE_ATTRIBUTES.test(cursor.peek(1).text));
  return starts && (!cursor.balanced || span.column === 1);
}

/**
 * Parses each `item` between braces. After a mistake it skips to a token that `resumes`. A block among the skipped text
 * may be no block at all, so it goes to `onSkipped` with its errors muted. Gives the span from brace to brace.
 */
function braced(
  cursor: Cursor,
  item: () => void,
  resumes: (token: Token) => boolean,
  onSkipped?: (block: Block) => void,
): Span {
  const open = openBrace(cursor);
  const outer = cursor.indent;
  while (open && !cursor.take('}')) {
    if (cursor.token.kind === 'end' || atDeclaration(cursor)) {
      cursor.fail('This `{` has no closing `}`.', open);
      break;
    }
    const start = cursor.index;
    cursor.indent = cursor.token.indent;
    cursor.nested(item);
    if (!cursor.lost) continue;
    if (cursor.index === start && cursor.peek().text !== '{') cursor.next();
    const { muted } = cursor;
    while (cursor.skipTo((token) => isLandmark(token) || resumes(token)) === '{') {
      cursor.muted = true;
      const skipped = cursor.nested(() => block(cursor, []));
      onSkipped?.(skipped);
    }
    cursor.muted = muted;
    cursor.lost = false;
  }
  cursor.indent = outer;
  return cursor.since(open ?? cursor.peek().span);
}

export function block(cursor: Cursor, held: Attribute[] = attributes(cursor)): Block {
  const body: Statement[] = [];
  const span = braced(
    cursor,
    () => cursor.take(';') || body.push(statement(cursor)),
    (token) => startsAnew(cursor, token) || (cursor.peek(-1).text === ';' && token.text !== 'else'),
    (skipped) => body.push(skipped),
  );
  return { kind: 'block', attributes: held, body, span };
}

export function statement(cursor: Cursor): Statement {
  const held = attributes(cursor);
  const { span } = cursor.token;
  if (cursor.at('{')) return block(cursor, held);
  if (cursor.at('if')) return ifStatement(cursor, held);
  if (cursor.take('for')) return forStatement(cursor, held, span);
  if (cursor.take('switch')) return switchStatement(cursor, held, span);
  if (cursor.take('loop')) return { kind: 'loop', attributes: held, body: block(cursor), span: cursor.since(span) };
  if (cursor.take('while')) {
    return { kind: 'while', attributes: held, test: expression(cursor), body: block(cursor), span: cursor.since(span) };
  }
  if (held[0]) cursor.fail(`\`@${held[0].name}\` cannot stand before this statement.`, held[0].span);
  if (cursor.take('continuing')) return { kind: 'continuing', body: block(cursor), span: cursor.since(span) };
  const parsed = shortStatement(cursor, span);
  cursor.expect(';');
  return parsed;
}

function shortStatement(cursor: Cursor, span: Span): Statement {
  if (cursor.at('const_assert')) return constAssert(cursor);
  if (cursor.take('continue')) return { kind: 'continue', span };
  if (cursor.take('discard')) return { kind: 'discard', span };
  if (cursor.take('break')) {
    return { kind: 'break', test: cursor.take('if') ? expression(cursor) : null, span: cursor.since(span) };
  }
  if (cursor.take('return')) {
    return { kind: 'return', value: cursor.at(';') ? null : expression(cursor), span: cursor.since(span) };
  }
  return simpleStatement(cursor);
}

/** What may also stand in the header of a `for`. */
function simpleStatement(cursor: Cursor): Statement {
  const { kind, text, span } = cursor.token;
  if (text === 'var' || text === 'let' || text === 'const') return variable(cursor, []);
  if (kind !== 'name' && !['_', '(', '*', '&'].includes(text)) cursor.expected('a statement');
  const target = cursor.take('_') ? null : unary(cursor);
  const op = cursor.token.text;
  if (op === '=' || (target && (op === '++' || op === '--' || ASSIGNMENT.test(op)))) {
    cursor.next();
    const value = op.endsWith('=') ? expression(cursor) : null;
    return { kind: 'assign', target, op, value, span: cursor.since(span) };
  }
  if (target?.kind === 'call') return { kind: 'invoke', call: target, span: target.span };
  cursor.expected('`=`', true);
  return { kind: 'assign', target, op: '=', value: null, span };
}

export function variable(cursor: Cursor, held: Attribute[]): Variable {
  const { text, span } = cursor.next();
  const keyword = text as Variable['keyword'];
  const template = templateList(cursor);
  const declared = cursor.name(`a name after \`${keyword}\``);
  const type = cursor.take(':') ? templatedName(cursor, 'a type') : null;
  const init = cursor.take('=') ? expression(cursor) : null;
  if (!init && (keyword === 'let' || keyword === 'const')) cursor.expect('=');
  return {
    kind: 'variable',
    attributes: held,
    keyword,
    template,
    name: declared,
    type,
    init,
    span: cursor.since(span),
  };
}

export function constAssert(cursor: Cursor): ConstAssert {
  const { span } = cursor.next();
  return { kind: 'const_assert', test: expression(cursor), span: cursor.since(span) };
}

function ifStatement(cursor: Cursor, held: Attribute[]): If {
  const { span } = cursor.next();
  const test = expression(cursor);
  const then = block(cursor);
  let otherwise: If['otherwise'] = null;
  if (cursor.take('else')) {
    const next = attributes(cursor);
    otherwise = cursor.at('if') ? cursor.nested(() => ifStatement(cursor, next)) : block(cursor, next);
  }
  return { kind: 'if', attributes: held, test, then, otherwise, span: cursor.since(span) };
}

function forStatement(cursor: Cursor, held: Attribute[], span: Span): For {
  const upTo = <T>(close: string, parse: (cursor: Cursor) => T): T | null => {
    const part = cursor.at(close) ? null : parse(cursor);
    cursor.expect(close);
    return part;
  };
  cursor.expect('(');
  const init = upTo(';', simpleStatement);
  const test = upTo(';', expression);
  const update = upTo(')', simpleStatement);
  return { kind: 'for', attributes: held, init, test, update, body: block(cursor), span: cursor.since(span) };
}

function switchStatement(cursor: Cursor, held: Attribute[], span: Span): Statement {
  const value = expression(cursor);
  const bodyAttributes = attributes(cursor);
  const clauses: Clause[] = [];
  braced(
    cursor,
    () => clauses.push(clause(cursor)),
    ({ text }) => text === 'case' || text === 'default',
  );
  return { kind: 'switch', attributes: held, value, bodyAttributes, clauses, span: cursor.since(span) };
}

function clause(cursor: Cursor): Clause {
  const { span } = cursor.peek();
  const selectors: Expression[] = [];
  let isDefault = cursor.take('default');
  if (!isDefault) {
    if (!cursor.take('case')) cursor.expected('`case` or `default`');
    do {
      if (!isDefault && cursor.take('default')) isDefault = true;
      else selectors.push(expression(cursor));
    } while (cursor.take(',') && ![':', '{', '@'].includes(cursor.token.text));
  }
  cursor.take(':');
  return { kind: 'clause', selectors, isDefault, body: block(cursor), span: cursor.since(span) };
}
