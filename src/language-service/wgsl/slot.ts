import { mentionsOf } from '../contract/mentions.ts';
import { before, FileText, HIDDEN, operandBefore, wordAround } from '../text.ts';
import type { CursorQuery, OutlineItem, SymbolInfo, WordSlot } from '../types.ts';
import { providedNames } from './environment.ts';
import {
  DEBUG_FUNCTIONS,
  EXTENSION_ATTRIBUTES,
  FAMILY_INDICES,
  LAYOUT_FUNCTIONS,
  LAYOUT_TYPE_ENTRY,
} from './extensions.ts';
import { FUNCTIONS } from './functions.ts';
import { ENTRY_KINDS, membersOf, ownEntry, providedFor } from './own.ts';
import { readWgsl, visibleAt, type WgslSymbol } from './symbols.ts';
import { typingOf } from './typing.ts';
import { ADDRESS_WORDS, ATTRIBUTES, BUILTIN_VALUES, EXTENSIONS, STATEMENT_WORDS, TYPES } from './words.ts';

const ALL_FUNCTIONS = [...FUNCTIONS, ...LAYOUT_FUNCTIONS, ...DEBUG_FUNCTIONS];
const ALL_TYPES = [...TYPES, LAYOUT_TYPE_ENTRY];

/** By the text before the word. */
const CLOSED_LISTS: [RegExp, SymbolInfo[]][] = [
  [/@\s*builtin\s*\(\s*$/, BUILTIN_VALUES],
  [/@$/, [...ATTRIBUTES, ...EXTENSION_ATTRIBUTES]],
  [/\benable\s[\w\s,]*$/, EXTENSIONS],
  [/\bvar\s*<[\w\s,]*$/, ADDRESS_WORDS],
];
const NAMING =
  /\b(let|const|override|alias|struct|fn|var|var\s*<[^>]*>)\s+$|\b(fn|struct)\s+\p{XIDC}+\s*<[\p{XIDC}\s,]*$/u;

export function wgslSlot(query: CursorQuery, purpose: 'write' | 'read'): WordSlot | undefined {
  const text = new FileText(query.project, query.file);
  const { code, module, symbols } = readWgsl(text);
  const offset = text.offsetOf(query);
  const [start, end] = wordAround(code, offset, String.raw`[\p{XIDC}#]`);
  const [word, head] = [code.slice(start, end), before(code, start)];
  if ((word === '' && head.endsWith(HIDDEN)) || /^\d/.test(word)) return undefined;
  const slot = (entries: SymbolInfo[], naming = false): WordSlot => ({
    word,
    span: text.span(start, end),
    entries,
    naming,
  });

  if (word.startsWith('#')) return slot(FAMILY_INDICES);
  const closed = CLOSED_LISTS.find(([pattern]) => pattern.test(head));
  if (closed) return slot(closed[1]);
  const owner = symbols.find(
    ({ keyword, start, end }) => (keyword === 'fn' || keyword === 'struct') && start <= offset && offset <= end,
  );
  const entry = (owner ?? symbols.find((one) => one.compute && one.start > offset))?.name;
  const mentions = mentionsOf(query);
  const mention = mentions.find((one) => entry !== undefined && one.entry === entry) ?? mentions[0];
  const provided = mention ? providedNames(query, mention) : [];
  const generated = provided.toReversed().flatMap(({ code }) => code ?? []);
  // Includes and the entry file are one module, so each sees the others' declarations.
  const others = (mention?.files ?? [])
    .filter((file) => file !== query.file)
    .map((file) => readWgsl(new FileText(query.project, file)));
  const inFile = visibleAt(symbols, offset);
  const locals = inFile.filter(({ scope }) => scope);
  const globals = [...inFile, ...others.flatMap((other) => other.symbols)].filter(({ scope }) => !scope);
  const typing = typingOf(generated, [...others.map((other) => other.module), module], [...globals, ...locals]);
  const entryOf = (one: WgslSymbol): SymbolInfo => ownEntry(one, typing, provided);
  const operand = head.endsWith('.') ? operandBefore(code, start - 1) : undefined;
  if (operand !== undefined) return slot(/^\d/.test(operand) ? [] : membersOf(typing.probe(operand), globals, entryOf));

  const inFields = owner && (owner.keyword === 'struct' || !code.slice(owner.start, start).includes('{'));
  const naming = NAMING.test(head) || (inFields && !/(:|->)[^,:]*$|<[^>]*$/.test(head.slice(-(start - owner.start))));
  const here = [...inFile, ...(owner?.members ?? [])].find(({ at }) => at === start);
  if (here) {
    const entry = entryOf(here);
    return slot([{ ...entry, definition: providedFor(here, provided)?.definition ?? entry.definition }], true);
  }
  if (naming) return slot([], true);

  const own = [...locals.toReversed(), ...globals].map(entryOf);
  const values = [...own.filter(({ kind }) => kind !== 'function'), ...provided];
  const functions = [...own.filter(({ kind }) => kind === 'function'), ...ALL_FUNCTIONS];
  // An operand called `max` leaves the function `max` alone.
  if (code[end] === '(' && purpose === 'read') return slot([...own, ...ALL_FUNCTIONS, ...ALL_TYPES, ...provided]);
  if (/(:|->)\s*$/.test(head)) return slot([...values.filter(({ kind }) => kind === 'type'), ...ALL_TYPES]);
  return slot([
    ...values,
    ...functions,
    ...ALL_TYPES,
    ...STATEMENT_WORDS,
    ...(/\bptr\s*<[^>]*$/.test(head) ? ADDRESS_WORDS : []),
  ]);
}

export function wgslOutline(text: FileText): OutlineItem[] {
  const item = ({ keyword, name, at, start, end, members, compute }: WgslSymbol): OutlineItem => ({
    name,
    kind: ENTRY_KINDS[keyword],
    detail: compute ? 'entry point' : keyword,
    span: text.span(at, at + name.length),
    lines: [text.positionOf(start).line, text.positionOf(end).line],
    children: members.map(item),
  });
  return readWgsl(text)
    .symbols.filter(({ scope }) => !scope)
    .map(item);
}
