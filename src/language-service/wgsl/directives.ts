// The words of the preprocessor and of WESL: directives, macros, and the paths of includes and imports.
import { startOf } from '../../base/diagnostic.ts';
import { kindOf, resolvePath } from '../../base/project.ts';
import { relativePath } from '../../contract/webgpu/parts.ts';
import { absolutePath, isWesl, Listing, modulePathOf, weslPathsIn } from '../../wgsl/preprocess/includes.ts';
import { definitionOf, type Macro } from '../../wgsl/preprocess/macro.ts';
import { scan } from '../../wgsl/preprocess/scanner.ts';
import { before, FileText, wordAround } from '../text.ts';
import type { CursorQuery, SymbolInfo, WordSlot } from '../types.ts';
import { ENTRY_KINDS } from './own.ts';
import type { Reading } from './preprocessed.ts';
import { readWgsl } from './symbols.ts';

const LONGEST_SHOWN = 400;

const DIRECTIVES = Object.entries({
  'define NAME(a, b) text': 'Replaces each later `NAME` with the text. The parameters are optional.',
  'undef NAME': 'Ends a macro.',
  'if condition':
    "Keeps the lines up to its `#endif` if the condition is not 0. It can test macros, the contract's `defines`, dims and tune values.",
  'ifdef NAME': 'Keeps the lines up to its `#endif` if the name is defined.',
  'ifndef NAME': 'Keeps the lines up to its `#endif` unless the name is defined.',
  'elif condition': 'Starts a branch that is kept if the condition holds, and no earlier one did.',
  else: 'Starts the branch that is kept if no other was.',
  endif: 'Ends an `#if`.',
  'include "path"': 'Takes in a file, by its path from this one. Each file comes in once.',
  'import NAME': "Takes in `NAME.wgsl` from beside the contract, or else the project's only file of that name.",
  'error text': 'Stops the shader from compiling, with this message.',
  'warning text': 'Gives this warning.',
}).map(([form, help]): SymbolInfo => ({ name: form.split(' ')[0]!, kind: 'keyword', code: `#${form}`, help: [help] }));

const DEFINED: SymbolInfo = {
  name: 'defined',
  kind: 'function',
  code: 'defined(NAME)',
  help: ['1 if the name is a macro, a dim or a tune value, and otherwise 0.'],
};

function macroEntry(macro: Macro, subject: string | null): SymbolInfo {
  const { name, span, params } = macro;
  const definition = definitionOf(macro).slice(0, LONGEST_SHOWN);
  const help =
    kindOf(span.file) === 'contract' ? `The contract's \`defines\` give it this value for ${subject}.` : 'A macro.';
  const detail = definition.slice(name.length, name.length + 40).trim();
  return {
    name,
    kind: params ? 'function' : 'constant',
    detail,
    code: `#define ${definition}`,
    help: [help],
    definition: span,
  };
}

/** Of several definitions of a name, the last one before the cursor comes first. */
export function macroEntries({ file, line }: CursorQuery, { notes, subject }: Reading): SymbolInfo[] {
  const isLater = ({ span }: Macro): boolean => span.file === file && span.line > line;
  const macros = [...notes.macros.filter((one) => !isLater(one)).reverse(), ...notes.macros.filter(isLater)];
  return macros.map((macro) => macroEntry(macro, subject));
}

/** What a condition can name. `values` are the contract's. */
export function conditionEntries(query: CursorQuery, reading: Reading, values: SymbolInfo[]): SymbolInfo[] {
  const help = [
    `It is not defined${reading.subject === null ? '' : ` for ${reading.subject}`}. The contract's \`defines\` can set it.`,
  ];
  const { items } = scan(new FileText(query.project, query.file).content, query.file);
  const tests = items.flatMap((item) => (item.kind === 'directive' && /^(el)?if/.test(item.name) ? item.args : []));
  const written = tests.flatMap(({ kind, text }) => (kind === 'name' ? text : []));
  const others = [...reading.notes.tested.keys(), ...written].map((name): SymbolInfo => ({
    name,
    kind: 'word',
    detail: 'not defined',
    help,
  }));
  const constants = values.filter(({ kind }) => kind === 'constant');
  return [...macroEntries(query, reading), ...constants, ...(isWesl(query.file) ? [] : [DEFINED]), ...others];
}

const fileEntry = (name: string, path: string): SymbolInfo => ({
  name,
  kind: 'file',
  detail: path,
  help: [`The file \`${path}\`.`],
  definition: startOf(path),
});

function shadersOf({ project, file }: CursorQuery): string[] {
  return [...project.keys()].filter((path) => path !== file && (kindOf(path) ?? 'wgsl') === 'wgsl').sort();
}

/** The module's declarations, and the modules beneath it. */
function moduleEntries(query: CursorQuery, module: string[], contract: string): SymbolInfo[] {
  const found = new Listing(query.project).module(module, contract);
  const symbols = found === undefined ? [] : readWgsl(new FileText(query.project, found)).symbols;
  const items = symbols
    .filter(({ scope }) => !scope)
    .map(({ name, keyword, code, text, at }): SymbolInfo => {
      return {
        name,
        kind: ENTRY_KINDS[keyword],
        code: code.slice(0, LONGEST_SHOWN),
        definition: text.span(at, at + name.length),
      };
    });
  const prefix = module[0] === 'package' ? module : ['package', ...module];
  const beneath = shadersOf(query).flatMap((path): SymbolInfo[] => {
    const segments = modulePathOf(path, contract);
    const name = prefix.every((segment, i) => segment === segments[i]) ? segments[prefix.length] : undefined;
    if (name === undefined) return [];
    return segments.length === prefix.length + 1 ? [fileEntry(name, path)] : [{ name, kind: 'section' }];
  });
  return [...items, ...beneath];
}

/** The path that leads up to the word, through any braces: `a::b` for `a::{x, b::{y, ‸`. */
function pathBefore(head: string): string[] {
  let rest = head.replace(/\s+as\s+\p{XIDC}+/gu, '').replace(/\s*(::|[{},])\s*/g, '$1');
  while (/\{[^{}]*\}/.test(rest)) rest = rest.replace(/\{[^{}]*\}/, '');
  const [, path] = /((?:\p{XIDC}+::\{?)+)$/u.exec(rest.replace(/(?<=::\{)[^{};]*,/g, '')) ?? [];
  return path?.match(/\p{XIDC}+/gu) ?? [];
}

/** The names that a WESL file imports, as it calls them. */
export function importedEntries(query: CursorQuery, text: FileText, contract: string): SymbolInfo[] {
  const tokens = scan(text.content, text.file).items.filter((item) => item.kind !== 'directive');
  return weslPathsIn(tokens).flatMap(({ segments, as }) => {
    if (!as) return [];
    const module = absolutePath(segments, modulePathOf(query.file, contract)).slice(0, -1);
    const entry = moduleEntries(query, module, contract).find(({ name }) => name === segments.at(-1));
    return entry ? { ...entry, name: as } : [];
  });
}

/** Undefined where the word is not the name of a directive, or part of a path. */
export function pathSlot(query: CursorQuery, text: FileText, contract: string): WordSlot | undefined {
  const { content } = text;
  const offset = text.offsetOf(query);
  const slot = ([start, end]: [number, number], entries: SymbolInfo[]): WordSlot => ({
    word: content.slice(start, end),
    span: text.span(start, end),
    entries,
  });
  const word = wordAround(content, offset);
  const head = before(content, word[0]);
  const line = head.slice(head.lastIndexOf('\n') + 1);
  if (/^\s*#\s*$/.test(line) && !/^\d/.test(content.slice(...word))) return slot(word, DIRECTIVES);
  if (/^\s*#\s*include\s*["<][^">]*$/.test(line)) {
    const range = wordAround(content, offset, String.raw`[^"<>\n]`);
    const written = content.slice(...range);
    const named = resolvePath(query.file, written) ?? '';
    const entries = shadersOf(query).map((path) => fileEntry(relativePath(query.file, path), path));
    return slot(range, query.project.has(named) ? [fileEntry(written, named), ...entries] : entries);
  }
  if (/^\s*#\s*import\s/.test(line)) {
    const listing = new Listing(query.project);
    const names = shadersOf(query).flatMap((path) => /([^/]+)\.wgsl$/.exec(path)?.[1] ?? []);
    const entries = names.map((name) => fileEntry(name, listing.imported(`${name}.wgsl`, contract)[0]!));
    // After `::` it is likelier an item, which the file's declarations explain.
    return line.includes('::') && !names.includes(content.slice(...word)) ? undefined : slot(word, entries);
  }
  const [first, ...rest] = isWesl(query.file) ? pathBefore(head) : [];
  if (first === undefined || first === 'constants') return undefined;
  const tokens = scan(content, text.file).items.filter((item) => item.kind !== 'directive');
  const imported = /\bimport\s[^;]*$/.test(head) ? undefined : weslPathsIn(tokens).find(({ as }) => as === first);
  const module = absolutePath([...(imported?.segments ?? [first]), ...rest], modulePathOf(query.file, contract));
  return slot(word, moduleEntries(query, module, contract));
}
