// Reads YAML by a zod schema. The schema steers the conversion as well as the check, because YAML's own guess loses
// what matters here: a revision hashes `1.0` as written, and a mapping of the user's names must be a Map.
import { isMap, isScalar } from 'yaml';
import { z } from 'zod';
import { isError, replacement, type Diagnostic, type Fix } from '../base/diagnostic.ts';
import { commaMessage, type Dialect } from './expr-parser.ts';
import type { Field } from './field.ts';
import { writtenEntries } from './keys.ts';
import { booleanMeant, flowItem, quoting } from './yaml.ts';

const EXPECTED = new Map([
  ['string', 'a single value'],
  ['number', 'a finite number'],
  ['int', 'a whole number'],
  ['boolean', '`true` or `false`'],
  ['array', 'a list'],
  ['object', 'a mapping'],
  ['map', 'a mapping'],
]);

/**
 * What is written at `field`, or undefined once its diagnostics are reported. The values of keys that are not `wanted`
 * are left for another call, so that their diagnostics can go elsewhere.
 */
export function read<Schema extends z.ZodType>(
  field: Field,
  schema: Schema,
  dialect: Dialect,
  wanted?: (key: string) => boolean,
): z.output<Schema> | undefined {
  const found: Diagnostic[] = [];
  const value = convert(field.into(found), schema, dialect, wanted);
  field.report(found);
  if (found.some(isError)) return undefined;
  const parsed = schema.safeParse(value);
  for (const issue of parsed.error?.issues.flatMap(withoutUnions) ?? []) {
    const at = field.at(...(issue.path as (string | number)[]));
    const subject = at.label.charAt(0).toUpperCase() + at.label.slice(1);
    at.error('Yaml', `${subject} ${complaint(issue, at)}.`, at.span, retyping(issue, at));
  }
  return parsed.data;
}

/** Where a value is of one option's kind, a list or a mapping, what is wrong inside it. */
function withoutUnions(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  const inner = issue.code === 'invalid_union' && issue.errors.find((all) => all.every(({ path }) => path.length > 0));
  return inner ? inner.map((one) => ({ ...one, path: [...issue.path, ...one.path] })) : [issue];
}

/** `yes` where a boolean belongs, or a number in quotes. */
function retyping(issue: z.core.$ZodIssue, at: Field): Fix | undefined {
  const { text, span } = at;
  if (issue.code !== 'invalid_type' || text === undefined || at.spanOf(text) === undefined) return undefined;
  const quote = isScalar(at.node) && at.node.type?.startsWith('QUOTE') ? 1 : 0;
  const number = quote && /^(number|int)$/.test(issue.expected) && /^-?\d+(\.\d+)?(e-?\d+)?$/i.test(text);
  const meant = issue.expected === 'boolean' ? booleanMeant(text) : number && text;
  return meant
    ? replacement({ ...span, column: span.column - quote, endColumn: span.endColumn + quote }, meant)
    : undefined;
}

function complaint(issue: z.core.$ZodIssue, at: Field): string {
  const found = at.text !== undefined ? `\`${at.text}\`` : at.isList ? 'a list' : at.node ? 'a mapping' : 'empty';
  const quoted = isScalar(at.node) && at.node.type?.startsWith('QUOTE') ? ' in quotes' : '';
  if (issue.code === 'invalid_type') return `must be ${EXPECTED.get(issue.expected)}, not ${found}${quoted}`;
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return `must be a number, not ${found}${quoted}`;
  const bound = issue.code === 'too_small' ? issue.minimum : issue.maximum;
  const side = issue.exact ? 'exactly' : issue.code === 'too_small' ? 'at least' : 'at most';
  if (issue.origin === 'string') return `is too long: a name may have ${side} ${bound} characters`;
  if (issue.origin === 'map') return `must have ${side} ${bound} keys`;
  if (issue.origin !== 'array') return `must be ${side} ${bound}, not ${found}`;
  return `must list ${side} ${bound === 1 ? 'one item' : `${bound} items`}, not ${at.items().length}`;
}

function convert(field: Field, schema: z.core.$ZodType, dialect: Dialect, wanted?: (key: string) => boolean): unknown {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const { node } = field;
  if (!node) return undefined;
  if (def.type === 'optional') return convert(field, def.innerType, dialect);
  const option =
    def.type === 'union' && def.options.find((one) => one._zod.def.type === (field.isMap ? 'object' : 'array'));
  if (option) return convert(field, option, dialect);
  if (def.type === 'unknown') return node.toJSON();
  if (def.type === 'string' && isScalar(node)) return dialect === 'assay' ? unsplit(field) : node.source;
  if (def.type === 'array') {
    const lone = dialect === 'assay' && isScalar(node) && def.element._zod.def.type !== 'object';
    if (field.isList && dialect === 'assay') field.items().forEach(checkItem);
    if (lone || field.isList) return field.items().map((item) => convert(item, def.element, dialect));
  }
  if (def.type === 'map' && isMap(node))
    return new Map(
      writtenEntries(field, null, dialect).map(([key, value]) => [key, convert(value, def.valueType, dialect)]),
    );
  if (def.type === 'object' && isMap(node)) {
    const object: Record<string, unknown> = {};
    for (const [key, value] of writtenEntries(field, Object.keys(def.shape), dialect))
      if (wanted?.(key) ?? true) object[key] = convert(value, def.shape[key]!, dialect);
    return object;
  }
  if (dialect === 'assay' && /^[-+]?\d[\d.]*,\d[\d.,]*(e[-+]?\d+)?$/i.test(field.text ?? ''))
    field.error('Yaml', commaMessage(field.text!));
  // A collection where none belongs: null fails every schema.
  return isScalar(node) ? node.value : null;
}

/** Reports an item such as the `024` of `[1,024]`. With no zero in front, as in `[128,256]`, it is a number of its own. */
export function checkItem(item: Field): void {
  const cut = /^0\d/.test(item.text ?? '') && item.cutNumber;
  if (cut) item.error('Yaml', commaMessage(cut.text), cut.span);
}

/** The text of a scalar, unless it is the first piece of a call that YAML has cut at a comma. */
function unsplit(field: Field): string {
  const text = field.text!;
  if (!/\w\(/.test(text) || text.split('(').length <= text.split(')').length) return text;
  const line = field.restOfLine;
  if (!line.slice(text.length).trimStart().startsWith(',')) return text;
  const whole = flowItem(line);
  const span = { ...field.span, endColumn: field.span.column + whole.length };
  const message = `Inside [ ] or { } YAML splits at commas, so this needs quotes. Quote it: "${whole}".`;
  field.error('binding', message, span, quoting(span, whole));
  return text;
}
