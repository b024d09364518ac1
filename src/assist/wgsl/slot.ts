import type { Type } from '../../wgsl/meaning/types.ts';
import { before, HIDDEN, operandBefore, Text, wordAround } from '../text.ts';
import type { Entry, Kind, OutlineItem, Query, Slot } from '../types.ts';
import { FUNCTIONS } from './functions.ts';
import { offeredNames } from './offered.ts';
import { scan, visibleAt, type Declaration } from './scan.ts';
import { typeName, typingOf, type Typing } from './typing.ts';
import { ADDRESS_WORDS, ATTRIBUTES, BUILTIN_VALUES, EXTENSIONS, STATEMENT_WORDS, TYPES } from './words.ts';

const KINDS: Record<Declaration['keyword'], Kind> = {
  var: 'variable',
  let: 'variable',
  param: 'variable',
  const: 'constant',
  override: 'constant',
  alias: 'type',
  struct: 'type',
  fn: 'function',
  member: 'field',
};

/** By the text before the word. */
const CLOSED_LISTS: [RegExp, Entry[]][] = [
  [/@\s*builtin\s*\(\s*$/, BUILTIN_VALUES],
  [/@$/, ATTRIBUTES],
  [/\benable\s[\w\s,]*$/, EXTENSIONS],
  [/\bvar\s*<[\w\s,]*$/, ADDRESS_WORDS],
];
const NAMING = /\b(let|const|override|alias|struct|fn|var|var\s*<[^>]*>)\s+$/;
const LONGEST_SHOWN = 200;

export function wgslSlot(query: Query, purpose: 'write' | 'read'): Slot | undefined {
  const text = new Text(query.project, query.file);
  const { code, declarations } = scan(text.content);
  const offset = text.offsetOf(query);
  const [start, end] = wordAround(code, offset);
  const [word, head] = [code.slice(start, end), before(code, start)];
  if ((word === '' && head.endsWith(HIDDEN)) || /^\d/.test(word)) return undefined;
  const slot = (entries: Entry[], naming = false): Slot => ({ word, span: text.span(start, end), entries, naming });

  const closed = CLOSED_LISTS.find(([pattern]) => pattern.test(head));
  if (closed) return slot(closed[1]);
  const owner = declarations.find(
    ({ keyword, start, end }) => (keyword === 'fn' || keyword === 'struct') && start <= offset && offset <= end,
  );
  const offered = offeredNames(query, (owner ?? declarations.find((one) => one.compute && one.start > offset))?.name);
  const generated = offered.toReversed().flatMap(({ code }) => code ?? []);
  const visible = visibleAt(declarations, offset);
  const operand = head.endsWith('.') ? operandBefore(code, start - 1) : undefined;
  const typing = typingOf(visible, generated, operand);
  const entryOf = (one: Declaration): Entry => ownEntry(one, text, typing, offered);
  if (operand !== undefined) return slot(/^\d/.test(operand) ? [] : membersOf(typing.probe, declarations, entryOf));

  const inFields = owner && (owner.keyword === 'struct' || !code.slice(owner.start, start).includes('{'));
  const naming = NAMING.test(head) || (inFields && !/(:|->)[^,:]*$|<[^>]*$/.test(head.slice(-(start - owner.start))));
  const here = [...visible, ...(owner?.members ?? [])].find(({ at }) => at === start);
  if (naming || here)
    return slot(
      here ? [{ ...entryOf(here), definition: takenBy(here, offered)?.definition ?? entryOf(here).definition }] : [],
      true,
    );

  const own = [...visible.filter(({ scope }) => scope).reverse(), ...visible.filter(({ scope }) => !scope)].map(
    entryOf,
  );
  const values = [...own.filter(({ kind }) => kind !== 'function'), ...offered];
  const functions = [...own.filter(({ kind }) => kind === 'function'), ...FUNCTIONS];
  // An operand called `max` leaves the function `max` alone.
  if (code[end] === '(' && purpose === 'read') return slot([...own, ...FUNCTIONS, ...TYPES, ...offered]);
  if (/(:|->)\s*$/.test(head)) return slot([...values.filter(({ kind }) => kind === 'type'), ...TYPES]);
  return slot([
    ...values,
    ...functions,
    ...TYPES,
    ...STATEMENT_WORDS,
    ...(/\bptr\s*<[^>]*$/.test(head) ? ADDRESS_WORDS : []),
  ]);
}

/** The contract's name that a binding, an override or a uniform's member takes by having that name. */
function takenBy({ keyword, name, code }: Declaration, offered: Entry[]): Entry | undefined {
  const exact = offered.find((entry) => entry.name === name);
  if (/^var\s*<\s*storage/.test(code)) return exact;
  if (keyword !== 'override' && keyword !== 'member' && !/^var\s*<\s*uniform/.test(code)) return undefined;
  const match = exact ?? offered.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
  return match?.kind === 'constant' ? match : undefined;
}

/** The `//` lines directly above a declaration. */
function commentOn({ start }: Declaration, { content }: Text): string[] {
  const lines = before(content, start).split('\n').slice(0, -1);
  while (lines.at(-1)?.trim().startsWith('@')) lines.pop();
  const comment = lines.slice(lines.findLastIndex((line) => !line.trim().startsWith('//')) + 1);
  return comment.length > 0 ? [comment.map((line) => line.replace(/^\s*\/+/, '').trim()).join(' ')] : [];
}

function ownEntry(one: Declaration, text: Text, typing: Typing, offered: Entry[]): Entry {
  const { keyword, name, at, members } = one;
  const { type, value } = typing.of(one);
  const detail = keyword === 'member' ? one.code.replace(/^[^:]*: ?/, '') : keyword === 'struct' ? '' : typeName(type);
  const inferred = detail && keyword !== 'alias' ? one.code.replace(/^([^:=(]*?) ?=/, `$1: ${detail} =`) : one.code;
  const line = inferred.length > LONGEST_SHOWN ? `${inferred.slice(0, LONGEST_SHOWN)}…` : inferred;
  const code = keyword === 'struct' ? `${line} {\n${members.map((member) => `  ${member.code},\n`).join('')}}` : line;
  const help = keyword === 'param' ? [] : commentOn(one, text);
  if (keyword === 'const' && /^(bigint|number|boolean)$/.test(typeof value))
    help.push(`Its value is ${String(value)}.`);
  const taken = takenBy(one, offered);
  if (taken) help.push(`The contract offers \`${taken.code ?? taken.name}\` for it.`, ...taken.help!.slice(0, 2));
  return { name, kind: KINDS[keyword], detail, code, help, definition: text.span(at, at + name.length) };
}

function membersOf(whole: Type, declarations: Declaration[], entryOf: (one: Declaration) => Entry): Entry[] {
  const type = whole.kind === 'pointer' ? whole.to : whole;
  if (type.kind === 'struct')
    return (
      declarations.find(({ keyword, name }) => keyword === 'struct' && name === type.name)?.members.map(entryOf) ?? []
    );
  if (type.kind !== 'vector') return [];
  const lanes = 'xyzw'.slice(0, type.size);
  return [...lanes, ...['xy', 'xyz'].filter((run) => run.length < type.size)].map((name) => {
    const detail = typeName(name.length > 1 ? { ...type, size: name.length } : { kind: 'scalar', scalar: type.scalar });
    return { name, kind: 'field', detail, code: `${name}: ${detail}` };
  });
}

export function wgslOutline(text: Text): OutlineItem[] {
  const item = ({ keyword, name, at, start, end, members, compute }: Declaration): OutlineItem => ({
    name,
    kind: KINDS[keyword],
    detail: compute ? 'entry point' : keyword,
    span: text.span(at, at + name.length),
    lines: [text.positionOf(start).line, text.positionOf(end).line],
    children: members.map(item),
  });
  return scan(text.content)
    .declarations.filter(({ scope }) => !scope)
    .map(item);
}
