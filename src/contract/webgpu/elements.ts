// `element` and `members`: operands whose elements are structs. The struct is in the WGSL, so the planner checks them.
import { outputsAndSlots } from '../fanout.ts';
import type { Field } from '../field.ts';
import type { Operand } from '../kernel.ts';
import type { WrittenName } from '../steps.ts';
import { parseRule } from '../vocabulary.ts';
import { readExprs, writtenName } from './names.ts';
import type { WrittenKernel } from './schema.ts';

/** What a struct counts as in a dtype key: a buffer of them is made of words. */
export const STRUCT_DTYPE = 'U32';

/** `others` are the keys that `element` takes the place of. */
export function readElement(at: Field, others: string[]): WrittenName | undefined {
  const field = at.at('element');
  if (!field.node) return undefined;
  const element = writtenName(field);
  if (!/^[\p{XIDS}_]\p{XIDC}*$/u.test(element.name))
    field.error('binding', '`element` takes the name of a struct in the WGSL, or of an `alias` for one.');
  for (const key of [...others, 'clamp', 'texture'].filter((one) => at.at(one).node))
    at.error(
      'binding',
      `A struct's members have their own types, so \`${key}\` does not go with \`element\`.`,
      at.at(key).keySpan,
    );
  return element;
}

/** Each member under `members`, at any depth, by its path. */
export function membersUnder(at: Field, prefix = ''): [path: string, at: Field][] {
  return at
    .at('members')
    .entries()
    .flatMap(([name, field]) => [[prefix + name, field], ...membersUnder(field, `${prefix}${name}.`)]);
}

export function readMembers(at: Field, element: WrittenName | undefined): Pick<Operand, 'element' | 'members'> {
  const members = at.at('members');
  if (!element && members.node)
    at.error('binding', '`members` needs an `element`, which names a struct.', members.keySpan);
  if (!element) return {};
  const ranges = membersUnder(at).map(([path, field]) => {
    const [lo, hi] = readExprs(field.at('range'));
    return [path, { range: lo && hi ? [lo, hi] : null, span: field.keySpan }] as const;
  });
  return { element, members: new Map(ranges) as Operand['members'] };
}

/** The input that an output takes its element from, if that has one. */
export function elementSourceOf(output: Field): string | undefined {
  const rule = (key: string): { name: string; args: string[] } => parseRule(output.at(key).text ?? '');
  if (output.at('texture').node) return undefined;
  if (output.at('dtype_rule').node)
    return rule('dtype_rule').name === 'passthrough' ? rule('dtype_rule').args[0] : undefined;
  const [host] = rule('aliasing').args;
  if (host && host !== output.at('name').text) return host;
  return rule('shape_rule').name === 'same_as' ? rule('shape_rule').args[0] : undefined;
}

/** Gives structs their place in the dtype keys. An output that is no struct follows the first input that is none. */
export function fillStructDtypes(section: WrittenKernel, root: Field): void {
  const inputs = section.accept?.inputs ?? [];
  const structs = inputs.filter(({ element }) => element);
  for (const input of structs) input.dtypes = [STRUCT_DTYPE];
  const plain = inputs.find(({ element, optional }) => !element && !optional);
  for (const [output, at] of outputsAndSlots(section.return, root)) {
    const source = inputs.find(({ name }) => name === elementSourceOf(at));
    const isInPlace = source && parseRule(output.aliasing ?? '').args[0] === source.name;
    if (output.element || source?.element) output.dtype_rule = `fixed(${STRUCT_DTYPE})`;
    else if (inputs[0]?.element && !isInPlace)
      output.dtype_rule ??= plain ? `passthrough(${plain.name})` : 'fixed(F32)';
  }
}
