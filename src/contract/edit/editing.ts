// What the edits of a contract share. They find their place in a block's YAML, and change the file that holds it.
import { isMap, isScalar, isSeq, stringify, type ParsedNode, type ScalarTag, type YAMLMap } from 'yaml';
import type { Span } from '../../base/diagnostic.ts';
import type { Field } from '../field.ts';
import { outlineMarkdown } from '../markdown.ts';
import { parseYaml } from '../yaml.ts';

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
  const block = outlineMarkdown(span.file, whole).blocks.findLast(({ opening }) => opening.line < span.line)!;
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

const insert = (offset: number, text: string): Edit => [offset, offset, text];

/** Adds items to the list under a section's key `name`, and the key too if it is not there. */
export function appendItems(text: string, root: YAMLMap.Parsed, name: string, items: string[]): Edit {
  const item = items.join(', ');
  const lines = (indent: string): string => items.map((one) => `\n${indent}- ${one}`).join('');
  const pair = root.items.find(({ key }) => isScalar(key) && key.value === name);
  const list = pair?.value;
  if (isSeq(list)) {
    const last = list.items.at(-1);
    if (!list.flow) return insert(lineEndOf(text, list), lines(indentAt(text, list.range[0])));
    return last ? insert(endOf(text, last), `, ${item}`) : insert(list.range[0] + 1, item);
  }
  if (pair) {
    return [text.indexOf(':', pair.key.range[1]) + 1, list!.range[1], ` [${item}]`];
  }
  if (root.flow) return insert(root.range[0] + 1, ` ${name}: [${item}],`);
  const indent = indentAt(text, root.range[0]);
  return insert(lineEndOf(text, root), `\n${indent}${name}:${lines(`${indent}  `)}`);
}

/** The words that FKC forbids bare, but for `y` and `n`, which a WebGpu section may use. */
const NORWAY: ScalarTag = { tag: 'tag:yaml.org,2002:bool', default: true, test: /^(yes|no|on|off)$/i, resolve: String };
const OPTIONS = { collectionStyle: 'flow', lineWidth: 0, doubleQuotedAsJSON: true } as const;

/** A value as YAML: on one line, spaced as in the examples, and fit for any place in a block. An undefined value drops its key. */
export function inline(value: unknown): string {
  // A case may list thousands, and the library makes a document of each.
  if (Number.isFinite(value) && !Object.is(value, -0)) return String(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const pairs = [...(value instanceof Map ? value : Object.entries(value))].filter(([, item]) => item !== undefined);
    return pairs.length > 0 ? `{ ${pairs.map(([key, item]) => `${inline(key)}: ${inline(item)}`).join(', ')} }` : '{}';
  }
  const defaultStringType = String(value).includes('\n') ? 'QUOTE_DOUBLE' : 'PLAIN';
  // As an item of a list, where the most needs quotes.
  return stringify([value], { ...OPTIONS, compat: [NORWAY], defaultStringType }).slice('[ '.length, -' ]\n'.length);
}
