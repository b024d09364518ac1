import type { Code } from './codes.ts';

/** A range in a file as the user wrote it. Lines and UTF-16 columns count from 1, after any BOM; the end is exclusive. */
export interface Span {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** Set in a copy of generic or unrolled code. */
  via?: Via;
  /** Set in preprocessed code. */
  origin?: Origin;
}

/** All that a macro writes is placed at its use, and an include has lines of its own, so this tells what lies in what. */
export interface Origin {
  /** Its first and last token, counted through the preprocessed text. */
  first: number;
  last: number;
  /** The macro that wrote it, and where that is defined. */
  macro?: { name: string; at: Span };
}

/** Why a copy was made, and where that was asked for, which may be in another copy. */
export interface Via {
  /** Reads on from "In": "`total<f32, 4>`, used". */
  what: string;
  at: Span;
  /** Set for an iteration of an unrolled loop: which, from 0, and its counter's name and value. */
  unrolled?: { iteration: number; name: string; value: number };
}

export type Severity = 'error' | 'warning';

/** Edits that fix a mistake. They hold for the text in which it was found, and do not overlap. */
export interface Fix {
  title: string;
  edits: { span: Span; text: string }[];
}

/** One thread of an execution: an index into the Plan's dispatches, and the thread's there, workgroup by workgroup. */
export interface ThreadIndex {
  dispatch: number;
  thread: number;
}

/** An error or a warning about the user's files. A result's findings have this shape too. */
export interface Diagnostic extends Omit<Span, 'via' | 'origin'> {
  severity: Severity;
  code: Code;
  message: string;
  fix?: Fix;
  /** Other places that it is about, such as the second line of a race. */
  related?: (Span & { message: string })[];
  /** Of a `mismatch`: the worst element, by its row-major index. */
  element?: { output: string; index: number };
  /** Of a `mismatch`: the NaN, infinity, wrapped integer or unwritten memory that its worst element depends on. */
  cause?: Span & { message: string; thread?: ThreadIndex };
  /** The thread that it is about, and for a race the other one too. */
  threads?: ThreadIndex[];
  /** Where only some schedules show it: the simulator's `schedule` and `subgroupSize` that did. */
  setting?: object;
}

/** How many links are shown at each end of a long chain. */
const CHAIN_ENDS = 4;

function chainOf({ via, origin }: Span): string[] {
  const macro = origin?.macro;
  const links = macro ? [`In the macro \`${macro.name}\`, defined at ${macro.at.file}:${macro.at.line}.`] : [];
  for (; via; via = via.at.via) links.push(`In ${via.what} at ${via.at.file}:${via.at.line}.`);
  const hidden = links.length - 2 * CHAIN_ENDS;
  return hidden > 1 ? links.toSpliced(CHAIN_ENDS, hidden, `… and ${hidden} more …`) : links;
}

export function withoutVia({ file, line, column, endLine, endColumn }: Span): Span {
  return { file, line, column, endLine, endColumn };
}

/** Each unrolled or generic copy of an expression has the same one. Two that one macro writes do not. */
export function sameSpan(a: Span, b: Span): boolean {
  if (a.origin && b.origin && (a.origin.first !== b.origin.first || a.origin.last !== b.origin.last)) return false;
  return (['file', 'line', 'column', 'endLine', 'endColumn'] as const).every((key) => a[key] === b[key]);
}

/** Equal for the copies of one node of a tree, and for no others. */
export function spanKey({ file, line, column, endLine, endColumn, origin }: Span): string {
  return `${line} ${column} ${endLine} ${endColumn} ${origin?.first} ${origin?.last} ${file}`;
}

export function error(code: Code, message: string, at: Span, fix?: Fix): Diagnostic {
  return { ...warning(code, [message, ...chainOf(at)].join('\n'), at, fix), severity: 'error' };
}

/** It lists no chain, so that a warning in every copy is one warning. A fix cannot reach into a macro. */
export function warning(code: Code, message: string, at: Span, fix?: Fix): Diagnostic {
  return { ...withoutVia(at), severity: 'warning', code, message, ...(fix && !at.origin?.macro && { fix }) };
}

export function replacement(span: Span, text: string, title = `Change to ${text}`): Fix {
  return { title, edits: [{ span, text }] };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}

/** Where a diagnostic about a file as a whole is shown. */
export function startOf(file: string): Span {
  return { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

/** Drops repeats: one mistake is often met once for each case and dtype. */
export function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((d) => [[d.file, d.line, d.column, d.code, d.message].join('\0'), d])).values()];
}
