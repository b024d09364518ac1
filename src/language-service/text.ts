import type { Span } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import { toLines } from '../contract/markdown.ts';
import type { Position } from './types.ts';

export const NAME = String.raw`[\p{XIDS}_]\p{XIDC}*`;

/** How far back from the cursor anything is looked for, which keeps every search short whatever the file. */
const REACH = 300;

/** A file of a project, by offsets. Line ends are all `\n`; a file that is missing or is data is empty. */
export class FileText {
  readonly content: string;
  private readonly starts = [0];

  constructor(
    project: Project,
    readonly file: string,
  ) {
    const content = project.get(file);
    const lines = toLines(typeof content === 'string' ? content : '');
    this.content = lines.join('\n');
    for (const line of lines) this.starts.push(this.starts.at(-1)! + line.length + 1);
  }

  /** A position outside the text is moved to the nearest inside it. */
  offsetOf({ line, column }: Position): number {
    const index = Math.max(0, Math.min(line - 1, this.starts.length - 2));
    return Math.min(this.starts[index]! + Math.max(0, column - 1), this.starts[index + 1]! - 1);
  }

  positionOf(offset: number): Position {
    let [low, high] = [0, this.starts.length - 2];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - this.starts[low]! + 1 };
  }

  span(start: number, end: number): Span {
    const to = this.positionOf(end);
    return { file: this.file, ...this.positionOf(start), endLine: to.line, endColumn: to.column };
  }
}

export function before(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - REACH), offset);
}

/** The run of `letters`, a character class, that touches `offset`. It may be empty. */
export function wordAround(text: string, offset: number, letters = String.raw`\p{XIDC}`): OffsetRange {
  const head = new RegExp(`${letters}*$`, 'u').exec(before(text, offset))![0];
  const tail = new RegExp(`^${letters}*`, 'u').exec(text.slice(offset, offset + REACH))![0];
  return [offset - head.length, offset + tail.length];
}

/** Takes the place of each character of a comment or a string, so that offsets hold and nothing in them is read. */
export const HIDDEN = '\v';

export type OffsetRange = [start: number, end: number];

/** The ranges are in the order of their starts. */
export function hideRanges(text: string, ranges: OffsetRange[]): string {
  let code = '';
  for (const [start, end] of ranges) {
    code += text.slice(code.length, start);
    code += text.slice(code.length, end).replace(/[^\n]/g, HIDDEN);
  }
  return code + text.slice(code.length);
}

/** The `a.b[i].c(d)` that ends at `end`. */
export function operandBefore(code: string, end: number): string {
  const text = before(code, end);
  let start = text.length;
  for (let depth = 0; start > 0; start--) {
    const character = text[start - 1]!;
    if (')]'.includes(character)) depth++;
    else if (depth > 0) depth -= Number('(['.includes(character));
    else if (!/[\p{XIDC}.$]/u.test(character)) break;
  }
  return text.slice(start);
}

export function spanHolds(span: Span, { line, column }: Position): boolean {
  const started = line > span.line || (line === span.line && column >= span.column);
  return started && (line < span.endLine || (line === span.endLine && column <= span.endColumn));
}
