// Conditions that do nothing but tell a NaN from a number. WGSL lets a compiler assume that there are no NaNs, and fold
// such a test away.
import { spanKey, type Span } from '../../base/diagnostic.ts';
import { calleeOf } from '../sema/effects.ts';
import { scopeOf } from '../sema/scope.ts';
import type { Semantics } from '../sema/semantics.ts';
import { scalarOf } from '../sema/types.ts';
import type { Binary, Expression, Module, Node } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { holds, nodesIn, withoutParens } from '../syntax/tree.ts';
import { viewsOf } from './views.ts';

/** The ways in which two floats can compare, a bit for each. */
const LESS = 1;
const EQUAL = 2;
const GREATER = 4;
const UNORDERED = 8;
const ANY = LESS | EQUAL | GREATER | UNORDERED;
const TRUE_WHEN = new Map([
  ['<', LESS],
  ['<=', LESS | EQUAL],
  ['==', EQUAL],
  ['>=', GREATER | EQUAL],
  ['>', GREATER],
  ['!=', ANY & ~EQUAL],
]);

/** A condition that depends only on how one pair of values compares. */
interface Test {
  first: Binary;
  trueWhen: number;
  possible: number;
}

const keyOf = ({ span }: Node): string => spanKey(span);
const isZero = (node: Expression): boolean => node.kind === 'literal' && /^[0.]+[fh]?$/.test(node.text);

/** For a node of `module`, the first comparison in it, if it is a NaN test. */
function finderIn(module: Module): (node: Binary) => Binary | undefined {
  const { targetOf } = scopeOf(module);
  const declared = (node: Expression): Node | undefined => (node.kind === 'name' ? targetOf.get(node) : undefined);
  const valueOf = (node: Expression): Expression => {
    const target = declared(withoutParens(node));
    return withoutParens(target?.kind === 'variable' && target.keyword === 'let' && target.init ? target.init : node);
  };
  const isCopy = (copy: Expression, of: Expression): boolean => {
    const original = declared(of);
    const isFixed = original?.kind === 'field' || (original?.kind === 'variable' && original.keyword === 'let');
    return isFixed && declared(valueOf(copy)) === original;
  };
  const same = (left: Expression, right: Expression): boolean => {
    const a = withoutParens(left);
    const b = withoutParens(right);
    return a.kind === b.kind && (print(a).text === print(b).text || isCopy(a, b) || isCopy(b, a));
  };
  // `v - v` and `v * 0` are zero for every finite `v`.
  const cancels = (node: Expression): boolean => {
    if (node.kind !== 'binary') return false;
    return node.op === '-' ? same(node.left, node.right) : node.op === '*' && (isZero(node.left) || isZero(node.right));
  };
  const compared = (first: Binary, trueWhen: number): Test => {
    const { left, right } = first;
    const equal =
      same(left, right) || (isZero(right) && cancels(valueOf(left))) || (isZero(left) && cancels(valueOf(right)));
    return { first, trueWhen, possible: equal ? EQUAL | UNORDERED : ANY };
  };
  const joined = ({ op, left, right }: Binary): Test | undefined => {
    const a = testOf(left);
    const b = a && testOf(right);
    if (!b || !same(a.first.left, b.first.left) || !same(a.first.right, b.first.right)) return undefined;
    return { ...a, trueWhen: op.startsWith('|') ? a.trueWhen | b.trueWhen : a.trueWhen & b.trueWhen };
  };

  const known = new Map<Binary, Test | undefined>();
  function testOf(expression: Expression): Test | undefined {
    const node = withoutParens(expression);
    if (node.kind === 'unary' && node.op === '!') {
      const inner = testOf(node.operand);
      return inner && { ...inner, trueWhen: ANY & ~inner.trueWhen };
    }
    if (node.kind !== 'binary') return undefined;
    const trueWhen = TRUE_WHEN.get(node.op);
    if (!trueWhen && !/^[|&]/.test(node.op)) return undefined;
    if (!known.has(node)) known.set(node, trueWhen ? compared(node, trueWhen) : joined(node));
    return known.get(node);
  }
  return (node) => {
    const test = testOf(node);
    if (!test) return undefined;
    const passes = test.trueWhen & test.possible;
    return passes === UNORDERED || passes === (test.possible & ~UNORDERED) ? test.first : undefined;
  };
}

/** Whether a node is a call that stores, as a random number generator does, so that a second may give another value. */
function effectsIn(module: Module): (node: Node) => boolean {
  const stores = new Map<Node, boolean>();
  const hasEffect = (node: Node): boolean => {
    if (node.kind === 'call' && node.callee.name.startsWith('atomic')) return true;
    const callee = calleeOf(node, module);
    if (callee && !stores.has(callee)) stores.set(callee, true).set(callee, holds(callee.body, storesOutside));
    return !!callee && stores.get(callee)!;
  };
  const storesOutside = (node: Node): boolean => {
    const view = node.kind === 'assign' && node.target ? viewsOf(module).of(node.target) : undefined;
    return view ? view.space !== 'function' || view.root.kind === 'field' : hasEffect(node);
  };
  return hasEffect;
}

/** It must be a test as `written` too, since unrolling makes the sides equal in `v[i] == v[j]`. */
export function nanTestsIn(module: Module, written: Module, semantics: Semantics): Span[] {
  const suspects = new Set(nodesIn(written, 'binary').filter(finderIn(written)).map(keyOf));
  if (suspects.size === 0) return [];
  const find = finderIn(module);
  const hasEffect = effectsIn(module);
  const isFloat = (side: Expression): boolean => /^f(16|32)$/.test(scalarOf(semantics.type(side)) ?? '');
  return nodesIn(module, 'binary').flatMap((node) => {
    const first = suspects.has(keyOf(node)) && find(node);
    if (!first || ![first.left, first.right].some(isFloat) || holds(node, hasEffect)) return [];
    suspects.delete(keyOf(node));
    return node.span;
  });
}
