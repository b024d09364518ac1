import type { Fix, Span } from '../../base/diagnostic.ts';
import type { Attribute, Expression, Name } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { TEMPLATE_CLOSE, TEMPLATE_OPEN } from './lexer.ts';
import { mayHold, PRECEDENCE } from './operators.ts';

export function expression(cursor: Cursor): Expression {
  return binary(cursor, 1);
}

export const PARENTHESES = 'Add parentheses, as C would group this';

function parentheses({ file, line, column, endLine, endColumn }: Span): Fix {
  const start = { file, line, column, endLine: line, endColumn: column };
  const end = { file, line: endLine, column: endColumn, endLine, endColumn };
  return {
    title: PARENTHESES,
    edits: [
      { span: start, text: '(' },
      { span: end, text: ')' },
    ],
  };
}

function binary(cursor: Cursor, least: number): Expression {
  let left = unary(cursor);
  for (;;) {
    const { text, span } = cursor.token;
    // Within an expression, `a--b` is `a - (-b)`.
    const op = text === '--' ? '-' : text;
    const level = PRECEDENCE.get(op) ?? 0;
    if (level < least) return left;
    if (text === '--') cursor.split();
    else cursor.next();
    const right = binary(cursor, level + 1);
    for (const [operand, side] of [[left, 'left'] as const, [right, 'right'] as const]) {
      if (operand.kind === 'binary' && !mayHold(op, operand.op, side)) {
        cursor.report(
          `WGSL needs parentheses to mix \`${operand.op}\` and \`${op}\`.`,
          span,
          parentheses(operand.span),
        );
      }
    }
    left = { kind: 'binary', op, left, right, span: cursor.since(left.span) };
  }
}

export function unary(cursor: Cursor): Expression {
  return cursor.nested(() => {
    const { text, span } = cursor.token;
    if (text === '--') cursor.split();
    else if (['-', '!', '~', '*', '&'].includes(text)) cursor.next();
    else return postfix(cursor, primary(cursor));
    return { kind: 'unary', op: text[0]!, operand: unary(cursor), span: cursor.since(span) };
  });
}

function primary(cursor: Cursor): Expression {
  const { kind, text, span } = cursor.token;
  if (kind === 'number' || text === 'true' || text === 'false') {
    cursor.next();
    return { kind: 'literal', text, span };
  }
  if (kind === 'index') {
    cursor.lastFamilyIndex = cursor.index;
    return { kind: 'name', name: cursor.next().text, template: [], span };
  }
  if (cursor.take('(')) {
    const inner = expression(cursor);
    cursor.expect(')');
    return { kind: 'paren', inner, span: cursor.since(span) };
  }
  const callee = templatedName(cursor, 'an expression');
  if (!cursor.take('(')) return callee;
  return { kind: 'call', callee, args: cursor.list(')', () => expression(cursor)), span: cursor.since(span) };
}

function postfix(cursor: Cursor, object: Expression): Expression {
  for (;;) {
    if (cursor.take('.')) {
      object = { kind: 'member', object, member: cursor.name('a member name'), span: cursor.since(object.span) };
    } else if (cursor.take('[')) {
      const index = expression(cursor);
      cursor.expect(']');
      object = { kind: 'index', object, index, span: cursor.since(object.span) };
    } else return object;
  }
}

export function templatedName(cursor: Cursor, what: string): Name {
  const { index } = cursor;
  const { span } = cursor.peek();
  const parsed: Name = {
    kind: 'name',
    name: cursor.name(what),
    template: templateList(cursor),
    span: cursor.since(span),
  };
  return cursor.lastFamilyIndex > index ? { ...parsed, written: cursor.textSince(index) } : parsed;
}

export function templateList(cursor: Cursor): Expression[] {
  if (!cursor.take(TEMPLATE_OPEN)) return [];
  if (cursor.at(TEMPLATE_CLOSE)) cursor.expected('a template argument');
  return cursor.list(TEMPLATE_CLOSE, () => expression(cursor));
}

export function attributes(cursor: Cursor): Attribute[] {
  const found: Attribute[] = [];
  while (cursor.at('@')) {
    const { span } = cursor.next();
    const name = cursor.at('const') || cursor.at('diagnostic') ? cursor.next().text : cursor.name('an attribute');
    const args = cursor.take('(') ? cursor.list(')', () => expression(cursor)) : [];
    found.push({ kind: 'attribute', name, args, span: cursor.since(span) });
  }
  return found;
}
