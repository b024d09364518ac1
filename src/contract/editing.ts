// What the edits of a contract share. They find their place in a block's YAML, and change the file that holds it.
import { isMap, isSeq, type ParsedNode } from 'yaml';
import type { Span } from '../base/diagnostic.ts';
import type { Field } from './field.ts';
import { outline } from './markdown.ts';
import { parseYaml } from './yaml.ts';

/** Puts `text` in the place of a block's characters from `start` up to `end`. */
export type Edit = [start: number, end: number, text: string];

export interface OpenBlock {
  /** It has `\n` wherever the file has any line ending. */
  text: string;
  root: Field;
  /** From an offset in the block to one in the file. */
  toFile: (offset: number) => number;
  /** The whole file after an edit, whose lines end as the block's first does. */
  fileAfter: (edit: Edit) => string;
}

/** The block that `span` lies in. `whole` is the text of its file. */
export function blockAround(whole: string, span: Span): OpenBlock {
  const block = outline(span.file, whole).blocks.findLast(({ opening }) => opening.line < span.line)!;
  const endings = [...whole.matchAll(/\r\n?|\n/g)].slice(block.opening.line - 1);
  const toFile = (offset: number): number => {
    const lines = block.text.slice(0, offset).split('\n');
    const { 0: ending, index } = endings[lines.length - 1]!;
    return index + ending.length + lines.at(-1)!.length;
  };
  const fileAfter = ([start, end, text]: Edit): string =>
    whole.slice(0, toFile(start)) + text.replaceAll('\n', endings[0]![0]) + whole.slice(toFile(end));
  return { text: block.text, root: parseYaml(block, []).root, toFile, fileAfter };
}

/** Before any comment or line break that follows it. */
export function endOf(text: string, node: ParsedNode): number {
  const last = (isSeq(node) || isMap(node)) && !node.flow ? node.items.at(-1) : undefined;
  if (last) return endOf(text, 'key' in last ? (last.value ?? last.key) : last);
  return text.slice(0, node.range[1]).trimEnd().length;
}

/** The end of the line on which a node ends. */
export function lineEndOf(text: string, node: ParsedNode): number {
  return `${text}\n`.indexOf('\n', endOf(text, node));
}

/** As many spaces as there are characters before `offset` on its line. */
export function indentAt(text: string, offset: number): string {
  return ' '.repeat(offset - text.slice(0, offset).lastIndexOf('\n') - 1);
}
