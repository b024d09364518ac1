// Mechanical mutants of a WGSL module: every place that a rule fits gives one, and none is picked by hand.
import type { Block, Expression, Module, Node } from '../../src/wgsl/syntax/ast.ts';
import { print } from '../../src/wgsl/syntax/printer.ts';
import { blockNode, rewrite, walk } from '../../src/wgsl/syntax/tree.ts';

export interface Mutation {
  kind: string;
  line: number;
  column: number;
  /** `before → after` */
  change: string;
  text: string;
}

/** A node, and what takes its place. */
type Swap = [from: Node, to: Node];

const literal = (text: string, { span }: Node): Expression => ({ kind: 'literal', text, span });
const grouped = (inner: Expression): Expression => ({ kind: 'paren', inner, span: inner.span });
const nothing = ({ span }: Node): Block => blockNode([], span);

function shifted(node: Expression, op: '+' | '-'): Expression {
  return grouped({ kind: 'binary', op, left: node, right: literal('1', node), span: node.span });
}

function withoutBarrier(node: Node): Swap[] {
  if (node.kind === 'invoke' && node.call.callee.name.endsWith('Barrier')) return [[node, nothing(node)]];
  const [pointer] = node.kind === 'call' && node.callee.name === 'workgroupUniformLoad' ? node.args : [];
  return pointer?.kind === 'unary' ? [[node, pointer.operand]] : [];
}

function hasAtomics(module: Module): boolean {
  let found = false;
  walk(module, (node) => void (found ||= node.kind === 'call' && node.callee.name.startsWith('atomic')));
  return found;
}

function boundOffByOne(node: Node): Swap[] {
  if (node.kind === 'call' && node.callee.name === 'min')
    return (['+', '-'] as const).map((op) => [node, { ...node, args: [node.args[0]!, shifted(node.args[1]!, op)] }]);
  if (node.kind !== 'binary' || !/^[<>]=?$/.test(node.op)) return [];
  return (['+', '-'] as const).map((op) => [node, { ...node, right: shifted(node.right, op) }]);
}

function guardRemoved(node: Node): Swap[] {
  if (node.kind === 'binary' && (node.op === '&&' || node.op === '||'))
    return [node.left, node.right].map((kept) => [node, kept]);
  if (node.kind !== 'if' || node.otherwise || node.attributes.length > 0) return [];
  const leaves = node.then.body.at(-1)?.kind === 'return';
  return [[node.test, literal(String(!leaves), node)]];
}

function indicesSwapped(node: Node): Swap[] {
  if (node.kind === 'member' && /^[xy]$/.test(node.member))
    return [[node, { ...node, member: node.member === 'x' ? 'y' : 'x' }]];
  if (node.kind === 'index' && node.object.kind === 'index')
    return [[node, { ...node, object: { ...node.object, index: node.index }, index: node.object.index }]];
  if (node.kind === 'binary' && node.op === '+' && node.left.kind === 'binary' && node.left.op === '*') {
    const { left, right } = node;
    return [[node, { ...node, left: { ...left, left: grouped(right) }, right: left.left }]];
  }
  if (node.kind !== 'call' || !/_(load|store)$/.test(node.callee.name)) return [];
  const first = node.callee.name.startsWith('layout_') ? 2 : 0;
  const coordinates = node.args.length - first - Number(node.callee.name.endsWith('store'));
  if (coordinates < 2) return [];
  return [[node, { ...node, args: node.args.toSpliced(first, 2, node.args[first + 1]!, node.args[first]!) }]];
}

function wrongInitialValue(node: Node): Swap[] {
  if (node.kind !== 'variable' || node.keyword !== 'var' || !node.init) return [];
  return [[node, { ...node, init: node.init.kind === 'index' ? literal('0.0', node) : shifted(node.init, '+') }]];
}

/** A step of a loop, or a factor of a product that an offset is added to. */
function wrongStride(node: Node): Swap[] {
  if (node.kind === 'for' && node.update?.kind === 'assign') {
    const { update } = node;
    const step = update.value ? { value: shifted(update.value, '+') } : { op: '+=', value: literal('2', update) };
    return [[update, { ...update, ...step }]];
  }
  const product = node.kind === 'variable' ? node.init : node.kind === 'binary' && node.op === '+' ? node.left : null;
  if (product?.kind !== 'binary' || product.op !== '*') return [];
  return [[product, { ...product, right: shifted(product.right, '+') }]];
}

export const KINDS: Record<string, (node: Node, module: Module) => Swap[]> = {
  'barrier dropped': (node, module) => withoutBarrier(node).filter(() => !hasAtomics(module)),
  'barrier between atomics dropped': (node, module) => withoutBarrier(node).filter(() => hasAtomics(module)),
  'bound off by one': boundOffByOne,
  'guard removed': guardRemoved,
  'indices swapped': indicesSwapped,
  'wrong initial value': wrongInitialValue,
  'wrong stride': wrongStride,
};

const spelled = (node: Node): string => print(node).text.replace(/\s+/g, ' ').replace(/;? ?$/, '');

export function mutationsOf(module: Module): Mutation[] {
  const found: Mutation[] = [];
  for (const fn of module.declarations) {
    if (fn.kind !== 'fn') continue;
    walk(fn.body, (node) => {
      for (const [kind, rule] of Object.entries(KINDS)) {
        for (const [from, to] of rule(node, module)) {
          const { text } = print(rewrite(module, (copy, original) => (original === from ? to : copy)));
          found.push({
            kind,
            line: from.span.line,
            column: from.span.column,
            change: `${spelled(from)} → ${spelled(to)}`,
            text,
          });
        }
      }
    });
  }
  return found;
}
