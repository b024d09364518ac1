// Expressions other than calls: their operands' types, and which of them are references.
import { didYouMean } from '../../base/suggest.ts';
import { FAULT, literalValue } from '../sema/constants.ts';
import { findOverload } from '../sema/overloads.ts';
import { isInteger, pointee, scalarType } from '../sema/types.ts';
import type { Binary, Expression, Index, Member, Unary } from '../syntax/ast.ts';
import { callOf } from './calls.ts';
import { CONSTANT, named, needsExtension, quoted, reject, RUN_TIME, type Context, type Operand } from './context.ts';
import { rejectName } from './names.ts';
import { checkFault, checkFits, checkOperator, isReference, isUnknown, latest } from './operands.ts';
import { holdsAtomic, whyNotConstructible } from './properties.ts';
import { checkNoTemplate } from './types.ts';

export function checkCondition(context: Context, node: Expression): Operand {
  const operand = valueOf(context, node);
  checkFits(context, node, operand, scalarType('bool'), 'A condition');
  return operand;
}

function binary(context: Context, node: Binary): Omit<Operand, 'type'> {
  const { op } = node;
  const left = valueOf(context, node.left);
  const isSettled = (op === '&&' || op === '||') && context.semantics.of(node.left).value === (op === '||');
  const right = valueOf(isSettled ? { ...context, isEvaluated: false } : context, node.right);
  checkOperator(op, left, right, node);
  return { stage: isSettled && left.stage === CONSTANT ? CONSTANT : latest([left, right]) };
}

function unary(context: Context, node: Unary): Omit<Operand, 'type'> {
  const { op } = node;
  const operand = (op === '&' ? operandOf : valueOf)(context, node.operand);
  const { type, memory } = operand;
  if (isUnknown(operand)) return operand;
  const text = (): string => quoted(node.operand);
  if (op === '&') {
    if (!isReference(operand)) reject(`${text()} has no address, since it is a value. Only a \`var\` has one.`, node);
    if (memory?.component) reject(`${text()} has no address, since it is part of a vector.`, node);
  } else if (op === '*') {
    if (type.kind !== 'pointer') reject(`\`*\` needs a pointer, and ${text()} is of type ${named(type)}.`, node);
  } else if (!findOverload(`${op}e`, [type], true)) reject(`\`${op}\` cannot be used on ${named(type, memory)}.`, node);
  return operand;
}

/** Part of `whole`, which may be a pointer to it. */
function partOf(whole: Operand, stage: number): Omit<Operand, 'type'> {
  return { stage, memory: whole.memory && { ...whole.memory, component: pointee(whole.type).kind === 'vector' } };
}

function member(context: Context, node: Member): Omit<Operand, 'type'> {
  const whole = operandOf(context, node.object);
  const type = pointee(whole.type);
  const isMixed = type.kind === 'vector' && /[xyzw]/.test(node.member) && /[rgba]/.test(node.member);
  const isMissing =
    type.kind === 'struct'
      ? !type.members.some(({ name }) => name === node.member)
      : context.semantics.type(node).kind === 'unknown';
  if (type.kind !== 'unknown' && (isMissing || isMixed)) {
    const advice =
      type.kind === 'struct'
        ? didYouMean(
            node.member,
            type.members.map(({ name }) => name),
          )
        : '';
    reject(`${quoted(node.object)} is of type ${named(type)}, which has no \`.${node.member}\`.${advice}`, node);
  }
  return partOf(whole, whole.stage);
}

function index(context: Context, node: Index): Omit<Operand, 'type'> {
  const whole = operandOf(context, node.object);
  const at = valueOf(context, node.index);
  const type = pointee(whole.type);
  if (!/^(array|vector|matrix|unknown)$/.test(type.kind))
    reject(`${quoted(node.object)} is of type ${named(type)}, which cannot be indexed.`, node);
  if (!isUnknown(at) && (at.type.kind !== 'scalar' || !isInteger(at.type.scalar)))
    reject(
      `An index must be an integer, but ${quoted(node.index)} is of type ${named(at.type, at.memory)}.`,
      node.index,
    );
  return partOf(whole, latest([whole, at]));
}

function checked(context: Context, node: Expression): Omit<Operand, 'type'> {
  switch (node.kind) {
    case 'literal': {
      const { scalar, value } = literalValue(node.text);
      if (value === FAULT) reject(`${quoted(node)} cannot be represented as ${named(scalarType(scalar))}.`, node);
      if (scalar === 'f16') needsExtension(context, 'f16', node);
      return { stage: CONSTANT };
    }
    case 'name': {
      const operand = context.declared.get(context.targetOf.get(node)!) ?? rejectName(context, node, 'value');
      checkNoTemplate(node);
      return operand;
    }
    case 'paren':
      return operandOf(context, node.inner);
    case 'unary':
      return unary(context, node);
    case 'binary':
      return binary(context, node);
    case 'member':
      return member(context, node);
    case 'index':
      return index(context, node);
    case 'call': {
      const stage = callOf(context, node, false);
      // Only a buffer view gives a pointer.
      const isView = context.semantics.type(node).kind === 'pointer' && node.args[0];
      return { stage, memory: isView ? operandOf(context, node.args[0]!).memory : undefined };
    }
  }
}

/** An expression as it stands, which may be a reference. */
export function operandOf(context: Context, node: Expression): Operand {
  const { stage, memory } = checked(context, node);
  const meaning = context.semantics.of(node);
  checkFault(context, meaning, node);
  return { type: meaning.type, stage, memory };
}

/** An expression whose value is needed, so that a reference is read. */
export function valueOf(context: Context, node: Expression): Operand {
  const operand = operandOf(context, node);
  if (!isReference(operand)) return operand;
  const { type, memory } = operand;
  const why = whyNotConstructible(type);
  if (why) {
    const advice = holdsAtomic(type)
      ? 'Read an atomic with `atomicLoad`, and pass it with `&`'
      : 'Index it, or pass it with `&`';
    reject(`${quoted(node)} cannot be used as a value, since it ${why}. ${advice}.`, node);
  }
  context.accesses.get(context.within)?.read.add(memory.root);
  return { type, stage: RUN_TIME };
}
