// From the language service's plain data to Monaco's.
import { languages, type IMarkdownString, type IRange } from 'monaco-editor/editor.js';
import type { Span } from '../../../base/diagnostic.ts';
import type { OutlineItem, SymbolInfo, SymbolInfoKind } from '../../../language-service/types.ts';
import { listing, paragraph } from './markdown.ts';

const ICONS: Record<SymbolInfoKind, keyof typeof languages.CompletionItemKind & keyof typeof languages.SymbolKind> = {
  key: 'Property',
  word: 'EnumMember',
  keyword: 'Enum',
  file: 'File',
  section: 'Module',
  case: 'Event',
  variant: 'Method',
  tensor: 'Variable',
  variable: 'Variable',
  constant: 'Constant',
  field: 'Field',
  function: 'Function',
  type: 'Struct',
};

export function toMonacoRange({ line, column, endLine, endColumn }: Span): IRange {
  return { startLineNumber: line, startColumn: column, endLineNumber: endLine, endColumn };
}

export function helpOf({ code, help = [] }: SymbolInfo, language: string): IMarkdownString[] {
  const parts = [code && listing(code, language), help.map(paragraph).join('\n\n')];
  return parts.flatMap((value) => (value ? { value } : []));
}

export function suggestionOf(
  entry: SymbolInfo,
  rank: number,
  range: languages.CompletionItemRanges,
  language: string,
): languages.CompletionItem {
  const { name, kind, detail, insert = [name, ''] } = entry;
  const help = helpOf(entry, language).map(({ value }) => value);
  return {
    label: { label: name, description: detail },
    kind: languages.CompletionItemKind[kind === 'keyword' ? 'Keyword' : ICONS[kind]],
    documentation: help.length > 0 ? { value: help.join('\n\n') } : undefined,
    insertText: insert.map((text) => text.replace(/[$}\\]/g, '\\$&')).join('$0'),
    insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
    sortText: String(rank).padStart(6, '0'),
    range,
    // A key goes on to its values, and a rule to its arguments.
    command: entry.insert && { id: 'editor.action.triggerSuggest', title: '', arguments: [{ auto: true }] },
  };
}

export function symbolOf({ name, kind, detail, span, lines, children }: OutlineItem): languages.DocumentSymbol {
  return {
    // Monaco's list shows no detail.
    name: kind === 'section' ? name : `${name} (${detail})`,
    detail,
    kind: languages.SymbolKind[ICONS[kind]],
    tags: [],
    range: { startLineNumber: lines[0], startColumn: 1, endLineNumber: lines[1], endColumn: Number.MAX_SAFE_INTEGER },
    selectionRange: toMonacoRange(span),
    children: children.map(symbolOf),
  };
}
