// Types the fields of a reference's argument, wherever they are named: in a pattern, on the argument, or by a local name.
import type { AnyNode } from 'acorn';
import { kernelNamed } from '../../contract/resolve.ts';
import { membersOf } from '../../plan/members.ts';
import type { Tensor } from '../../plan/workload.ts';
import { formatShape } from '../../tensor/shape.ts';
import { declaredIn } from '../contract/declared.ts';
import { mentionsOf, type Mention } from '../contract/mentions.ts';
import { child } from '../contract/tree.ts';
import { before, FileText, HIDDEN, wordAround } from '../text.ts';
import type { CursorQuery, OutlineItem, SymbolInfo, WordSlot } from '../types.ts';
import { chosenWorkload, inCase } from '../users.ts';
import { ARRAY_MEMBERS, MATH_MEMBERS } from './members.ts';
import { identifierName, readScript } from './script.ts';

const GIVES_ARRAY = ARRAY_MEMBERS.filter(({ code }) => code!.endsWith(': Float64Array')).map(({ name }) => name);

/** A field of the argument. An operand of structs, and a struct within one, has fields in turn. */
type Field = SymbolInfo & { fields?: Field[] };

/** The object at `path`, such as `ps` or `ps.bounds`, of an operand that has these members. */
function structField(entry: SymbolInfo, path: string, members: Tensor[]): Field {
  const inner = members.filter(({ name }) => name.startsWith(`${path}.`));
  const names = new Set(inner.map(({ name }) => name.slice(path.length + 1).split('.')[0]!));
  const fields = [...names].map((name): Field => {
    const member = inner.find((one) => one.name === `${path}.${name}`);
    if (!member) return structField({ ...entry, name, help: [] }, `${path}.${name}`, inner);
    const detail = `Float64Array ${formatShape(member.shape)}`;
    const help = [`This ${member.dtype} member of every struct, dense and with no padding.`];
    return { ...entry, name, kind: 'tensor', detail, code: `${name}: Float64Array`, help };
  });
  const type = `{ ${[...names].join(', ')} }`;
  return { ...entry, kind: 'variable', detail: type, code: `${entry.name}: ${type}`, fields };
}

const RANDOM: Field = {
  name: 'random',
  kind: 'variable',
  detail: '() => number',
  code: 'random: () => number',
  help: ["Gives the next number in [0, 1), from the case's seed."],
};

function fieldsOf({ project, chosen }: CursorQuery, mention: Mention): Field[] {
  const { inputs, outputs, values } = declaredIn(mention.root);
  const kernel = kernelNamed(project, mention.kernel);
  const outcome = kernel && chosenWorkload(kernel, chosen);
  const workload = outcome?.ok ? outcome.value : undefined;
  const isFilled = (entry: SymbolInfo): boolean =>
    mention.key === 'generate'
      ? entry.name === child(mention.step, 'name')?.value?.text
      : mention.key === 'reference' && outputs.includes(entry);
  const fields = [...inputs, ...outputs, ...values].map((entry): Field => {
    const { name, kind } = entry;
    const type = kind === 'tensor' ? 'Float64Array' : entry.detail === 'flag' ? 'boolean' : 'number';
    const tensor = workload && [...workload.inputs, ...workload.outputs].find((one) => one.name === name);
    const value = type === 'number' ? workload?.values.get(name) : undefined;
    const detail = tensor ? `${type} ${formatShape(tensor.shape)}` : value === undefined ? type : `${type} = ${value}`;
    const help = (workload ? inCase(entry, workload) : entry).help!;
    if (tensor?.struct) return structField({ ...entry, help }, name, membersOf(tensor));
    const use = isFilled(entry)
      ? 'Dense and row-major. Fill it in; do not replace it.'
      : 'Dense and row-major, whatever its dtype.';
    return { ...entry, detail, code: `${name}: ${type}`, help: kind === 'tensor' ? [...help, use] : help };
  });
  return mention.key === 'generate' ? [...fields, RANDOM] : fields;
}

/** The fields that a `{ }` pattern takes, each with its local name. */
function takenBy(pattern: AnyNode): [field: string, local: string][] {
  return ('properties' in pattern ? pattern.properties : []).flatMap((one) => {
    if (one.type !== 'Property') return [];
    return [
      [identifierName(one.key), identifierName(one.value.type === 'AssignmentPattern' ? one.value.left : one.value)],
    ];
  });
}

export function referenceSlot(query: CursorQuery, purpose: 'write' | 'read'): WordSlot | undefined {
  const text = new FileText(query.project, query.file);
  const offset = text.offsetOf(query);
  // The parser misreads `x..map()`, where a member is about to be typed between the dots.
  const dotted = text.content.startsWith('..', offset - 1) && purpose === 'write';
  const source = dotted ? `${text.content.slice(0, offset)} ${text.content.slice(offset)}` : text.content;
  const { code, nodes, exports } = readScript(source);
  const [start, end] = wordAround(code, offset, String.raw`[\p{XIDC}$]`);
  const [word, head] = [code.slice(start, end), before(code, start)];
  if ((word === '' && head.endsWith(HIDDEN)) || /^\d/.test(word)) return undefined;
  const slot = (entries: SymbolInfo[]): WordSlot => ({
    word,
    span: text.span(start, end),
    entries,
    naming: /\b(const|let|var|function)\s+$/.test(head),
  });
  const operand = nodes
    .filter((node) => node.type === 'MemberExpression')
    .find(({ computed, object, property }) => !computed && object.end < start && start <= property.start)?.object;
  if (identifierName(operand) === 'Math') return slot(MATH_MEMBERS);

  // A body that is not closed yet ends at its last token, which the cursor may be past.
  const reaches = (end: number): boolean => offset <= end || (code[end - 1] !== '}' && !code.slice(end, start).trim());
  const functions = exports.filter((one) => one.start <= offset && reaches(one.end));
  const mention = mentionsOf(query).find(({ entry = 'default' }) => functions.some(({ name }) => name === entry));
  if (!mention) return undefined;
  const reference = functions.find(({ name }) => name === (mention.entry ?? 'default'))!;
  const fields = fieldsOf(query, mention);
  const { parameter } = reference;
  const argument = identifierName(parameter) || undefined;
  const declarators = nodes
    .filter((node) => node.type === 'VariableDeclarator')
    .filter((node) => reference.start < node.start && node.start < reference.end);
  const unpacked = declarators.filter(({ init }) => identifierName(init) === argument).map(({ id }) => id);
  const patterns = [parameter?.type === 'AssignmentPattern' ? parameter.left : parameter, ...unpacked].flatMap((one) =>
    one && 'properties' in one ? one : [],
  );
  const taken = patterns.flatMap(takenBy);
  if (patterns.some((one) => one.start < offset && offset <= one.end) && /[{,]\s*$/.test(head))
    return slot(
      fields.filter(({ name }) => purpose === 'read' || name === word || !taken.some(([field]) => field === name)),
    );

  const locals = new Map<string, Field>();
  for (const [name, local] of taken) {
    const field = fields.find((one) => one.name === name);
    if (field && local) locals.set(local, { ...field, name: local });
  }
  const fieldsIn = (node: AnyNode): Field[] | undefined =>
    identifierName(node) === argument ? fields : fieldAt(node)?.fields;
  const fieldAt = (node: AnyNode): Field | undefined =>
    node.type === 'MemberExpression'
      ? fieldsIn(node.object)?.find(({ name }) => name === identifierName(node.property))
      : locals.get(identifierName(node));
  const isArray = (node: AnyNode | null | undefined): boolean => {
    if (node?.type === 'MemberExpression') return fieldAt(node)?.kind === 'tensor';
    if (node?.type === 'NewExpression') return identifierName(node.callee) === 'Float64Array';
    if (node?.type !== 'CallExpression' || node.callee.type !== 'MemberExpression')
      return locals.get(identifierName(node))?.kind === 'tensor';
    const { object, property } = node.callee;
    return (
      identifierName(object) === 'Float64Array' || (GIVES_ARRAY.includes(identifierName(property)) && isArray(object))
    );
  };
  for (const { id, init } of declarators) {
    if (id.type !== 'Identifier' || !init || id.start >= start) continue;
    const { name } = id;
    const local: SymbolInfo = { name, kind: 'variable', definition: text.span(id.start, id.end) };
    locals.set(
      name,
      isArray(init) ? { ...local, kind: 'tensor', detail: 'Float64Array', code: `${name}: Float64Array` } : local,
    );
  }
  if (operand) return slot(fieldsIn(operand) ?? (isArray(operand) ? ARRAY_MEMBERS : []));
  const members = fields.map((field) => `  ${field.code},\n`).join('');
  const whole: SymbolInfo[] = argument
    ? [{ name: argument, kind: 'variable', code: `${argument}: {\n${members}}` }]
    : [];
  return slot([...locals.values(), ...whole]);
}

export function referenceOutline(text: FileText): OutlineItem[] {
  return readScript(text.content).exports.map(({ name, at, end }) => {
    const span = text.span(at, at + name.length);
    const last = Math.max(span.line, text.positionOf(end).line);
    return { name, kind: 'function', detail: 'export', span, lines: [span.line, last], children: [] };
  });
}
