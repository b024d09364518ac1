import type { Span } from '../../base/diagnostic.ts';

/** Ranges of printed text and where each came from. A range is listed after all those inside it. */
export type SourceMap = { start: number; end: number; span: Span }[];

/** Where the printed text from `start` to `end` came from: the smallest node that holds it all. */
export function originOf(map: SourceMap, start: number, end: number): Span | undefined {
  return map.find((range) => range.start <= start && Math.max(end, start + 1) <= range.end)?.span;
}

/** Gives the offset in printed text of a line and column. */
export function offsetsIn(text: string): (line: number, column: number) => number {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  return (line, column) => (starts[line - 1] ?? text.length) + column - 1;
}
