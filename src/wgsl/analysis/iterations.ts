// An upper bound on the iterations that one thread makes, where every loop counts up to a constant or a uniform.
import type { Formula } from '../../runtime/formula.ts';
import { measured, rootOf } from '../sema/effects.ts';
import { spaceOf } from '../sema/resources.ts';
import { scopeOf } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { isInteger, type Type } from '../sema/types.ts';
import type { Expression, Fn, For, Module, Node, Variable } from '../syntax/ast.ts';
import { eachChild, holds, isLoop, withoutParens } from '../syntax/tree.ts';

/** A bound holds only up to this. With `MOST_STEP`, it keeps every counter from wrapping. */
export const MOST_BOUND = 2 ** 20;
const MOST_STEP = 1024;

/** The integer at a byte offset of a uniform variable, if it is known. */
export type UniformValue = (variable: string, offset: number, scalar: string) => Formula | undefined;

const fold = (operation: '+' | '*', one: Formula, other: Formula): Formula => {
  if (typeof one !== 'number' || typeof other !== 'number') return [operation, one, other];
  return operation === '+' ? one + other : one * other;
};

const scalarOf = (type: Type): string | undefined =>
  type.kind === 'scalar' && isInteger(type.scalar) ? type.scalar : undefined;

function conjunctsOf(test: Expression): Expression[] {
  const node = withoutParens(test);
  return node.kind === 'binary' && node.op === '&&' ? [node.left, node.right].flatMap(conjunctsOf) : [node];
}

/** Null where some loop has no such bound. */
export function iterationBoundOf(module: Module, entry: Fn, uniformValue: UniformValue): Formula | null {
  const semantics = new Semantics(module);
  const targetOf = (node: Expression | null | undefined): Node | undefined =>
    node?.kind === 'name' ? scopeOf(module).targetOf.get(node) : undefined;

  function atMost(written: Expression): Formula | undefined {
    const node = withoutParens(written);
    const scalar = scalarOf(semantics.type(node));
    const constant = semantics.integer(node);
    if (!scalar || constant !== undefined) return constant;
    const variable = targetOf(node.kind === 'member' ? node.object : node);
    if (variable?.kind !== 'variable') return undefined;
    if (variable.keyword === 'let' && node.kind === 'name') return atMost(variable.init!);
    if (variable.keyword !== 'var' || spaceOf(variable) !== 'uniform') return undefined;
    if (node.kind !== 'member') return uniformValue(variable.name, 0, scalar);
    const type = semantics.type(variable);
    const member = type.kind === 'struct' ? type.members.find(({ name }) => name === node.member) : undefined;
    return member && uniformValue(variable.name, member.offset, scalar);
  }

  const mayChange = (body: Node, counter: Variable): boolean =>
    holds(body, (node) => {
      const place = node.kind === 'assign' ? node.target : node.kind === 'unary' && node.op === '&' ? node : null;
      return place !== null && targetOf(rootOf(place)) === counter;
    });

  function tripsOf({ init: counter, test, update, body }: For): Formula | undefined {
    if (counter?.kind !== 'variable' || !test || update?.kind !== 'assign' || targetOf(update.target) !== counter)
      return undefined;
    const scalar = scalarOf(semantics.type(counter));
    const step = update.op === '++' ? 1 : update.op === '+=' ? semantics.integer(update.value!) : undefined;
    const start = scalar === 'u32' || !counter.init ? 0 : semantics.integer(counter.init);
    if (!scalar || start === undefined || step === undefined || step < 1 || step > MOST_STEP) return undefined;
    if ([test, body].some((part) => mayChange(part, counter))) return undefined;
    for (const one of conjunctsOf(test)) {
      if (one.kind !== 'binary' || !/^<=?$/.test(one.op) || targetOf(withoutParens(one.left)) !== counter) continue;
      const end = atMost(one.right);
      if (end === undefined) continue;
      const span = fold('+', end, Number(one.op === '<=') - Math.min(start, 0));
      return typeof span === 'number' ? Math.max(0, Math.ceil(span / step)) : ['max', 0, ['ceil', ['/', span, step]]];
    }
    return undefined;
  }

  return measured<Formula | null>(module, entry, 0, (fn, called) => {
    const boundOf = (node: Node): Formula | null => {
      const callee = called(node);
      let inner = callee === undefined ? 0 : callee;
      eachChild(node, (child) => {
        const own = inner === null ? null : boundOf(child);
        if (own !== 0) inner = own === null ? null : fold('+', inner!, own);
      });
      if (inner === null || !isLoop(node)) return inner;
      const trips = node.kind === 'for' ? tripsOf(node) : undefined;
      // A loop's header runs once more than its body.
      return trips === undefined ? null : fold('+', fold('*', trips, fold('+', inner, 1)), inner);
    };
    return boundOf(fn.body);
  });
}
