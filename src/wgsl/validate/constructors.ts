// Calls that make a value of a type.
import { commonScalar, converts, elementOf, lengthOf } from '../sema/types.ts';
import { scalarCount, scalarOf, scalarType, type Type } from '../sema/types.ts';
import type { Call } from '../syntax/ast.ts';
import { named, quoted, reject, type Context, type Operand } from './context.ts';
import { checkCount, checkFits, isUnknown, typesOf } from './operands.ts';
import { checkConstructible, checkPart } from './properties.ts';
import { typeOf } from './types.ts';

/** Whether the arguments make a scalar, a vector or a matrix. */
function canMake(type: Type, args: Type[]): boolean {
  const [first] = args as [Type];
  const isConversion = args.length === 1 && first.kind === type.kind && scalarCount(first) === scalarCount(type);
  if (isConversion) return lengthOf(first) === lengthOf(type);
  const scalar = scalarOf(type)!;
  if (type.kind === 'scalar' || !args.every((arg) => 'scalar' in arg && converts(arg.scalar, scalar))) return false;
  const count = args.reduce((sum, arg) => sum + scalarCount(arg), 0);
  const scalars = args.every(({ kind }) => kind === 'scalar');
  if (count !== scalarCount(type)) return type.kind === 'vector' && scalars && count === 1;
  if (type.kind === 'matrix') return scalars || args.every((arg) => arg.kind === 'vector' && arg.size === type.rows);
  return args.every(({ kind }) => kind === 'scalar' || kind === 'vector');
}

export function checkConstructor(context: Context, call: Call, args: Operand[]): void {
  const { callee } = call;
  const isInferred =
    !context.targetOf.has(callee) && !callee.template[0] && /^(array|vec\d|mat\dx\d)$/.test(callee.name);
  if (!isInferred) typeOf(context, callee);
  if (args.some(isUnknown)) return;
  const type = context.semantics.type(call);
  const types = args.map((arg) => arg.type);
  const refuse = (): never => {
    const needs = lengthOf(type)
      ? ` It takes ${scalarCount(type)} components of type ${named(scalarType(scalarOf(type)!))}.`
      : '';
    return reject(`${quoted(callee)} cannot be made from ${typesOf(args)}.${needs}`, call);
  };
  if (isInferred && (args.length > 0 ? type.kind === 'unknown' : !callee.name.startsWith('vec'))) refuse();
  if (isInferred && type.kind === 'matrix' && !/^(int|float|f32|f16)$/.test(commonScalar(types)!)) refuse();
  if (type.kind === 'array') checkPart(type.element, call);
  checkConstructible(type, 'A value', call);
  if (args.length === 0 || type.kind === 'unknown') return;
  if (type.kind !== 'array' && type.kind !== 'struct') return void (canMake(type, types) || refuse());
  const members = type.kind === 'struct' ? type.members : undefined;
  checkCount(call, members?.length ?? lengthOf(type)!);
  call.args.forEach((arg, i) => {
    const what = members ? `The member \`${members[i]!.name}\`` : 'An element of this array';
    checkFits(context, arg, args[i]!, members?.[i]!.type ?? elementOf(type), what);
  });
}
