// Reads one section again, for what a record leaves out. Doing so on demand keeps spans out of every resolution.
import { capture } from '../../../base/outcome.ts';
import type { Field } from '../../field.ts';
import { outline } from '../../markdown.ts';
import { parseYaml } from '../../yaml.ts';

export interface Written {
  root: Field;
  front: Field | undefined;
}

/** The section whose opening fence is on `line`, if its YAML parses. */
export function writtenAt(file: string, text: string, line: number): Written | undefined {
  const { blocks, frontMatter } = outline(file, text);
  const [root, front] = [blocks.find(({ opening }) => opening.line === line), frontMatter].map((fenced) => {
    const parsed = typeof fenced === 'object' ? capture(() => parseYaml(fenced, []).root) : undefined;
    return parsed?.ok ? parsed.value : undefined;
  });
  return root && { root, front };
}
