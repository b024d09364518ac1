// Nodes that passes make too often to parse each time.
import type { Span } from '../../base/diagnostic.ts';
import type { Block, Call, Expression, Name, Statement } from './ast.ts';

export function nameNode(name: string, span: Span, template: Expression[] = []): Name {
  return { kind: 'name', name, template, span };
}

export function callNode(callee: string | Name, args: Expression[], span: Span): Call {
  return { kind: 'call', callee: typeof callee === 'string' ? nameNode(callee, span) : callee, args, span };
}

export function blockNode(body: Statement[], span: Span): Block {
  return { kind: 'block', attributes: [], body, span };
}
