import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { Attribute, Block, Clause, ConstAssert, Expression, For, If, Statement, Variable } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { attributes, expression, name, templateList, unary } from './expressions.ts';

const ASSIGNMENT = /^([-+*/%&|^]|<<|>>)?=$/;

export function block(cursor: Cursor, held: Attribute[] = attributes(cursor)): Block {
  const { span } = cursor.token;
  cursor.expect('{');
  const body: Statement[] = [];
  while (!cursor.take('}')) {
    if (cursor.token.kind === 'end' || cursor.at('fn')) fail('compile', 'This `{` has no closing `}`.', span);
    if (!cursor.take(';')) body.push(cursor.nested(() => statement(cursor)));
  }
  return { kind: 'block', attributes: held, body, span: cursor.since(span) };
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
  if (held[0]) fail('compile', `\`@${held[0].name}\` cannot stand before this statement.`, held[0].span);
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
  return target?.kind === 'call' ? { kind: 'invoke', call: target, span: target.span } : cursor.expected('`=`', true);
}

export function variable(cursor: Cursor, held: Attribute[]): Variable {
  const { text, span } = cursor.next();
  const keyword = text as Variable['keyword'];
  const template = templateList(cursor);
  const declared = cursor.name(`a name after \`${keyword}\``);
  const type = cursor.take(':') ? name(cursor, 'a type') : null;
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
  cursor.expect('{');
  const clauses: Clause[] = [];
  while (!cursor.take('}')) clauses.push(clause(cursor));
  return { kind: 'switch', attributes: held, value, bodyAttributes, clauses, span: cursor.since(span) };
}

function clause(cursor: Cursor): Clause {
  const { span } = cursor.token;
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
