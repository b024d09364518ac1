// Reads a block as a tree of words, a line at a time. A YAML parser is no help while a line is half typed, not even one
// that recovers from errors. Both `yaml` and @lezer/yaml join a bare word to the key on the next line, which is how
// every new key begins, and let an open bracket or quote spoil the lines after it.
import type { Span } from '../../base/diagnostic.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Fenced } from '../../contract/markdown.ts';

/** Inside any quotes. */
export interface Word {
  text: string;
  span: Span;
}

/** A key with what it holds, or an item of a list, which has no key. */
export interface YamlNode {
  parent?: YamlNode;
  key?: Word;
  value?: Word;
  children: YamlNode[];
  /** A key that has no colon yet. */
  bare?: boolean;
  /** The bracket with which its children open. */
  flow?: '[' | '{';
  /** The column of its key or dash, from 0. */
  indent: number;
  lines: [first: number, last: number];
}

const QUOTED = /"(?:[^"\\]|\\.)*"?|'[^']*'?/y;
const PLAIN = {
  block: /(?:[^\s:]|:(?=\S)|\s+(?=[^\s#:]))+/y,
  flow: /(?:[^\s:,[\]{}]|:(?=[^\s,[\]{}])|\s+(?=[^\s#:,[\]{}]))+/y,
};

export function scanYaml({ text, opening }: Fenced): YamlNode {
  const root: YamlNode = { children: [], indent: -1, lines: [opening.line, opening.line] };
  if (text.length > LIMITS.blockLength) return root;
  const blocks = [root];
  let flows: YamlNode[] = [];
  /** The key or item that the next word or bracket belongs to. */
  let waiting: YamlNode | undefined;

  function readLine(source: string, line: number): void {
    let at = source.search(/\S/);
    if (at < 0 || source[at] === '#') return;
    const holder = blocks.at(-1)!;
    if (at <= holder.indent && !']}'.includes(source[at]!)) flows = [];
    // The later lines of a long or folded value.
    if (flows.length === 0 && holder.value && at > holder.indent) return;
    if (flows.length === 0) waiting = undefined;

    const add = (parent: YamlNode, indent: number, rest?: Partial<YamlNode>): YamlNode => {
      const node: YamlNode = { parent, children: [], indent, lines: [line, line], ...rest };
      parent.children.push(node);
      for (let above: YamlNode | undefined = parent; above && above.lines[1] < line; above = above.parent)
        above.lines[1] = line;
      return node;
    };
    const nest = (indent: number, key?: Word): YamlNode => {
      // A list may stand at its key's own indentation.
      const kept = blocks.findLastIndex(
        (open) => open.indent < indent || (!key && open.indent === indent && open.key && !open.value && !open.flow),
      );
      blocks.length = kept + 1;
      blocks.push(add(blocks[kept]!, indent, { key }));
      return blocks.at(-1)!;
    };

    while (at < source.length && blocks.length + flows.length <= LIMITS.yamlDepth * 2) {
      const [character, open, start] = [source[at]!, flows.at(-1), at];
      if (character === '#') return;
      if (character === '[' || character === '{') {
        flows.push(Object.assign(waiting ?? (open ? add(open, at) : holder), { flow: character }));
        waiting = undefined;
      } else if (open && ',]}'.includes(character)) {
        if (character !== ',') flows.pop();
        waiting = undefined;
      } else if (!open && character === '-' && !source[at + 1]?.trim()) waiting = nest(at);
      else if (/[^\s:]/.test(character)) {
        const quoted = '"\''.includes(character);
        const pattern = quoted ? QUOTED : open ? PLAIN.flow : PLAIN.block;
        pattern.lastIndex = at;
        const written = pattern.exec(source)![0];
        const text = quoted ? written.slice(1).replace(/["']$/, '') : written;
        const column = start + 1 + Number(quoted);
        const word = {
          text,
          span: { file: opening.file, line, column, endLine: line, endColumn: column + text.length },
        };
        at += written.length - 1;
        if (/^ *:/.test(source.slice(at + 1, at + 9)) && !waiting?.key)
          waiting = open ? add(open, start, { key: word }) : nest(start, word);
        else if (waiting) waiting.value ??= word;
        else if (open?.flow === '[') add(open, start, { value: word });
        else if (open || !source.slice(0, start).trim())
          add(open ?? blocks.findLast(({ indent }) => indent < start)!, start, { key: word, bare: true });
      }
      at++;
    }
  }

  text.split('\n').forEach((source, i) => readLine(source, opening.line + 1 + i));
  return root;
}

export function child(node: YamlNode | undefined, ...path: string[]): YamlNode | undefined {
  return path.reduce((above, name) => above?.children.find(({ key }) => key?.text === name), node);
}

/** A list's items; a lone value is one. */
export function itemsOf(node: YamlNode | undefined): YamlNode[] {
  return node?.value ? [node] : (node?.children.filter(({ key }) => !key) ?? []);
}

export function keyNodesOf(node: YamlNode | undefined): (YamlNode & { key: Word })[] {
  return node?.children.filter((one): one is YamlNode & { key: Word } => Boolean(one.key) && !one.bare) ?? [];
}

export function valueWords(node: YamlNode | undefined): Word[] {
  return itemsOf(node).flatMap(({ value }) => value ?? []);
}

export function valueText(node: YamlNode | undefined, separator = ', '): string {
  return valueWords(node)
    .map(({ text }) => text)
    .join(separator);
}

/** From the root's child down to `node`. */
export function lineage(node: YamlNode): YamlNode[] {
  return node.parent ? [...lineage(node.parent), node] : [];
}

export function find(node: YamlNode, test: (node: YamlNode) => unknown): YamlNode | undefined {
  if (test(node)) return node;
  for (const one of node.children) {
    const found = find(one, test);
    if (found) return found;
  }
  return undefined;
}
