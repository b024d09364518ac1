// What is asked of an expression once it is known to be well formed: a type, a stage, and a value if it is a constant.
import { counted } from '../../base/count.ts';
import { constraintOf } from '../sema/builtins.ts';
import { findOverload } from '../sema/overloads.ts';
import type { Meaning } from '../sema/semantics.ts';
import { isAbstract, isInteger, lengthOf, pointee, scalarOf, withScalar, type Type } from '../sema/types.ts';
import type { Call, Expression, Node } from '../syntax/ast.ts';
import { isShift } from '../syntax/operators.ts';
import { CONSTANT, named, OVERRIDE, quoted, reject, type Context, type Memory, type Operand } from './context.ts';
import { fits } from './properties.ts';

export const isReference = (operand: Operand): operand is Operand & { memory: Memory } =>
  !!operand.memory && operand.type.kind !== 'pointer';
export const isUnknown = ({ type }: Operand): boolean => pointee(type).kind === 'unknown';
export const latest = (operands: Operand[]): number =>
  operands.reduce((most, { stage }) => Math.max(most, stage), CONSTANT);

export function checkStage(operand: Operand, most: number, what: string, node: Expression): void {
  if (operand.stage <= most) return;
  const why = operand.stage === OVERRIDE ? 'depends on an `override`' : 'is known only at run time';
  reject(`${what} must be a constant, but ${quoted(node)} ${why}.`, node);
}

/** Reports a constant expression that has no value. `node` is the operation that it is, or is an operand of. */
export function checkFault(context: Context, { fault, overridden }: Meaning, node: Node): void {
  // A compiler meets the values of overrides only in what the entry point uses.
  if (!fault || !context.isEvaluated || (overridden && !context.isUsed)) return;
  const { cause, nodes, type } = fault;
  const [first] = nodes as [Expression];
  const op = 'op' in node ? node.op : '';
  if (cause === 'conversion') reject(`The value of ${quoted(first)} cannot be represented as ${named(type)}.`, first);
  if (cause === 'index' && node.kind === 'index') {
    const length = lengthOf(pointee(context.semantics.type(node.object)));
    const range = length === null ? 'start at 0' : `run from 0 to ${length - 1}`;
    reject(
      `The index ${context.semantics.integer(first)} is out of bounds: those of ${quoted(node.object)} ${range}.`,
      first,
    );
  }
  if (cause === 'constraint' && node.kind === 'call') {
    const { name } = node.callee;
    reject(`\`${name}\` must be called with ${constraintOf(name, scalarOf(type))!.needs}.`, node);
  }
  const right = nodes.at(-1) && [context.semantics.of(nodes.at(-1)!).value].flat();
  if (/^[/%]/.test(op) && right?.some((part) => Number(part) === 0)) reject('This divides by zero.', node);
  if (cause === 'right operand') reject(`A shift must be by less than 32 bits, and ${quoted(first)} is not.`, first);
  reject(
    `The value of ${quoted(node)} cannot be represented as ${named(type)}: it overflows, or is not defined.`,
    node,
  );
}

/** How to mend a mismatch of scalars. */
function conversionAdvice(from: Type, to: Type): string {
  const isConvertible = from.kind === to.kind && lengthOf(from) === lengthOf(to) && 'scalar' in to;
  if (!isConvertible || isAbstract(to.scalar) || to.scalar === 'bool' || to.scalar === scalarOf(from)) return '';
  return ` WGSL does not convert by itself: write ${named(to).slice(0, -1)}(…)\`.`;
}

/** `node` where a value of type `to` is needed. `what` names that place. */
export function checkFits(
  context: Context,
  node: Expression,
  operand: Operand,
  to: Type,
  what: string,
  pointed?: Omit<Memory, 'root'>,
): void {
  const { type, memory } = operand;
  const isElsewhere = pointed && memory && (pointed.space !== memory.space || pointed.access !== memory.access);
  if (!fits(type, to) || isElsewhere) {
    const advice =
      to.kind === 'pointer' && type.kind !== 'pointer' ? ' Take its address with `&`.' : conversionAdvice(type, to);
    reject(
      `${what} must be of type ${named(to, pointed)}, but ${quoted(node)} is of type ${named(type, memory)}.${advice}`,
      node,
    );
  }
  checkFault(context, context.semantics.as(node, scalarOf(to)), node);
}

/** The type that a binary operator gives. */
export function checkOperator(op: string, left: Operand, right: Operand, at: Node): Type | undefined {
  if (isUnknown(left) || isUnknown(right)) return undefined;
  const [a, b] = [left.type, right.type];
  const overload = findOverload(op, [a, b], latest([left, right]) === CONSTANT);
  if (overload) return overload.gives;
  // An integer is the one to convert where it meets a float.
  const [from, to] = isInteger(scalarOf(a)) && !isInteger(scalarOf(b)) ? [a, b] : [b, a];
  let advice = conversionAdvice(from, scalarOf(to) === 'float' ? withScalar(to, 'f32') : to);
  if (isShift(op)) advice = ' It shifts an integer by a `u32`, or a vector of them by a vector of `u32`.';
  else if (op === '&&' || op === '||') advice = ' It takes two of type `bool`.';
  else if (![a, b].some((type) => findOverload(op, [type, type], true))) advice = '';
  reject(`\`${op}\` cannot be used between ${named(a, left.memory)} and ${named(b, right.memory)}.${advice}`, at);
}

export const typesOf = (args: Operand[]): string =>
  args.length > 0 ? `(${args.map(({ type, memory }) => named(type, memory)).join(', ')})` : 'no arguments';

export function checkCount({ callee, args, span }: Call, count: number): void {
  if (args.length !== count)
    reject(`${quoted(callee)} takes ${counted(count, 'argument')}, and is given ${args.length}.`, { span });
}
