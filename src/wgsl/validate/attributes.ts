// Attributes and directives.
import { counted } from '../../base/count.ts';
import { didYouMean, listed } from '../../base/suggest.ts';
import { commonScalar, concrete, isInteger, scalarType } from '../sema/types.ts';
import type { Attribute, Module, Node } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { CONSTANT, needsExtension, OVERRIDE, reject, type Context } from './context.ts';
import { valueOf } from './expressions.ts';
import { checkFits, checkStage } from './operands.ts';

export type Place = 'function' | 'statement' | 'member' | 'parameter' | 'result' | 'buffer' | 'override' | 'variable';

const INTERFACE: Place[] = ['member', 'parameter', 'result'];
const MAX_I32 = 2 ** 31 - 1;

/** Where each may stand and how many arguments it takes. With a `range`, they are integers. */
const ATTRIBUTES = new Map<string, { on: Place[]; args: [number, number]; range?: [number, number] }>([
  ['align', { on: ['member'], args: [1, 1], range: [1, MAX_I32] }],
  ['size', { on: ['member'], args: [1, 1], range: [1, MAX_I32] }],
  ['group', { on: ['buffer'], args: [1, 1], range: [0, Infinity] }],
  ['binding', { on: ['buffer'], args: [1, 1], range: [0, Infinity] }],
  ['id', { on: ['override'], args: [1, 1], range: [0, 65535] }],
  ['workgroup_size', { on: ['function'], args: [1, 3], range: [1, Infinity] }],
  ['subgroup_size', { on: ['function'], args: [1, 1], range: [1, Infinity] }],
  ['compute', { on: ['function'], args: [0, 0] }],
  ['vertex', { on: ['function'], args: [0, 0] }],
  ['fragment', { on: ['function'], args: [0, 0] }],
  ['must_use', { on: ['function'], args: [0, 0] }],
  ['diagnostic', { on: ['function', 'statement'], args: [2, 2] }],
  ['builtin', { on: INTERFACE, args: [1, 2] }],
  ['location', { on: INTERFACE, args: [1, 1], range: [0, Infinity] }],
  ['blend_src', { on: INTERFACE, args: [1, 1], range: [0, 1] }],
  ['interpolate', { on: INTERFACE, args: [1, 2] }],
  ['invariant', { on: INTERFACE, args: [0, 0] }],
]);

const SEVERITIES = ['error', 'warning', 'info', 'off'];
const EXTENSIONS = [
  'f16',
  'subgroups',
  'subgroup_size_control',
  'clip_distances',
  'dual_source_blending',
  'primitive_index',
];

/** `words` are a severity and a rule. `severities` holds those that the rules were given before, in the same place. */
function checkFilter([severity = '', rule = '']: string[], severities: Map<string, string>, at: Node): void {
  if (!SEVERITIES.includes(severity))
    reject(`\`${severity}\` is not a severity. Write one of ${listed(SEVERITIES)}.`, at);
  if ((severities.get(rule) ?? severity) !== severity) reject(`\`${rule}\` is given two severities.`, at);
  severities.set(rule, severity);
}

export function checkDirectives({ directives }: Module): void {
  const severities = new Map<string, string>();
  for (const directive of directives) {
    const { keyword, words } = directive;
    if (keyword === 'diagnostic' && words.length !== 2) reject('`diagnostic` takes a severity and a rule.', directive);
    if (keyword === 'diagnostic') checkFilter(words, severities, directive);
    const odd = keyword === 'enable' && words.find((word) => !EXTENSIONS.includes(word));
    if (odd) reject(`\`${odd}\` is not an extension of WGSL.${didYouMean(odd, EXTENSIONS)}`, directive);
  }
}

function checkIntegers(context: Context, { name, args }: Attribute, [least, most]: [number, number]): void {
  const what = `An argument of \`@${name}\``;
  const operands = args.map((arg) => valueOf(context, arg));
  const common = commonScalar(operands.map(({ type }) => type));
  args.forEach((arg, i) => {
    checkStage(operands[i]!, name.endsWith('group_size') ? OVERRIDE : CONSTANT, what, arg);
    checkFits(context, arg, operands[i]!, scalarType(isInteger(common) ? concrete(common!) : 'u32'), what);
    const value = context.semantics.integer(arg) ?? least;
    if (value < least) reject(`${what} must be at least ${least}, and this is ${value}.`, arg);
    if (value > most) reject(`${what} must be at most ${most}, and this is ${value}.`, arg);
  });
}

export function checkAttributes(context: Context, attributes: Attribute[], place: Place): void {
  const seen = new Set<string>();
  const severities = new Map<string, string>();
  for (const attribute of attributes) {
    const { name, args } = attribute;
    const rule = ATTRIBUTES.get(name);
    if (!rule) reject(`\`@${name}\` is not an attribute of WGSL.${didYouMean(name, ATTRIBUTES.keys())}`, attribute);
    if (!rule.on.includes(place)) reject(`\`@${name}\` cannot stand before this ${place}.`, attribute);
    if (seen.has(name) && name !== 'diagnostic') reject(`\`@${name}\` is given twice.`, attribute);
    seen.add(name);
    const [least, most] = rule.args;
    if (args.length < least || args.length > most) {
      const count = `${least < most ? `${least} to ` : ''}${counted(most, 'argument')}`;
      reject(`\`@${name}\` takes ${count}, and is given ${args.length}.`, attribute);
    }
    if (name === 'diagnostic')
      checkFilter(
        args.map((arg) => print(arg).text),
        severities,
        attribute,
      );
    if (name === 'subgroup_size') needsExtension(context, 'subgroup_size_control', attribute);
    if (rule.range) checkIntegers(context, attribute, rule.range);
  }
}
