// Valid WGSL that naga, the compiler of Firefox 153, refuses, written so that every compiler takes it. This is done in
// every browser, since an export may run in any.
import { literalOf } from '../generics/constant.ts';
import { FAULT, type Folded, type Value } from '../sema/constants.ts';
import { nameSupply, scopeOf } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { isAbstract, scalarOf, type Scalar } from '../sema/types.ts';
import type { Declaration, Expression, Fn, Module, Node, Statement } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { blockNode, callNode, mapChildren, needsConstant } from '../syntax/tree.ts';
import { behaviourOf } from '../validate/behaviour.ts';
import { validate } from '../validate/validate.ts';

/** naga looks only at the last statement, and takes every loop to end. */
function endsInReturn(node: Statement | null | undefined): boolean {
  if (node?.kind === 'block') return endsInReturn(node.body.at(-1));
  if (node?.kind === 'if') return endsInReturn(node.then) && endsInReturn(node.otherwise);
  if (node?.kind === 'switch') return node.clauses.every(({ body }) => endsInReturn(body));
  return node?.kind === 'return';
}

/** Adds a `return` that is never reached to each function that naga thinks can reach its end. */
export function closeFunctions(module: Module): Module {
  const isOpen = (one: Declaration): one is Fn =>
    one.kind === 'fn' && one.result !== null && !endsInReturn(one.body) && !behaviourOf(one.body).has('next');
  if (!module.declarations.some(isOpen)) return module;
  const fresh = nameSupply(module);
  const close = (fn: Fn): Declaration[] => {
    const last = fn.body.body.at(-1)!;
    const { span } = last;
    // Without this `if`, Chrome would warn that the `return` is unreachable.
    const test: Expression = { kind: 'literal', text: 'true', span };
    const wrapped: Statement = {
      kind: 'if',
      attributes: [],
      test,
      then: blockNode([last], span),
      otherwise: null,
      span,
    };
    // An alias, since a local may hide the type's own name.
    const name = fresh(`${fn.name}_result`);
    const closing: Statement = { kind: 'return', value: callNode(name, [], span), span };
    const body = [...fn.body.body.slice(0, -1), last.kind === 'variable' ? last : wrapped, closing];
    return [
      { ...fn, body: { ...fn.body, body } },
      { kind: 'alias', name, type: fn.result!, span: fn.span },
    ];
  };
  return { ...module, declarations: module.declarations.flatMap((one) => (isOpen(one) ? close(one) : one)) };
}

/** The built-in functions that naga can call only at run time. */
const RUN_TIME_ONLY =
  /^(bitcast|mix|smoothstep|ldexp|frexp|modf|reflect|refract|faceForward|determinant|transpose|quantizeToF16|(extract|insert)Bits|(un)?pack\dx\w+)$/;

/** Dawn takes `-0.0` for 0, which would spoil a mask for the sign. */
function isWritable(value: Folded): value is Value {
  return Array.isArray(value)
    ? value.every(isWritable)
    : value !== undefined && value !== FAULT && !Object.is(value, -0);
}

/** A scalar, a vector or a matrix. */
function written(value: Value, scalar: Scalar, at: Expression): Expression {
  if (!Array.isArray(value)) return literalOf({ value, scalar }, at.span);
  const type = Array.isArray(value[0]) ? `mat${value.length}x${value[0].length}` : `vec${value.length}`;
  const parts = value.map((part) => written(part, scalar, at));
  return callNode(type, parts, at.span);
}

/** Writes the value in place of each such call that must be a constant, or that has an abstract type. */
export function foldBuiltins(module: Module): Module {
  const semantics = new Semantics(module);
  const { targetOf } = scopeOf(module);
  const isCall = (node: Node): boolean =>
    node.kind === 'call' && RUN_TIME_ONLY.test(node.callee.name) && !targetOf.has(node.callee);
  const visit = (node: Node, isConstant: boolean): Node => {
    // The structs of `frexp` and `modf` have no constructor, so only a member can be written.
    if ((node.kind === 'call' && isCall(node)) || (node.kind === 'member' && isCall(node.object))) {
      const { type, value } = semantics.of(node);
      const scalar = type.kind === 'struct' ? undefined : scalarOf(type);
      if (scalar && isWritable(value) && (isConstant || isAbstract(scalar))) return written(value, scalar, node);
    }
    return mapChildren(node, (child) => {
      const isGlobal = node.kind === 'module' && child.kind === 'variable';
      const isSelector = node.kind === 'clause' && child !== node.body;
      return visit(child, isConstant || isGlobal || isSelector || needsConstant(child));
    });
  };
  const folded = visit(module, false) as Module;
  // A call that is wrong must stay for the compiler to see.
  const isValid = (one: Module): boolean => validate(print(one).text).length === 0;
  return folded !== module && isValid(module) && isValid(folded) ? folded : module;
}
