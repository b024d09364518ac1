// Writes one more case into a contract, by a single insertion: all other text stays as it is.
import { isMap, isScalar, isSeq, stringify, type ParsedNode, type YAMLMap } from 'yaml';
import { isError, startOf, type Span } from '../base/diagnostic.ts';
import { attempt, refuse, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Kernel } from './kernel.ts';
import { outline } from './markdown.ts';
import { resolveProject } from './resolve.ts';
import { parseYaml } from './yaml.ts';

export interface WrittenInput {
  uniform?: [number, number];
  constant?: number;
  values?: number[];
  strides?: number[];
  offset?: number;
}

/** An item of `cases`, with the contract's own keys. */
export interface WrittenCase {
  name: string;
  dims?: Record<string, number>;
  params?: Record<string, number>;
  inputs?: Record<string, WrittenInput>;
  seed?: number;
}

export interface Addition {
  file: string;
  /** The whole file, with the case. */
  text: string;
  /** With a number after it, where the name was taken. */
  name: string;
  /** The name, in `text`. */
  at: Span;
}

export function caseText(written: WrittenCase): string {
  const text = stringify(written, { collectionStyle: 'flow', lineWidth: 0, aliasDuplicateObjects: false });
  return text.replace(/\[ /g, '[').replace(/ \]/g, ']').trim();
}

/** Replaces `length` characters of a block, at `offset`. */
type Edit = { offset: number; length?: number; text: string };

function editFor(text: string, root: YAMLMap.Parsed, items: string[]): Edit {
  const item = items.join(', ');
  const lines = (indent: string): string => items.map((one) => `\n${indent}- ${one}`).join('');
  const indentAt = (offset: number): string => ' '.repeat(offset - (text.lastIndexOf('\n', offset - 1) + 1));
  const endOf = (node: ParsedNode): number => {
    const last = (isSeq(node) || isMap(node)) && !node.flow ? node.items.at(-1) : undefined;
    if (last) return endOf('key' in last ? (last.value ?? last.key) : last);
    return text.slice(0, node.range[1]).trimEnd().length;
  };
  const lineEnd = (node: ParsedNode): number => `${text}\n`.indexOf('\n', endOf(node));
  const pair = root.items.find(({ key }) => isScalar(key) && key.value === 'cases');
  const list = pair?.value;
  if (isSeq(list)) {
    const last = list.items.at(-1);
    if (!list.flow) return { offset: lineEnd(list), text: lines(indentAt(list.range[0])) };
    return last ? { offset: endOf(last), text: `, ${item}` } : { offset: list.range[0] + 1, text: item };
  }
  if (pair) {
    const [offset, end] = [text.indexOf(':', pair.key.range[1]) + 1, list?.range[1] ?? 0];
    return { offset, length: list && list.range[0] < end ? end - offset : 0, text: ` [${item}]` };
  }
  if (root.flow) return { offset: root.range[0] + 1, text: ` cases: [${item}],` };
  const indent = indentAt(root.range[0]);
  return { offset: lineEnd(root), text: `\n${indent}cases:${lines(`${indent}  `)}` };
}

function withCase(whole: string, { span, cases }: Kernel, written: WrittenCase): string {
  const block = outline(span.file, whole).blocks.findLast(({ opening }) => opening.line < span.line)!;
  const { root } = parseYaml(block, []);
  // A section that lists no case may run one of its own, which a list would replace.
  const implied = root.at('cases').items().length === 0 ? cases.filter(({ problems }) => problems.length === 0) : [];
  const items = [...implied.map(({ name }) => ({ name })), written].map(caseText);
  const { offset, length = 0, text } = editFor(block.text, root.node as YAMLMap.Parsed, items);
  // The block's text has `\n` wherever the file has any line ending.
  const endings = [...whole.matchAll(/\r\n?|\n/g)];
  const toFile = (at: number): number => {
    const lines = block.text.slice(0, at).split('\n');
    const { 0: ending, index } = endings[block.opening.line + lines.length - 2]!;
    return index + ending.length + lines.at(-1)!.length;
  };
  const put = text.replaceAll('\n', endings[block.opening.line - 1]![0]);
  return whole.slice(0, toFile(offset)) + put + whole.slice(toFile(offset + length));
}

export function addCase(project: Project, kernelName: string, written: WrittenCase): Outcome<Addition> {
  const kernelIn = (files: Project): Kernel | undefined =>
    resolveProject(files).kernels.find(({ name }) => name === kernelName);
  return attempt(() => {
    const kernel =
      kernelIn(project) ?? refuse('binding', `There is no kernel \`${kernelName}\` now. Check again.`, startOf(''));
    const { file } = kernel.span;
    let { name } = written;
    for (let i = 2; kernel.cases.some((one) => one.name === name); i++) name = `${written.name}_${i}`;
    const text = withCase(project.get(file) as string, kernel, { ...written, name });
    const edited = new Map(project).set(file, text);
    const made = kernelIn(edited)?.cases.find((one) => one.name === name);
    if (made && made.problems.length === 0) return { file, text, name, at: made.span };
    const why = (made?.problems ?? resolveProject(edited).diagnostics).find(isError)?.message ?? '';
    return refuse('binding', `This case does not fit the contract as it is now. ${why}`.trimEnd(), kernel.span);
  });
}
