// A constant must not reject a right kernel. With `len` 1, `if (len > 1) { y = x[len - 2]; }` is a compile error,
// though the same kernel with `len` in a uniform is fine. So an operand of such an expression is passed through an
// identity function, which WGSL never evaluates early and which keeps the value uniform.
import { convert, FAULT, wrap, type Value } from '../sema/constants.ts';
import { nameSupply } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { concrete, isInteger, scalarOf, typeText, withScalar, type Scalar, type Type } from '../sema/types.ts';
import type { Declaration, Expression, Fn, Module, Name, Node } from '../syntax/ast.ts';
import { isShift } from '../syntax/operators.ts';
import { quote } from '../syntax/parser.ts';
import { callNode, mapChildren, needsConstant, walk } from '../syntax/tree.ts';

/** Makes `semantics` look at every expression of a function, in the type that its statement needs. */
function examine(fn: Fn, semantics: Semantics): void {
  walk(fn.body, (node) => {
    if (node.kind === 'variable' || node.kind === 'call' || node.kind === 'index' || node.kind === 'binary')
      semantics.of(node);
    else if (node.kind === 'switch') semantics.as(node.value, 'i32');
    else if (node.kind === 'return' && node.value) semantics.as(node.value, scalarOf(semantics.type(fn)));
    else if (node.kind === 'assign' && node.value) {
      const scalar = scalarOf(semantics.type(node.target ?? node.value));
      if (scalar) semantics.rightOperand(node.op.slice(0, -1), node.value, concrete(scalar));
    }
  });
}

export function deferFailingConstants(module: Module): Module {
  const semantics = new Semantics(module);
  for (const declaration of module.declarations) if (declaration.kind === 'fn') examine(declaration, semantics);
  if (semantics.deferred.size === 0) return module;

  const fresh = nameSupply(module);
  const identities = new Map<string, string>();
  const added: Declaration[] = [];
  const converted = (type: Type, arg: Expression): Expression =>
    callNode(quote.expression(typeText(type), arg.span) as Name, [arg], arg.span);
  const hidden = (node: Expression, type: Type): Expression => {
    const text = typeText(type);
    if (!identities.has(text)) {
      const name = fresh(`at_run_time_${text.replace(/\W+/g, '')}`);
      identities.set(text, name);
      added.push(...quote.declarations(`fn ${name}(value: ${text}) -> ${text} { return value; }`, node.span));
    }
    return callNode(identities.get(text)!, [node], node.span);
  };

  const atRunTime = (node: Expression, scalar: Scalar): Expression => {
    const { type, value } = semantics.of(node);
    const own = scalarOf(type);
    if (!own || own === 'bool' || value === undefined) return visit(node);
    const wanted = withScalar(type, scalar);
    const fits = (as: Scalar): boolean => convert(value as Value, own, as) !== FAULT;
    if (value === FAULT) {
      // Integers are worked out as integers even where a float is wanted, so that `/` still truncates.
      const inner = isInteger(own) === isInteger(scalar) ? scalar : concrete(own);
      const worked = mapChildren(node, (child) => {
        if (node.kind === 'name' || (node.kind === 'call' && child === node.callee)) return child;
        const count = node.kind === 'binary' && isShift(node.op) && child === node.right;
        return atRunTime(child as Expression, count ? 'u32' : inner);
      });
      return inner === scalar ? worked : converted(wanted, worked);
    }
    if (fits(scalar)) return hidden(node, wanted);
    if (fits(concrete(own))) return converted(wanted, hidden(node, withScalar(type, concrete(own))));
    if (typeof value !== 'bigint' || !isInteger(scalar)) return node;
    return hidden(quote.expression(String(wrap(value, scalar)), node.span), wanted);
  };
  const visit = <N extends Node>(node: N): N => (needsConstant(node) ? node : mapChildren(node, mend));
  const mend = (node: Node): Node => {
    const scalar = semantics.deferred.get(node as Expression);
    if (scalar) return atRunTime(node as Expression, scalar);
    return node.kind === 'clause' ? { ...node, body: visit(node.body) } : visit(node);
  };

  const declarations = module.declarations.map((one) => (one.kind === 'fn' ? visit(one) : one));
  return { ...module, declarations: [...added, ...declarations] };
}
