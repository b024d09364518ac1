import { isWesl } from '../../wgsl/preprocess/includes.ts';
import { mentionsOf } from '../contract/mentions.ts';
import { before, FileText, HIDDEN, operandBefore, wordAround } from '../text.ts';
import type { CursorQuery, OutlineItem, SymbolInfo, WordSlot } from '../types.ts';
import { conditionEntries, importedEntries, macroEntries, pathSlot } from './directives.ts';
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
import { readingOf } from './preprocessed.ts';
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
const CONDITION = /(^|\n)[ \t]*#\s*(el(se )?)?if(n?def)?\b(.*\\\n)*.*$|@(el)?if\s*\((?:[^)]|\)\s*[&|])*$/;
const NAMES_MACRO = /(#\s*(define|undef)\s+|#\{|constants::)$/;
const NAMING =
  /\b(let|const|override|alias|struct|fn|var|var\s*<[^>]*>)\s+$|\b(fn|struct)\s+\p{XIDC}+\s*<[\p{XIDC}\s,]*$/u;

export function wgslSlot(query: CursorQuery, purpose: 'write' | 'read'): WordSlot | undefined {
  const text = new FileText(query.project, query.file);
  const mentions = mentionsOf(query);
  const reading = readingOf(query, mentions);
  // The branch that is being edited is read too.
  const inactive = reading.notes.inactive.filter(
    ({ file, line, endLine }) => file !== query.file || query.line < line || endLine < query.line,
  );
  const { code, module, symbols } = readWgsl(text, inactive);
  const offset = text.offsetOf(query);
  const [start, end] = wordAround(code, offset, String.raw`(?:\p{XIDC}|#(?![\p{XIDS}_{]))`);
  const [word, head] = [code.slice(start, end), before(code, start)];
  if ((word === '' && head.endsWith(HIDDEN)) || /^\d/.test(word)) return undefined;
  const slot = (entries: SymbolInfo[], naming = false): WordSlot => ({
    word,
    span: text.span(start, end),
    entries,
    naming,
  });

  const contract = mentions[0]?.contract ?? query.file;
  const path = pathSlot(query, text, contract);
  if (path) return path;
  if (word.startsWith('#')) return slot(FAMILY_INDICES);
  const closed = CLOSED_LISTS.find(([pattern]) => pattern.test(head));
  if (closed) return slot(closed[1]);
  const owner = symbols.find(
    ({ keyword, start, end }) => (keyword === 'fn' || keyword === 'struct') && start <= offset && offset <= end,
  );
  const entry = (owner ?? symbols.find((one) => one.compute && one.start > offset))?.name;
  const mention = mentions.find((one) => entry !== undefined && one.entry === entry) ?? mentions[0];
  const provided = mention ? providedNames(query, mention) : [];
  if (CONDITION.test(head)) return slot(conditionEntries(query, reading, provided));
  const macros = macroEntries(query, reading);
  if (NAMES_MACRO.test(head)) return slot(macros, /define\s+$/.test(head));
  const generated = provided.toReversed().flatMap(({ code }) => code ?? []);
  // Includes and the entry file are one module, so each sees the others' declarations.
  const others = (mention?.files ?? [])
    .filter((file) => file !== query.file)
    .map((file) => readWgsl(new FileText(query.project, file), inactive));
  const inFile = visibleAt(symbols, offset);
  const locals = inFile.filter(({ scope }) => scope);
  const globals = [...inFile, ...others.flatMap((other) => other.symbols)].filter(({ scope }) => !scope);
  const typing = typingOf(generated, [...others.map((other) => other.module), module], [...globals, ...locals]);
  const entryOf = (one: WgslSymbol): SymbolInfo => ownEntry(one, typing, provided);
  const operand = head.endsWith('.') ? operandBefore(code, start - 1) : undefined;
  if (operand !== undefined) return slot(/^\d/.test(operand) ? [] : membersOf(typing.probe(operand), globals, entryOf));

  const inFields = owner && (owner.keyword === 'struct' || !code.slice(owner.start, start).includes('{'));
  const isMacro = macros.some(({ name }) => name === word);
  if (isMacro && purpose === 'read') return slot(macros);
  const naming = NAMING.test(head) || (inFields && !/(:|->)[^,:]*$|<[^>]*$/.test(head.slice(-(start - owner.start))));
  const here = [...inFile, ...(owner?.members ?? [])].find(({ at }) => at === start);
  if (here) {
    const entry = entryOf(here);
    return slot([{ ...entry, definition: providedFor(here, provided)?.definition ?? entry.definition }], true);
  }
  if (naming) return slot([], true);

  const imported = isWesl(query.file) ? importedEntries(query, text, contract) : [];
  const own = [...locals.toReversed().map(entryOf), ...imported, ...globals.map(entryOf), ...macros];
  const values = [...own.filter(({ kind }) => kind !== 'function'), ...provided];
  const functions = [...own.filter(({ kind }) => kind === 'function'), ...ALL_FUNCTIONS];
  // An operand called `max` leaves the function `max` alone.
  if (code[end] === '(' && purpose === 'read') return slot([...own, ...ALL_FUNCTIONS, ...ALL_TYPES, ...provided]);
  if (/(:|->)\s*$/.test(head)) return slot([...values.filter(({ kind }) => kind === 'type'), ...macros, ...ALL_TYPES]);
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
