// WGSL's rules, for a shader that no adapter's compiler has seen. `Semantics` gives the types and constants, and this
// folder asks whether they fit together. It must never refuse what a compiler accepts, so whatever has an unknown type
// passes. Uniformity is not judged here, but in analysis/.
import { capture, unwrap } from '../../base/outcome.ts';
import { reachable, scopeOf } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { alignOf, isHandle, sizeOf } from '../sema/types.ts';
import type { Declaration, Fn, Module, Struct } from '../syntax/ast.ts';
import { parse } from '../syntax/parser.ts';
import { offsetsIn } from '../syntax/printer.ts';
import { attributeOf } from '../syntax/tree.ts';
import { checkAttributes, checkDirectives } from './attributes.ts';
import { behaviourOf } from './behaviour.ts';
import { quoted, reject, RUN_TIME, type Context } from './context.ts';
import { checkInterface } from './entry.ts';
import { valueOf } from './expressions.ts';
import { checkDeclaredNames, inDependencyOrder } from './names.ts';
import { checkConstructible, checkPart, hasFixedSize } from './properties.ts';
import { checkAssertion, checkStatement } from './statements.ts';
import { pointedMemory, typeOf } from './types.ts';
import { checkVariable } from './variables.ts';

function checkStruct(context: Context, struct: Struct): void {
  if (struct.members.length === 0) reject(`\`${struct.name}\` needs at least one member.`, struct);
  for (const field of struct.members) {
    const type = typeOf(context, field.type);
    checkPart(type, field, field === struct.members.at(-1));
    checkAttributes(context, field.attributes, 'member');
    const [align, size] = ['align', 'size'].map((name) => context.semantics.integer(attributeOf(field, name)?.args[0]));
    if (align && !Number.isInteger(Math.log2(align))) reject(`\`@align\` takes a power of 2, and not ${align}.`, field);
    if (align && align < alignOf(type))
      reject(`The \`@align\` of \`${field.name}\` must be at least ${alignOf(type)}.`, field);
    if (size && !hasFixedSize(type)) reject('`@size` cannot be given to an array with no fixed size.', field);
    if (size && size < sizeOf(type))
      reject(`The \`@size\` of \`${field.name}\` must be at least ${sizeOf(type)}.`, field);
  }
}

function checkFunction(context: Context, module: Module, fn: Fn): void {
  checkAttributes(context, fn.attributes, 'function');
  for (const param of fn.params) {
    const type = typeOf(context, param.type);
    checkAttributes(context, param.attributes, 'parameter');
    const memory = type.kind === 'pointer' ? { ...pointedMemory(context, param.type), root: param } : undefined;
    if (!memory && !isHandle(type)) checkConstructible(type, 'A parameter', param);
    context.declared.set(param, { type, stage: RUN_TIME, memory });
  }
  if (fn.result) checkConstructible(typeOf(context, fn.result), "A function's result", fn.result);
  checkAttributes(context, fn.resultAttributes, 'result');
  checkInterface(context, module, fn);
  context.accesses.set(fn, { read: new Set(), written: new Set() });
  checkStatement(context, fn.body, []);
  if (fn.result && behaviourOf(fn.body).has('next'))
    reject(
      `\`${fn.name}\` must return a value of type ${quoted(fn.result)}, but can reach its end with no \`return\`.`,
      fn,
    );
}

function checkDeclaration(context: Context, module: Module, node: Declaration): void {
  if (node.kind === 'fn') checkFunction(context, module, node);
  else if (node.kind === 'struct') checkStruct(context, node);
  else if (node.kind === 'variable') checkVariable(context, node);
  else if (node.kind === 'alias') typeOf(context, node.type);
  else checkAssertion(context, node);
}

function checkOverrideIds({ declarations }: Module, semantics: Semantics): void {
  const taken = new Set<number>();
  for (const one of declarations) {
    const id = one.kind === 'variable' ? semantics.integer(attributeOf(one, 'id')?.args[0]) : undefined;
    if (id !== undefined && taken.has(id)) reject(`Another \`override\` already has \`@id(${id})\`.`, one);
    if (id !== undefined) taken.add(id);
  }
}

function checkModule(module: Module): void {
  const enabled = new Set(module.directives.flatMap(({ keyword, words }) => (keyword === 'enable' ? words : [])));
  const semantics = new Semantics(module);
  checkDirectives(module);
  checkDeclaredNames(module);
  const { declarations } = module;
  const used = reachable(
    module,
    declarations.filter((one) => one.kind === 'fn' && attributeOf(one, 'compute')),
  );
  const shared = {
    semantics,
    enabled,
    checkValue: valueOf,
    targetOf: scopeOf(module).targetOf,
    globals: declarations.flatMap((one) => ('name' in one ? one.name : [])),
    declared: new Map(),
    accesses: new Map(),
  };
  for (const within of inDependencyOrder(module))
    checkDeclaration({ ...shared, within, isUsed: used.has(within), isEvaluated: true }, module, within);
  checkOverrideIds(module, semantics);
}

/** What a compiler's `getCompilationInfo` tells of an error, a warning or a note. */
export type CompilerMessage = Pick<GPUCompilationMessage, 'type' | 'message' | 'lineNum' | 'offset' | 'length'>;

/** The first error in standard WGSL, if it has one. As with a compiler, what follows from it is not reported. */
export function validate(wgsl: string): CompilerMessage[] {
  const outcome = capture(() => checkModule(unwrap(parse(wgsl, ''))));
  if (outcome.ok) return [];
  const { message, line, column, endLine, endColumn } = outcome.diagnostics[0]!;
  const offsetOf = offsetsIn(wgsl);
  const offset = offsetOf(line, column);
  return [{ type: 'error', message, lineNum: line, offset, length: offsetOf(endLine, endColumn) - offset }];
}
