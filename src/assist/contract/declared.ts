// The names that a section declares, whether or not it resolves.
import { kindOf, resolvePath, type Project } from '../../base/project.ts';
import { LIMITS } from '../../contract/limits.ts';
import { outline } from '../../contract/markdown.ts';
import { splitEntry } from '../../contract/webgpu/parts.ts';
import { NAME, Text } from '../text.ts';
import type { Entry, Query } from '../types.ts';
import { child, itemsOf, keysOf, treeOf, valuesOf, type Node, type Word } from './tree.ts';

export interface Declared {
  inputs: Entry[];
  outputs: Entry[];
  params: Entry[];
  dims: Entry[];
  /** Dims, params, `has_NAME` and `n`: what WGSL and the reference see. */
  values: Entry[];
}

const PLAIN_NAME = new RegExp(String.raw`(?<![\p{XIDC}.])${NAME}(?![\p{XIDC}.(])`, 'gu');

const texts = (node: Node | undefined): string =>
  valuesOf(node)
    .map(({ text }) => text)
    .join(', ');

function constant({ text, span }: Word, detail: string, help: string): Entry {
  return { name: text, kind: 'constant', detail, help: [help], definition: span };
}

function operand(item: Node, role: 'input' | 'output'): Entry[] {
  const name = child(item, 'name')?.value;
  const shape = child(item, 'shape') ? `[${texts(child(item, 'shape'))}]` : texts(child(item, 'shape_rule'));
  const optional = texts(child(item, 'optional')) === 'true' ? 'optional ' : '';
  const help = [`An ${optional}${role}${shape && ` of shape \`${shape}\``}.`];
  return name
    ? [{ name: name.text, kind: 'tensor', detail: `${role} ${shape}`.trim(), help, definition: name.span }]
    : [];
}

export function operandItems(root: Node): Record<'inputs' | 'outputs', Node[]> {
  const listed = (...path: string[]): Node[] => itemsOf(child(root, ...path)).slice(0, LIMITS.names);
  return {
    inputs: listed('accept', 'inputs'),
    outputs: [...listed('return', 'outputs'), ...listed('return', 'bundle')],
  };
}

export function declaredIn(root: Node): Declared {
  const items = operandItems(root);
  const params = keysOf(child(root, 'accept', 'op_params', 'fields')).map((node) => {
    const [kind, note] = [texts(child(node, 'kind')), texts(child(node, 'note'))];
    return constant(node.key, 'param', `A param${kind && ` of kind \`${kind}\``}. ${note}`.trim());
  });
  const flags = items.inputs.flatMap((item) => {
    const name = texts(child(item, 'optional')) === 'true' && child(item, 'name')?.value;
    return name ? constant({ ...name, text: `has_${name.text}` }, 'flag', `Whether \`${name.text}\` is present.`) : [];
  });

  const inShapes = [...items.inputs, ...items.outputs]
    .flatMap((item) => valuesOf(child(item, 'shape')))
    .flatMap(({ text, span }) =>
      [...text.matchAll(PLAIN_NAME)].map(({ 0: name, index }) => ({
        text: name,
        span: { ...span, column: span.column + index, endColumn: span.column + index + name.length },
      })),
    );
  const inCases = itemsOf(child(root, 'cases')).flatMap((item) => keysOf(child(item, 'dims')).map(({ key }) => key));
  const taken = new Set([...params, ...flags].map(({ name }) => name)).add('dtype_bytes');
  const dims = [...inShapes, ...inCases]
    .filter(({ text }) => !taken.has(text) && taken.add(text))
    .map((word) => constant(word, 'dim', 'A dim: each case gives it a value.'));

  const outputs = items.outputs.flatMap((item) => operand(item, 'output'));
  const n: Entry = {
    name: 'n',
    kind: 'constant',
    detail: 'element count',
    help: ['How many elements the first output has.'],
    definition: outputs[0]?.definition,
  };
  const inputs = items.inputs.flatMap((item) => operand(item, 'input'));
  return { inputs, outputs, params, dims, values: [...dims, ...params, ...flags, ...(taken.has('n') ? [] : [n])] };
}

/** A section without `variants` is its own one variant. */
function variantItems(root: Node): Node[] {
  return child(root, 'variants') ? itemsOf(child(root, 'variants')) : [root];
}

export function tuneOf(variant: Node): Entry[] {
  return keysOf(child(variant, 'tune')).map((node) =>
    constant(node.key, 'tune value', `A tune value, one of \`${texts(node)}\`.`),
  );
}

export function boundIn(variant: Node): Entry[] {
  return keysOf(child(variant, 'bind')).map((node) => constant(node.key, 'bound', `Bound to \`${texts(node)}\`.`));
}

/** A place where a section names a file. `holder` is the variant, or for a reference the section. */
export interface Mention {
  root: Node;
  holder: Node;
  kernel: string;
  /** The name after `::`. */
  entry: string | undefined;
}

function sectionsOf(project: Project): Node[] {
  const paths = [...project.keys()].filter((path) => kindOf(path) === 'contract').sort();
  return paths.flatMap((path) => outline(path, new Text(project, path).content).blocks.map(treeOf));
}

/** The chosen kernel's come first. */
export function mentionsOf({ project, chosen, file }: Query): Mention[] {
  const key = kindOf(file) === 'wgsl' ? 'entry_point' : 'reference';
  const mentions = sectionsOf(project).flatMap((root) =>
    (key === 'reference' ? [root] : variantItems(root)).flatMap((holder) => {
      const written = child(holder, key)?.value;
      const [path, entry] = splitEntry(written?.text ?? '');
      return written && resolvePath(written.span.file, path) === file
        ? { root, holder, kernel: texts(child(root, 'kernel')), entry }
        : [];
    }),
  );
  return mentions.sort((a, b) => Number(b.kernel === chosen.kernel) - Number(a.kernel === chosen.kernel));
}
