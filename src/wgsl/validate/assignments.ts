// Assignments, increments and decrements.
import { rootOf } from '../sema/effects.ts';
import { isInteger, scalarOf } from '../sema/types.ts';
import type { Assign, Expression } from '../syntax/ast.ts';
import { withoutParens } from '../syntax/tree.ts';
import { named, quoted, reject, type Context } from './context.ts';
import { operandOf, valueOf } from './expressions.ts';
import { checkFault, checkFits, checkOperator, isReference, isUnknown } from './operands.ts';
import { fits, holdsAtomic, whyNotConstructible } from './properties.ts';

function whyNotAssignable(context: Context, target: Expression): string {
  const root = rootOf(target);
  const declaration = root && context.targetOf.get(root);
  if (context.semantics.type(target).kind === 'pointer') return 'it is a pointer. Write `*` before it';
  if (declaration?.kind === 'field') return `\`${declaration.name}\` is a parameter. Copy it into a \`var\` first`;
  if (declaration?.kind !== 'variable' || declaration.keyword === 'var') return 'it is a value';
  if (declaration.keyword === 'let') return `\`${declaration.name}\` is declared with \`let\`. Declare it with \`var\``;
  return `\`${declaration.name}\` is a constant. Copy it into a \`var\` first`;
}

export function checkAssignment(context: Context, node: Assign): void {
  const { target, op } = node;
  const { semantics } = context;
  if (!target) return void valueOf(context, node.value!);
  const place = operandOf(context, target);
  const value = node.value && valueOf(context, node.value);
  if (isUnknown(place)) return;
  const refuse = (why: string): never => reject(`${quoted(target)} cannot be assigned to, since ${why}.`, target);
  if (!isReference(place)) return refuse(whyNotAssignable(context, target));
  const { type, memory } = place;
  if (memory.access === 'read') refuse(`\`${memory.root.name}\` is read-only`);
  const why = whyNotConstructible(type);
  if (why) refuse(`it ${why}. ${holdsAtomic(type) ? 'Write an atomic with `atomicStore` or `atomicAdd`' : 'Index it'}`);
  const last = withoutParens(target);
  if (memory.component && last.kind === 'member' && new Set(last.member).size < last.member.length)
    refuse('it names a component twice');
  context.accesses.get(context.within)!.written.add(memory.root);

  if (!value) {
    if (type.kind !== 'scalar' || !isInteger(type.scalar))
      reject(`\`${op}\` is only for integers, and ${quoted(target)} is of type ${named(type)}.`, node);
  } else if (op === '=') checkFits(context, node.value!, value, type, `A value for ${quoted(target)}`);
  else {
    const gives = checkOperator(op.slice(0, -1), place, value, node);
    if (gives && !fits(gives, type))
      reject(`\`${op}\` gives ${named(gives)} here, but ${quoted(target)} is of type ${named(type)}.`, node);
    if (gives) checkFault(context, semantics.rightOperand(op.slice(0, -1), node.value!, scalarOf(type)!), node);
  }
}
