// What the editor asks and is told. All plain data, so that it can cross to and from a worker.
import type { Span } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';

/** What is on screen. What is left out, or is no longer there, means the first. */
export interface OnScreen {
  kernel?: string;
  case?: string;
  dtypes?: string[];
  variant?: string;
  /** By variant, the tune values that it last ran with. */
  configs?: Record<string, Record<string, number>>;
}

/** As in a `Span`, these count from 1. */
export interface Position {
  line: number;
  column: number;
}

export interface CursorQuery extends Position {
  project: Project;
  chosen: OnScreen;
  file: string;
}

export type SymbolInfoKind =
  | 'key'
  | 'word'
  | 'file'
  | 'section'
  | 'case'
  | 'variant'
  | 'tensor'
  | 'constant'
  | 'variable'
  | 'field'
  | 'function'
  | 'type'
  | 'keyword';

/** Something with a name. Completion lists these, hover shows one, and go to definition follows one. */
export interface SymbolInfo {
  name: string;
  kind: SymbolInfoKind;
  /** A few words beside the name in a list, such as its type. */
  detail?: string;
  /** Its declaration, in the file's language. */
  code?: string;
  /** Paragraphs of plain text with `code` in backticks. They quote the project, so they are never Markdown. */
  help?: string[];
  definition?: Span;
  /** What completion writes, where that is not the name: text before the cursor, and after it. */
  insert?: [before: string, after: string];
}

/** The entry for a signature such as `ceil(a)`. */
export function functionEntry(code: string, ...help: string[]): SymbolInfo {
  const name = /^\w+/.exec(code)![0];
  return { name, kind: 'function', detail: code.slice(name.length), code, help };
}

/** The word at a position, and what could stand there. The likeliest come first, and the first of a name is its meaning. */
export interface WordSlot {
  word: string;
  span: Span;
  entries: SymbolInfo[];
  /** A new name is being made up here, so there is nothing to suggest. */
  naming?: boolean;
}

export interface OutlineItem {
  name: string;
  kind: SymbolInfoKind;
  detail: string;
  /** Its name. */
  span: Span;
  /** Its first line and its last. */
  lines: [number, number];
  children: OutlineItem[];
}
