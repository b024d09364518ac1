// Calls of the user's functions and of built-in functions.
import { listed } from '../../base/suggest.ts';
import { bitcastSource } from '../sema/builtins.ts';
import { findOverload, SIGNATURES } from '../sema/overloads.ts';
import { isTextureFunction } from '../sema/textures.ts';
import { isAbstract, pointee } from '../sema/types.ts';
import type { Call, Fn, Named } from '../syntax/ast.ts';
import { attributeOf } from '../syntax/tree.ts';
import { isBufferFunction, isTypeWord } from '../syntax/words.ts';
import { checkConstructor } from './constructors.ts';
import { CONSTANT, named, needsExtension, reject, RUN_TIME, type Context, type Operand } from './context.ts';
import { isBuiltin, rejectName } from './names.ts';
import { checkCount, checkFault, checkFits, checkStage, isUnknown, latest, typesOf } from './operands.ts';
import { holdsAtomic, isRuntimeArray } from './properties.ts';
import { checkTextureCall } from './textures.ts';
import { checkNoTemplate, typeOf } from './types.ts';

const IN_SUBGROUP = /^(subgroup|quad[A-Z])/;
const DERIVATIVE = /^(dpd|fwidth)/;
const NEVER_CONSTANT = /^(subgroup|quad[A-Z]|dpd|fwidth|atomic|arrayLength|workgroup|texture)|Barrier$/;

/** A function may not reach one variable in two ways, if it writes through either. */
function checkAliasing(context: Context, call: Call, fn: Fn, args: Operand[]): void {
  const theirs = context.accesses.get(fn)!;
  const read = new Set([...theirs.read].filter(({ kind }) => kind === 'variable'));
  const written = new Set([...theirs.written].filter(({ kind }) => kind === 'variable'));
  args.forEach(({ memory }, i) => {
    const writes = theirs.written.has(fn.params[i]!);
    if (!memory || (!writes && !theirs.read.has(fn.params[i]!))) return;
    const { root } = memory;
    if (written.has(root) || (writes && read.has(root))) {
      const message = `\`${fn.name}\` reaches \`${root.name}\` through this pointer and in another way too, and writes to it.`;
      reject(`${message} WGSL does not allow such aliasing.`, call.args[i]!);
    }
    (writes ? written : read).add(root);
  });
  const ours = context.accesses.get(context.within);
  read.forEach((root: Named) => ours?.read.add(root));
  written.forEach((root: Named) => ours?.written.add(root));
}

function checkUserCall(context: Context, call: Call, fn: Fn, args: Operand[]): void {
  if (['compute', 'vertex', 'fragment'].some((stage) => attributeOf(fn, stage)))
    reject(`\`${fn.name}\` is an entry point, which cannot be called.`, call);
  checkCount(call, fn.params.length);
  fn.params.forEach((param, i) => {
    const { type, memory } = context.declared.get(param)!;
    checkFits(context, call.args[i]!, args[i]!, type, `The argument \`${param.name}\` of \`${fn.name}\``, memory);
  });
  checkAliasing(context, call, fn, args);
}

function checkBitcast(context: Context, call: Call, args: Operand[]): void {
  const { template } = call.callee;
  if (template.length !== 1) reject('`bitcast` needs the type to give, as in `bitcast<u32>(x)`.', call);
  checkCount(call, 1);
  const to = typeOf(context, template[0]!);
  const { type, memory } = args[0]!;
  if (type.kind !== 'unknown' && !bitcastSource(type, to))
    reject(`\`bitcast\` needs numbers of the same size, which ${named(type, memory)} and ${named(to)} are not.`, call);
}

/** What a built-in needs of the memory that its first argument points to. */
function checkPointer(context: Context, { callee: { name }, args: [node] }: Call, { type, memory }: Operand): void {
  const to = pointee(type);
  if (name === 'arrayLength') {
    if (!isRuntimeArray(to))
      reject(`\`arrayLength\` is only for an array with no fixed size, and not for ${named(to)}.`, node!);
    return;
  }
  if (name === 'workgroupUniformLoad' && (memory!.space !== 'workgroup' || (to.kind !== 'atomic' && holdsAtomic(to))))
    reject(`\`${name}\` needs a pointer to \`workgroup\` memory that holds one atomic or none.`, node!);
  const accesses = context.accesses.get(context.within);
  (name.endsWith('Load') ? accesses?.read : accesses?.written)?.add(memory!.root);
}

function checkBuiltin(context: Context, call: Call, args: Operand[]): void {
  const { name } = call.callee;
  if (IN_SUBGROUP.test(name)) needsExtension(context, 'subgroups', call.callee);
  if (DERIVATIVE.test(name) && context.isUsed) reject(`\`${name}\` is only for fragment shaders.`, call);
  if (args.some(isUnknown)) return;
  const overload = findOverload(
    name,
    args.map(({ type }) => type),
    latest(args) === CONSTANT,
  );
  if (!overload) {
    const signatures = SIGNATURES.get(name)!;
    const forms = signatures.map(({ params }) => `\`${name}(${params.map(({ text }) => text).join(', ')})\``);
    const scalars = signatures[0]!.scalars.filter((scalar) => !isAbstract(scalar));
    const where = scalars.length > 0 ? `, where \`T\` is one of ${listed(scalars)}` : '';
    reject(`\`${name}\` cannot be called with ${typesOf(args)}. Write ${forms.join(' or ')}${where}.`, call);
  }
  call.args.forEach((arg, i) => checkFault(context, context.semantics.as(arg, overload.takes[i]), arg));
  if (name.endsWith('Broadcast')) checkStage(args[1]!, CONSTANT, `The second argument of \`${name}\``, call.args[1]!);
  if (args[0]?.memory) checkPointer(context, call, args[0]);
}

/** Gives the stage of the call's value. As a statement, it need have none. */
export function callOf(context: Context, call: Call, isStatement: boolean): number {
  const { callee } = call;
  const { name } = callee;
  const target = context.targetOf.get(callee);
  const isConstructor = target ? target.kind === 'struct' || target.kind === 'alias' : isTypeWord(name);
  const isUnchecked = !target && isBufferFunction(name);
  if (!isConstructor && !isUnchecked && (target ? target.kind !== 'fn' : !isBuiltin(name)))
    rejectName(context, callee, 'function');
  const args = call.args.map((arg) => context.checkValue(context, arg));
  if (isUnchecked) return RUN_TIME;

  let hasValue = true;
  let mustUse = true;
  if (isConstructor) checkConstructor(context, call, args);
  else if (!target && name === 'bitcast') checkBitcast(context, call, args);
  else if (target?.kind === 'fn') {
    checkNoTemplate(callee);
    checkUserCall(context, call, target, args);
    hasValue = !!target.result;
    mustUse = !!attributeOf(target, 'must_use');
  } else if (isTextureFunction(name)) {
    checkNoTemplate(callee);
    checkTextureCall(context, call, args);
    hasValue = mustUse = name !== 'textureStore';
  } else {
    checkNoTemplate(callee);
    checkBuiltin(context, call, args);
    hasValue = !!SIGNATURES.get(name)![0]!.result;
    mustUse = hasValue && !name.startsWith('atomic');
  }
  if (!isStatement && !hasValue) reject(`\`${name}\` gives no value. Call it as a statement of its own.`, call);
  if (isStatement && mustUse)
    reject(`The result of \`${name}\` must be used. To drop it, write \`_ = ${name}(…);\`.`, call);
  return (target ? target.kind === 'fn' : NEVER_CONSTANT.test(name)) ? RUN_TIME : latest(args);
}
