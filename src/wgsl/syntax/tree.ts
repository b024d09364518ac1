import type { Span } from '../../base/diagnostic.ts';
import type { Attribute, Block, Call, Expression, Loop, Name, Node, Statement } from './ast.ts';

/** The fields of each kind of node that hold nodes, in source order. */
const CHILDREN: { [N in Node as N['kind']]: (keyof N)[] } = {
  literal: [],
  name: ['template'],
  call: ['callee', 'args'],
  unary: ['operand'],
  binary: ['left', 'right'],
  member: ['object'],
  index: ['object', 'index'],
  paren: ['inner'],
  attribute: ['args'],
  variable: ['attributes', 'template', 'type', 'init'],
  block: ['attributes', 'body'],
  assign: ['target', 'value'],
  if: ['attributes', 'test', 'then', 'otherwise'],
  clause: ['selectors', 'body'],
  switch: ['attributes', 'value', 'bodyAttributes', 'clauses'],
  for: ['attributes', 'init', 'test', 'update', 'body'],
  while: ['attributes', 'test', 'body'],
  loop: ['attributes', 'body'],
  const_assert: ['test'],
  invoke: ['call'],
  continuing: ['body'],
  break: ['test'],
  continue: [],
  discard: [],
  return: ['value'],
  field: ['attributes', 'type'],
  parameter: [],
  struct: ['generics', 'members'],
  alias: ['type'],
  fn: ['attributes', 'generics', 'params', 'resultAttributes', 'result', 'body'],
  directive: [],
  module: ['directives', 'declarations'],
};

type Fields = Record<string, Node | Node[] | null>;

export function eachChild(node: Node, visit: (child: Node) => void): void {
  for (const field of CHILDREN[node.kind]) {
    const held = (node as unknown as Fields)[field];
    if (Array.isArray(held)) for (const child of held) visit(child);
    else if (held) visit(held);
  }
}

/** A copy of `node` with each child changed, or `node` itself if none is. A child must stay fit for its place. */
export function mapChildren<N extends Node>(node: N, change: (child: Node) => Node): N {
  let copy: Fields | undefined;
  for (const field of CHILDREN[node.kind]) {
    const held = (node as unknown as Fields)[field];
    if (!held) continue;
    const next = Array.isArray(held) ? held.map((child) => change(child)) : change(held);
    const same = Array.isArray(next) ? next.every((child, i) => child === (held as Node[])[i]) : next === held;
    if (!same) (copy ??= { ...(node as unknown as Fields) })[field] = next;
  }
  return (copy as N | undefined) ?? node;
}

/** Visits parents before children; `false` from `visit` skips the node's children. */
export function walk(node: Node, visit: (node: Node) => boolean | void): void {
  if (visit(node) !== false) eachChild(node, (child) => walk(child, visit));
}

/** The nodes of these kinds in `root`, in the order of `walk`. */
export function nodesIn<Kind extends Node['kind']>(root: Node, ...kinds: Kind[]): Extract<Node, { kind: Kind }>[] {
  const found: Node[] = [];
  walk(root, (node) => void (kinds.includes(node.kind as Kind) && found.push(node)));
  return found as Extract<Node, { kind: Kind }>[];
}

/** Rebuilds from the leaves up. Facts about a node are found under `original`, since `node` may be a copy. */
export function rewrite<N extends Node>(root: N, change: (node: Node, original: Node) => Node): N {
  return change(
    mapChildren(root, (child) => rewrite(child, change)),
    root,
  ) as N;
}

export function isLoop(node: Node): node is Loop {
  return node.kind === 'for' || node.kind === 'while' || node.kind === 'loop';
}

/** Whether WGSL needs every expression in the node to be a constant. */
export function needsConstant(node: Node): boolean {
  if (node.kind === 'variable') return node.keyword === 'const';
  return node.kind === 'name' || node.kind === 'attribute' || node.kind === 'const_assert';
}

export function isGeneric(node: Node): boolean {
  return 'generics' in node && node.generics.length > 0;
}

export function isFamilyIndex(node: Node): boolean {
  return node.kind === 'name' && node.name.startsWith('#');
}

/** Whether `root`, or any node in it, passes `test`. */
export function holds(root: Node, test: (node: Node) => boolean): boolean {
  let found = false;
  walk(root, (node) => !(found ||= test(node)));
  return found;
}

export function withoutParens(node: Expression): Expression {
  return node.kind === 'paren' ? withoutParens(node.inner) : node;
}

export function attributeOf(node: { attributes: Attribute[] }, name: string): Attribute | undefined {
  return node.attributes.find((attribute) => attribute.name === name);
}

export function nameNode(name: string, span: Span, template: Expression[] = []): Name {
  return { kind: 'name', name, template, span };
}

export function callNode(callee: string | Name, args: Expression[], span: Span): Call {
  return { kind: 'call', callee: typeof callee === 'string' ? nameNode(callee, span) : callee, args, span };
}

export function blockNode(body: Statement[], span: Span): Block {
  return { kind: 'block', attributes: [], body, span };
}
