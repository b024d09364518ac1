import type { Span } from '../../base/diagnostic.ts';
import { outlineMarkdown } from '../../contract/markdown.ts';
import type { FileText } from '../text.ts';
import type { OutlineItem, SymbolInfoKind } from '../types.ts';
import { operandItems } from './declared.ts';
import { withSteps } from './mentions.ts';
import { child, itemsOf, keyNodesOf, scanYaml, valueText, type YamlNode } from './tree.ts';

/** A case without a name goes by its dims. */
function dimsOf(item: YamlNode): string {
  return keyNodesOf(child(item, 'dims'))
    .map((dim) => `${dim.key.text}=${valueText(dim, '|')}`)
    .join(',');
}

export function contractOutline({ file, content }: FileText): OutlineItem[] {
  function item(node: YamlNode, nameKey: string, kind: SymbolInfoKind, detail: string, unnamed = ''): OutlineItem {
    const [line] = node.lines;
    const name = child(node, nameKey)?.value;
    const column = Math.max(node.indent, 0) + 1;
    const span: Span = name?.span ?? { file, line, column, endLine: line, endColumn: column };
    const title = name?.text.trim() || unnamed || `unnamed ${detail}`;
    return { name: title, kind, detail, span, lines: node.lines, children: [] };
  }

  function partsOf(variant: YamlNode): OutlineItem[] {
    const steps = withSteps(variant).slice(1);
    return [
      ...itemsOf(child(variant, 'scratch')).map((node) => item(node, 'name', 'tensor', 'scratch')),
      ...steps.flatMap((node) =>
        ['entry_point', 'kernel'].filter((key) => child(node, key)).map((key) => item(node, key, 'function', 'step')),
      ),
    ];
  }

  return outlineMarkdown(file, content).blocks.map((block) => {
    const root = scanYaml(block);
    const { inputs, outputs } = operandItems(root);
    const params = keyNodesOf(child(root, 'accept', 'op_params', 'fields'));
    const children = [
      ...inputs.map((node) => item(node, 'name', 'tensor', 'input')),
      ...params.map((node) => item(node, 'name', 'constant', 'param', node.key.text)),
      ...outputs.map((node) => item(node, 'name', 'tensor', 'output')),
      ...itemsOf(child(root, 'cases')).map((node) => item(node, 'name', 'case', 'case', dimsOf(node))),
      ...itemsOf(child(root, 'variants')).map((node) => ({
        ...item(node, 'variant', 'variant', 'variant'),
        children: partsOf(node),
      })),
      ...partsOf(root),
    ];
    return { ...item(root, 'kernel', 'section', 'section'), lines: [block.opening.line, block.endLine], children };
  });
}
