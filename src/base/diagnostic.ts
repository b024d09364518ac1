/** A range in a file as the user wrote it. Lines and UTF-16 columns count from 1, after any BOM; the end is exclusive. */
export interface Span {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export type Severity = 'error' | 'warning';

/** Edits that mend a problem. They hold for the text in which it was found, and do not overlap. */
export interface Fix {
  title: string;
  edits: { span: Span; text: string }[];
}

/** A problem in the user's files. A result's findings have this shape too. */
export interface Diagnostic extends Span {
  severity: Severity;
  code: string;
  message: string;
  fix?: Fix;
}

export function error(code: string, message: string, at: Span, fix?: Fix): Diagnostic {
  const { file, line, column, endLine, endColumn } = at;
  return { file, line, column, endLine, endColumn, severity: 'error', code, message, ...(fix && { fix }) };
}

export function warning(code: string, message: string, at: Span, fix?: Fix): Diagnostic {
  return { ...error(code, message, at, fix), severity: 'warning' };
}

export function replacement(span: Span, text: string, title = `Change to ${text}`): Fix {
  return { title, edits: [{ span, text }] };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}

/** Where a problem with a file as a whole is shown. */
export function startOf(file: string): Span {
  return { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

/** Drops repeats: one mistake is often met once for each case and dtype. */
export function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((d) => [[d.file, d.line, d.column, d.code, d.message].join('\0'), d])).values()];
}
