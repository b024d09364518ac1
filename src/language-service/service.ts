// The editor's questions. They are asked of half-typed text, so each language is read by a parser that recovers from
// errors. One `Slot` answers completion, hover and definition alike.
import type { Span } from '../base/diagnostic.ts';
import { kindOf, type Project } from '../base/project.ts';
import { contractOutline } from './contract/outline.ts';
import { contractSlot } from './contract/slot.ts';
import { referenceOutline, referenceSlot } from './reference/slot.ts';
import { FileText } from './text.ts';
import type { CursorQuery, OutlineItem, SymbolInfo, WordSlot } from './types.ts';
import { wgslOutline, wgslSlot } from './wgsl/slot.ts';

/** A file of no kind is there to be included. */
const LANGUAGES = {
  contract: { slot: contractSlot, outline: contractOutline },
  wgsl: { slot: wgslSlot, outline: wgslOutline },
  reference: { slot: referenceSlot, outline: referenceOutline },
  data: undefined,
};

function slotAt(query: CursorQuery, purpose: 'write' | 'read'): WordSlot | undefined {
  return LANGUAGES[kindOf(query.file) ?? 'wgsl']?.slot(query, purpose);
}

/** What could be written in place of `span`. The editor narrows the list to what is typed. */
export function complete(query: CursorQuery): { span: Span; entries: SymbolInfo[] } | undefined {
  const slot = slotAt(query, 'write');
  if (!slot || slot.naming) return undefined;
  const seen = new Set<string>();
  const entries = slot.entries.filter(({ name }) => !seen.has(name) && seen.add(name));
  return entries.length > 0 ? { span: slot.span, entries } : undefined;
}

/** What the word at a position means, and where it is defined. */
export function symbolAt(query: CursorQuery): { span: Span; entry: SymbolInfo } | undefined {
  const slot = slotAt(query, 'read');
  const entry = slot?.entries.find(({ name }) => name === slot.word);
  return entry && { span: slot!.span, entry };
}

export function outline(project: Project, file: string): OutlineItem[] {
  return LANGUAGES[kindOf(file) ?? 'wgsl']?.outline(new FileText(project, file)) ?? [];
}
