import type { SourceMap } from '../../wgsl/syntax/printer.ts';

export interface SourceLine {
  file: string;
  line: number;
}

/** A source map reduced to lines, which is small enough to leave the worker at every edit. */
export interface Origins {
  sources: SourceLine[];
  /** For each printed line, the `sources` that it came from. The one that it starts with is first. */
  lines: number[][];
}

/** A node belongs to the line that it starts on, and to that of its closing brace, but not to the lines between. */
export function originsOf(text: string, map: SourceMap): Origins {
  const lineAt = new Uint32Array(text.length + 1);
  for (let at = 0; at < text.length; at++) lineAt[at + 1] = lineAt[at]! + Number(text[at] === '\n');
  const lines = Array.from({ length: lineAt[text.length]! + 1 }, (): number[] => []);
  const leftmost = lines.map(() => Infinity);
  const sources: SourceLine[] = [];
  const ids = new Map<string, number>();

  function add(at: number, file: string, line: number): void {
    const key = `${line} ${file}`;
    if (!ids.has(key)) ids.set(key, sources.push({ file, line }) - 1);
    const id = ids.get(key)!;
    const printed = lineAt[at]!;
    const others = lines[printed]!.filter((other) => other !== id);
    if (at <= leftmost[printed]!) [lines[printed], leftmost[printed]] = [[id, ...others], at];
    else if (others.length === lines[printed]!.length) lines[printed]!.push(id);
  }

  for (const { start, end, span } of map) {
    // The module itself starts wherever its file does.
    if (start === 0 && end === text.length) continue;
    add(start, span.file, span.line);
    if (lineAt[end - 1] !== lineAt[start]) add(end - 1, span.file, span.endLine);
  }
  return { sources, lines };
}

/** The printed lines that came from `source`, counted from 1. */
export function linesFrom({ sources, lines }: Origins, source: SourceLine | null): number[] {
  const id = sources.findIndex(({ file, line }) => file === source?.file && line === source.line);
  return id < 0 ? [] : lines.flatMap((ids, index) => (ids.includes(id) ? index + 1 : []));
}

export function sourceOf({ sources, lines }: Origins, line: number): SourceLine | null {
  return sources[lines[line - 1]?.[0] ?? -1] ?? null;
}
