// Changes to the text of a shader's files, each within one line, so that every line keeps its number.
import type { Span } from '../../base/diagnostic.ts';
import { groupBy } from '../../base/maps.ts';

/** Replaces the characters from `column` up to `endColumn`. */
export interface Edit extends Pick<Span, 'file' | 'line' | 'column' | 'endColumn'> {
  text: string;
}

export const before = ({ file, line, column }: Span, text: string): Edit => ({
  file,
  line,
  column,
  endColumn: column,
  text,
});
export const after = (span: Span, text: string): Edit =>
  before({ ...span, line: span.endLine, column: span.endColumn }, text);
export const replacing = (span: Span, text: string): Edit => ({ ...before(span, text), endColumn: span.endColumn });

/** Insertions at one place keep their order. */
export function applyEdits(files: Map<string, string>, edits: Edit[]): void {
  for (const [file, own] of groupBy(edits, ({ file }) => file)) {
    const lines = files.get(file)!.split('\n');
    for (const { line, column, endColumn, text } of own.toReversed().sort((a, b) => b.column - a.column))
      lines[line - 1] = lines[line - 1]!.slice(0, column - 1) + text + lines[line - 1]!.slice(endColumn - 1);
    files.set(file, lines.join('\n'));
  }
}
