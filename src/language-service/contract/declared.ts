// The names that a section declares, whether or not it resolves.
import { LIMITS } from '../../contract/limits.ts';
import { NAME } from '../text.ts';
import type { SymbolInfo } from '../types.ts';
import { child, itemsOf, keyNodesOf, valueText, valueWords, type Word, type YamlNode } from './tree.ts';

export interface Declared {
  inputs: SymbolInfo[];
  outputs: SymbolInfo[];
  params: SymbolInfo[];
  dims: SymbolInfo[];
  /** Dims, params, `has_NAME` and `n`: what WGSL and the reference see. */
  values: SymbolInfo[];
}

const PLAIN_NAME = new RegExp(String.raw`(?<![\p{XIDC}.])${NAME}(?![\p{XIDC}.(])`, 'gu');

function constant({ text, span }: Word, detail: string, help: string): SymbolInfo {
  return { name: text, kind: 'constant', detail, help: [help], definition: span };
}

function operand(item: YamlNode, role: 'input' | 'output' | 'scratch buffer'): SymbolInfo[] {
  const name = child(item, 'name')?.value;
  const shape = child(item, 'shape') ? `[${valueText(child(item, 'shape'))}]` : valueText(child(item, 'shape_rule'));
  const optional = valueText(child(item, 'optional')) === 'true' ? 'optional ' : '';
  const help = [`${role === 'scratch buffer' ? 'A' : 'An'} ${optional}${role}${shape && ` of shape \`${shape}\``}.`];
  return name
    ? [{ name: name.text, kind: 'tensor', detail: `${role} ${shape}`.trim(), help, definition: name.span }]
    : [];
}

export function operandItems(root: YamlNode): Record<'inputs' | 'outputs', YamlNode[]> {
  const listed = (...path: string[]): YamlNode[] => itemsOf(child(root, ...path)).slice(0, LIMITS.names);
  return {
    inputs: listed('accept', 'inputs'),
    outputs: [...listed('return', 'outputs'), ...listed('return', 'bundle')],
  };
}

export function declaredIn(root: YamlNode): Declared {
  const items = operandItems(root);
  const params = keyNodesOf(child(root, 'accept', 'op_params', 'fields')).map((node) => {
    const [kind, note] = [valueText(child(node, 'kind')), valueText(child(node, 'note'))];
    return constant(node.key, 'param', `A param${kind && ` of kind \`${kind}\``}. ${note}`.trim());
  });
  const flags = items.inputs.flatMap((item) => {
    const name = valueText(child(item, 'optional')) === 'true' && child(item, 'name')?.value;
    return name ? constant({ ...name, text: `has_${name.text}` }, 'flag', `Whether \`${name.text}\` is present.`) : [];
  });

  const inShapes = [...items.inputs, ...items.outputs]
    .flatMap((item) => valueWords(child(item, 'shape')))
    .flatMap(({ text, span }) =>
      [...text.matchAll(PLAIN_NAME)].map(({ 0: name, index }) => ({
        text: name,
        span: { ...span, column: span.column + index, endColumn: span.column + index + name.length },
      })),
    );
  const inCases = itemsOf(child(root, 'cases')).flatMap((item) =>
    keyNodesOf(child(item, 'dims')).map(({ key }) => key),
  );
  const taken = new Set([...params, ...flags].map(({ name }) => name)).add('dtype_bytes');
  const dims = [...inShapes, ...inCases]
    .filter(({ text }) => !taken.has(text) && taken.add(text))
    .map((word) => constant(word, 'dim', 'A dim: each case gives it a value.'));

  const outputs = items.outputs.flatMap((item) => operand(item, 'output'));
  const n: SymbolInfo = {
    name: 'n',
    kind: 'constant',
    detail: 'element count',
    help: ['How many elements the first output has.'],
    definition: outputs[0]?.definition,
  };
  const inputs = items.inputs.flatMap((item) => operand(item, 'input'));
  return { inputs, outputs, params, dims, values: [...dims, ...params, ...flags, ...(taken.has('n') ? [] : [n])] };
}

export function scratchOf(variant: YamlNode): SymbolInfo[] {
  return itemsOf(child(variant, 'scratch'))
    .slice(0, LIMITS.names)
    .flatMap((item) => operand(item, 'scratch buffer'));
}

export function tuneOf(variant: YamlNode): SymbolInfo[] {
  return keyNodesOf(child(variant, 'tune')).map((node) =>
    constant(node.key, 'tune value', `A tune value, one of \`${valueText(node)}\`.`),
  );
}

export function boundIn(step: YamlNode): SymbolInfo[] {
  return keyNodesOf(child(step, 'bind')).map((node) => constant(node.key, 'bound', `Bound to \`${valueText(node)}\`.`));
}
