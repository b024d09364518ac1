// The constants that specialization works out, and writes back into the code.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { literalText } from '../passes/generate.ts';
import { FAULT, type Atom } from '../sema/constants.ts';
import { scalarOf, type Scalar } from '../sema/types.ts';
import type { Expression } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { callNode, holds, walk, withoutParens } from '../syntax/tree.ts';
import { isTypeWord } from '../syntax/words.ts';
import type { ModuleWriter } from './output.ts';

export interface Constant {
  value: Atom;
  scalar: Scalar;
  /** A constant expression that it breaks is to be worked out at run time: see passes/defer.ts. */
  generated?: boolean;
}

const SUFFIXES: Partial<Record<Scalar, string>> = { i32: 'i', u32: 'u', f32: 'f', f16: 'h' };

export function literalOf({ value, scalar, generated }: Constant, span: Span): Expression {
  // No i32 literal can be negated to this.
  if (scalar === 'i32' && value === -(2n ** 31n))
    return callNode('i32', [literalOf({ value, scalar: 'int' }, span)], span);
  const text = (typeof value === 'number' ? literalText(value, scalar) : String(value)) + (SUFFIXES[scalar] ?? '');
  const literal: Expression = { kind: 'literal', text: text.replace(/^-/, ''), generated, span };
  return text.startsWith('-') ? { kind: 'unary', op: '-', operand: literal, span } : literal;
}

/** Undefined unless `node` is a scalar whose value is known. */
export function knownValue(node: Expression, output: ModuleWriter): Constant | undefined {
  const inner = withoutParens(node);
  if (inner.kind === 'binary' && (inner.op === '&&' || inner.op === '||')) {
    // The right side of `N > 0 && 8 / N > 1` has no value where it is not needed.
    const left = knownValue(inner.left, output);
    if (left?.scalar !== 'bool') return undefined;
    return left.value === (inner.op === '||') ? left : knownValue(inner.right, output);
  }
  if (inner.kind === 'unary' && inner.op === '!') {
    const operand = knownValue(inner.operand, output);
    return operand?.scalar === 'bool' ? { ...operand, value: !operand.value } : undefined;
  }
  const { type, value, generated } = output.semantics.of(inner);
  return type.kind === 'scalar' && value !== undefined && value !== FAULT
    ? { value: value as Atom, scalar: scalarOf(type)!, generated }
    : undefined;
}

/** The first name in `node` that has no value at lowering, and why. */
function obstacleIn(node: Expression, output: ModuleWriter): string | undefined {
  let found: string | undefined;
  walk(node, (part) => {
    if (part.kind === 'call' && output.targetOf(part.callee)?.kind === 'fn') {
      found ??= 'a function of your own runs only at run time';
    }
    if (part.kind !== 'name' || isTypeWord(part.name)) return;
    const target = output.targetOf(part);
    if (!target) {
      const called = holds(node, (other) => other.kind === 'call' && other.callee === part);
      if (!called) found ??= `\`${part.name}\` is not declared here`;
    } else if (target.kind === 'field') found ??= `\`${part.name}\` is known only at run time`;
    else if (target.kind === 'variable' && target.keyword !== 'const') {
      const advice = target.keyword === 'let' ? '. If its value is a constant, declare it with `const`' : '';
      found ??= `\`${part.name}\` is known only at run time${advice}`;
    }
  });
  return found;
}

/** Says why `node` has no value. `what` begins the sentence. */
export function whyUnknown(what: string, node: Expression, output: ModuleWriter): string {
  const obstacle = obstacleIn(node, output) ?? `\`${print(node).text}\` has no value: it may overflow, or divide by 0`;
  return `${what} must be a constant, but ${obstacle}.`;
}

export function constantOf(what: string, node: Expression, output: ModuleWriter): Constant {
  return knownValue(node, output) ?? fail('compile', whyUnknown(what, node, output), node.span);
}

export function integerOf(what: string, node: Expression, output: ModuleWriter): number {
  const { value } = constantOf(what, node, output);
  return typeof value === 'bigint' ? Number(value) : fail('compile', `${what} must be an integer.`, node.span);
}

export function truthOf(what: string, node: Expression, output: ModuleWriter): boolean {
  const { value } = constantOf(what, node, output);
  return typeof value === 'boolean' ? value : fail('compile', `${what} must be a bool. Compare it with 0.`, node.span);
}
