// Types the fields of a reference's argument, wherever they are named: in a pattern, on the argument, or by a local name.
import { resolveProject } from '../../contract/resolve.ts';
import { formatShape } from '../../tensor/shape.ts';
import { declaredIn } from '../contract/declared.ts';
import { mentionsOf, type Mention } from '../contract/mentions.ts';
import { before, HIDDEN, operandBefore, Text, wordAround } from '../text.ts';
import type { Entry, OutlineItem, Query, Slot } from '../types.ts';
import { chosenWorkload, inCase } from '../users.ts';
import { ARRAY_MEMBERS, MATH_MEMBERS } from './members.ts';
import { codeOf, exportsOf, IDENTIFIER, matchAt, type Export } from './scan.ts';

const PARAMETER = new RegExp(String.raw`\s*(?:\{([^{})]*)|(${IDENTIFIER}))`, 'duy');
const UNPACKED = new RegExp(String.raw`\{([^{}]*)\}\s*=\s*(${IDENTIFIER})(?![\p{XIDC}.])`, 'dgu');
const FIELD = new RegExp(String.raw`(?:^|,)\s*(${IDENTIFIER})(?:\s*:\s*(${IDENTIFIER}))?`, 'gu');
const ASSIGNED = new RegExp(String.raw`\b(?:const|let|var)\s+(${IDENTIFIER})\s*=\s*(?=([^;\n]{1,300}))`, 'dgu');
const GIVES_ARRAY = ARRAY_MEMBERS.filter(({ code }) => code!.endsWith(': Float64Array')).map(
  ({ name }) => `.${name}()`,
);

function fieldsOf({ project, chosen }: Query, mention: Mention): Entry[] {
  const { inputs, outputs, values } = declaredIn(mention.root);
  const kernel = resolveProject(project).kernels.find(({ name }) => name === mention.kernel);
  const outcome = kernel && chosenWorkload(kernel, chosen);
  const workload = outcome?.ok ? outcome.value : undefined;
  return [...inputs, ...outputs, ...values].map((entry) => {
    const { name, kind } = entry;
    const type = kind === 'tensor' ? 'Float64Array' : entry.detail === 'flag' ? 'boolean' : 'number';
    const tensor = workload && [...workload.inputs, ...workload.outputs].find((one) => one.name === name);
    const value = type === 'number' ? workload?.values.get(name) : undefined;
    const detail = tensor ? `${type} ${formatShape(tensor.shape)}` : value === undefined ? type : `${type} = ${value}`;
    const help = (workload ? inCase(entry, workload) : entry).help!;
    const use = outputs.includes(entry)
      ? 'Dense and row-major. Fill it in; do not replace it.'
      : 'Dense and row-major, whatever its dtype.';
    return { ...entry, detail, code: `${name}: ${type}`, help: kind === 'tensor' ? [...help, use] : help };
  });
}

/** The argument's name, if it has one, and the extents of the `{ }` patterns that take it apart. */
function patternsOf(code: string, { parameter, end }: Export): { argument?: string; patterns: [number, number][] } {
  const match = matchAt(PARAMETER, code, parameter);
  if (!match?.[2]) return { patterns: match ? [match.indices![1]!] : [] };
  const unpacked = [...code.matchAll(UNPACKED)].filter(
    (one) => one[2] === match[2] && one.index > parameter && one.index < end,
  );
  return { argument: match[2], patterns: unpacked.map((one) => one.indices![1]!) };
}

export function referenceSlot(query: Query, purpose: 'write' | 'read'): Slot | undefined {
  const text = new Text(query.project, query.file);
  const code = codeOf(text.content);
  const offset = text.offsetOf(query);
  const [start, end] = wordAround(code, offset, String.raw`[\p{XIDC}$]`);
  const [word, head] = [code.slice(start, end), before(code, start)];
  if ((word === '' && head.endsWith(HIDDEN)) || /^\d/.test(word)) return undefined;
  const slot = (entries: Entry[]): Slot => ({
    word,
    span: text.span(start, end),
    entries,
    naming: /\b(const|let|var|function)\s+$/.test(head),
  });
  const operand = /(?<!\.)\.$/.test(head)
    ? operandBefore(code, start - (head.endsWith('?.') ? 2 : 1)).replace(/^\.+/, '')
    : undefined;
  if (operand === 'Math') return slot(MATH_MEMBERS);

  const functions = exportsOf(text.content).filter(({ parameter, end }) => parameter <= offset && offset <= end);
  const mention = mentionsOf(query).find(({ entry = 'default' }) => functions.some(({ name }) => name === entry));
  if (!mention) return undefined;
  const judged = functions.find(({ name }) => name === (mention.entry ?? 'default'))!;
  const fields = fieldsOf(query, mention);
  const { argument, patterns } = patternsOf(code, judged);
  const taken = patterns.flatMap(([from, to]) => [...code.slice(from, to).matchAll(FIELD)]);
  if (patterns.some(([from, to]) => from <= offset && offset <= to) && /[{,]\s*$/.test(head))
    return slot(
      fields.filter(({ name }) => purpose === 'read' || name === word || !taken.some((one) => one[1] === name)),
    );

  const locals = new Map<string, Entry>();
  for (const [, name, local = name!] of taken) {
    const field = fields.find((one) => one.name === name);
    if (field) locals.set(local, { ...field, name: local });
  }
  const isArray = (written: string): boolean => isArrayChain(withoutArguments(written), argument, fields, locals);
  for (const match of code.slice(0, start).matchAll(ASSIGNED)) {
    if (match.index < judged.parameter) continue;
    const name = match[1]!;
    const local: Entry = { name, kind: 'variable', definition: text.span(...match.indices![1]!) };
    locals.set(
      name,
      isArray(match[2]!) ? { ...local, kind: 'tensor', detail: 'Float64Array', code: `${name}: Float64Array` } : local,
    );
  }
  if (operand !== undefined) return slot(operand === argument ? fields : isArray(operand) ? ARRAY_MEMBERS : []);
  const whole: Entry[] = argument
    ? [
        {
          name: argument,
          kind: 'variable',
          code: `${argument}: {\n${fields.map((field) => `  ${field.code},\n`).join('')}}`,
        },
      ]
    : [];
  return slot([...locals.values(), ...whole]);
}

function withoutArguments(written: string): string {
  let depth = 0;
  return [...written.trim()].filter((sign) => (sign === '(' ? depth++ : sign === ')' ? --depth : depth) === 0).join('');
}

/** `chain` has nothing between its brackets: `args.x.subarray().map()`. */
function isArrayChain(
  chain: string,
  argument: string | undefined,
  fields: Entry[],
  locals: Map<string, Entry>,
): boolean {
  const call = GIVES_ARRAY.find((one) => chain.endsWith(one));
  if (call) return isArrayChain(chain.slice(0, -call.length), argument, fields, locals);
  const entry = locals.get(chain) ?? fields.find(({ name }) => chain === `${argument}.${name}`);
  return entry?.kind === 'tensor' || /^(new\s+)?Float64Array(\.from|\.of)?\(\)$/.test(chain);
}

export function referenceOutline(text: Text): OutlineItem[] {
  return exportsOf(text.content).map(({ name, at, end }) => {
    const span = text.span(at, at + name.length);
    return {
      name,
      kind: 'function',
      detail: 'export',
      span,
      lines: [span.line, Math.max(span.line, text.positionOf(end).line)],
      children: [],
    };
  });
}
