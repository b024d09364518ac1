// What an entry point may take, and what only an entry point may have.
import { didYouMean } from '../../base/suggest.ts';
import { slotOf } from '../sema/resources.ts';
import { reachable } from '../sema/scope.ts';
import { typeText } from '../sema/types.ts';
import type { Field, Fn, Module, Struct } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { attributeOf } from '../syntax/tree.ts';
import { named, needsExtension, quoted, reject, type Context } from './context.ts';
import { withoutAliases } from './types.ts';

/** The built-in values of a compute shader. All but the first four are of type `u32`. */
const VECTORS = ['global_invocation_id', 'local_invocation_id', 'workgroup_id', 'num_workgroups'];
const INDICES = ['local_invocation_index', 'global_invocation_index', 'workgroup_index'];
const INPUTS = [...VECTORS, ...INDICES, 'subgroup_invocation_id', 'subgroup_size', 'subgroup_id', 'num_subgroups'];

function structNamed(context: Context, field: Field): Struct | undefined {
  const target = context.targetOf.get(withoutAliases(context, field.type));
  return target?.kind === 'struct' ? target : undefined;
}

function checkInputs(context: Context, entry: Fn): void {
  const seen = new Set<string>();
  const members = (param: Field): Field[] =>
    (!attributeOf(param, 'builtin') && structNamed(context, param)?.members) || [param];
  for (const field of entry.params.flatMap(members)) {
    const odd = field.attributes.find(({ name }) => !['builtin', 'align', 'size'].includes(name));
    if (odd) reject(`\`@${odd.name}\` cannot be used in a compute shader.`, odd);
    const builtin = attributeOf(field, 'builtin');
    if (!builtin) reject(`\`${field.name}\` is an input of an entry point, so it needs a \`@builtin\`.`, field);
    const name = builtin.args.map((arg) => print(arg).text).join(', ');
    if (!INPUTS.includes(name))
      reject(`\`${name}\` is not a built-in value of a compute shader.${didYouMean(name, INPUTS)}`, builtin);
    if (seen.has(name)) reject(`\`${entry.name}\` takes ${quoted(builtin)} twice.`, builtin);
    seen.add(name);
    if (name.includes('subgroup')) needsExtension(context, 'subgroups', builtin);
    const type = context.semantics.type(field);
    const wanted = VECTORS.includes(name) ? 'vec3<u32>' : 'u32';
    if (typeText(type) !== wanted)
      reject(`${quoted(builtin)} is of type \`${wanted}\`, and not ${named(type)}.`, field);
  }
}

function checkSlots(context: Context, module: Module, entry: Fn): void {
  const taken = new Map<string, string>();
  for (const one of reachable(module, [entry])) {
    const slot = one.kind === 'variable' && slotOf(one, context.semantics);
    if (!slot) continue;
    const text = `@group(${slot.group}) @binding(${slot.binding})`;
    if (taken.has(text)) reject(`\`${one.name}\` and \`${taken.get(text)}\` are both at \`${text}\`.`, one);
    taken.set(text, one.name);
  }
}

/** What a function's attributes ask of it. The inputs and outputs of other stages are left alone. */
export function checkInterface(context: Context, module: Module, fn: Fn): void {
  const stages = fn.attributes.filter(({ name }) => ['compute', 'vertex', 'fragment'].includes(name));
  const size = attributeOf(fn, 'workgroup_size');
  if (stages[1]) reject(`\`${fn.name}\` can be the entry point of one stage only.`, stages[1]);
  if (attributeOf(fn, 'must_use') && !fn.result) reject(`\`${fn.name}\` has \`@must_use\`, but returns nothing.`, fn);
  if (stages[0]?.name === 'compute') {
    if (!size) reject(`\`${fn.name}\` needs a \`@workgroup_size\`.`, fn);
    if (fn.result) reject('A `@compute` function cannot return a value. Store its results in a buffer.', fn.result);
    checkInputs(context, fn);
    return checkSlots(context, module, fn);
  }
  const odd =
    size ?? (stages[0] ? undefined : [...fn.params.flatMap(({ attributes }) => attributes), ...fn.resultAttributes][0]);
  if (odd) reject(`\`@${odd.name}\` is for an entry point, and \`${fn.name}\` is not marked \`@compute\`.`, odd);
}
