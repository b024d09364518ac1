import { styleText } from 'node:util';

/** Control characters, line separators, and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** One line of someone else's text, which can then neither drive the terminal nor forge a line of a report. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The same for text that has lines and tabs of its own. */
export function printableLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => line.split('\t').map(printable).join('\t'));
}

export type Style = 'red' | 'green' | 'yellow' | 'dim' | 'bold';

/** Plain unless stdout is a terminal with colours. */
export function paint(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

/** How many rows have each of `kinds` under `key`: "3 pass, 1 fail". */
export function tally<Row>(rows: Row[], key: keyof Row, kinds: string[]): string {
  const counts = kinds.map((kind) => ({ kind, count: rows.filter((row) => row[key] === kind).length }));
  return counts.flatMap(({ kind, count }) => (count > 0 ? `${count} ${kind}` : [])).join(', ');
}

export interface Column<Row> {
  title: string;
  cell: (row: Row) => string;
  numeric?: boolean;
  style?: (row: Row) => Style | undefined;
}

/** The titles, then a line for each row. A column with nothing in it is left out. */
export function table<Row>(columns: Column<Row>[], rows: Row[]): string[] {
  const laidOut = columns.flatMap(({ title, cell, numeric, style }) => {
    const cells = rows.map((row) => printable(cell(row)));
    if (cells.every((text) => text === '')) return [];
    const width = cells.reduce((most, text) => Math.max(most, text.length), title.length);
    const fit = (text: string, look: Style | undefined): string => {
      const [padding, shown] = [' '.repeat(width - text.length), look ? paint(look, text) : text];
      return numeric ? padding + shown : shown + padding;
    };
    return [[fit(title, 'dim'), ...cells.map((text, index) => fit(text, style?.(rows[index]!)))]];
  });
  return Array.from({ length: rows.length + 1 }, (_, line) =>
    laidOut
      .map((column) => column[line])
      .join('  ')
      .trimEnd(),
  );
}

/** Rewrites one line of a terminal; says nothing to a pipe. */
export function showStatus(text: string): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  stderr.cursorTo(0);
  stderr.write(printable(text).slice(0, (stderr.columns || 80) - 1));
  stderr.clearLine(1);
}
