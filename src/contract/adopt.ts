// Writes chosen tune values into a contract. Each goes to the front of its list, so that an untuned run picks it and
// the space is kept. Only the moved values and their own comments change place: all other text stays as it is.
import { isSeq, type ParsedNode } from 'yaml';
import { startOf, type Span } from '../base/diagnostic.ts';
import { attempt, refuse, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { blockAround } from './editing.ts';
import type { Field } from './field.ts';
import { resolveProject } from './resolve.ts';

export interface Configured {
  kernel: string;
  variant: string;
  config: Record<string, number>;
}

export interface Adoption {
  /** The new text of each file that changes. None does where the values are first already. */
  files: [path: string, text: string][];
  /** The key of the first list that changes. */
  at: Span | null;
}

type Range = [start: number, end: number];

/** The list whose key is at `key`, and a way from offsets in its block to offsets in the file. */
function listAt(text: string, name: string, key: Span): { list: Field; toFile: (offset: number) => number } {
  const { root, toFile } = blockAround(text, key);
  const list = [root, ...root.at('variants').items()]
    .map((variant) => variant.at('tune', name))
    .find(({ node, keySpan }) => node && keySpan.line === key.line && keySpan.column === key.column);
  if (!list) refuse('binding', `\`${name}\` is not written out here, so put its value first by hand.`, key);
  return { list, toFile };
}

/** The comment lines above a value and the comment after it; null unless it has a line to itself. */
function commentsOf(text: string, [start, end]: Range): { above: Range; after: Range } | null {
  const lineStart = (at: number): number =>
    Math.max(text.lastIndexOf('\n', at - 1), text.lastIndexOf('\r', at - 1)) + 1;
  const line = lineStart(start);
  const rest = /^( *,)?([ \t]+#.*|[ \t]*)$/.exec(/^[^\r\n]*/.exec(text.slice(end))![0]);
  if (!rest || !/^ *(- +)?$/.test(text.slice(line, start))) return null;
  let top = line;
  for (;;) {
    const previous = lineStart(top - (text[top - 2] === '\r' && text[top - 1] === '\n' ? 2 : 1));
    if (!/^ *#/.test(text.slice(previous, top))) break;
    top = previous;
  }
  return { above: [top, line], after: [end + (rest[1]?.length ?? 0), end + rest[0].length] };
}

function moveToFront(text: string, name: string, key: Span, value: number): string {
  const { list, toFile } = listAt(text, name, key);
  const items = list.items();
  const place = items.findIndex((item) => Number(item.value) === value);
  if (place < 0 || !isSeq(list.node)) refuse('binding', `\`${name}\` does not list ${value}. Tune again.`, key);
  // The winner swaps with the first, so that two values move however long the list is.
  const [first, chosen] = [items[0]!, items[place]!].map(({ node }): Range => {
    const [start, end] = (node as ParsedNode).range;
    return [toFile(start), toFile(end)];
  }) as [Range, Range];
  const [ours, theirs] = [commentsOf(text, first), commentsOf(text, chosen)];
  const pairs: [Range, Range][] = [[first, chosen]];
  if (ours && theirs) pairs.push([ours.above, theirs.above], [ours.after, theirs.after]);
  return pairs
    .flatMap(([a, b]) => [[a, text.slice(...b)] as const, [b, text.slice(...a)] as const])
    .sort(([a], [b]) => b[0] - a[0])
    .reduce((edited, [[start, end], put]) => edited.slice(0, start) + put + edited.slice(end), text);
}

export function adoption(project: Project, choices: Configured[]): Outcome<Adoption> {
  return attempt(() => {
    const edited = new Map(project);
    const written = new Map<string, number>();
    let at: Span | null = null;
    for (const { kernel, variant, config } of choices) {
      for (const [name, value] of Object.entries(config)) {
        const found = resolveProject(edited)
          .kernels.find((one) => one.name === kernel)
          ?.variants.find((one) => one.name === variant);
        const list = found?.tune.find((one) => one.name === name);
        if (!list) {
          const message = `The contract has no tune value \`${name}\` for \`${variant}\` of \`${kernel}\`. Tune again.`;
          refuse('binding', message, found?.span ?? startOf(''));
        }
        const id = JSON.stringify([kernel, variant, name]);
        if ((written.get(id) ?? value) !== value) {
          const message = `The winner uses \`${name}\` as both ${written.get(id)} and ${value}, and only one can be first.`;
          refuse('binding', message, list.span);
        }
        written.set(id, value);
        if (list.values[0] === value) continue;
        const { file } = list.span;
        edited.set(file, moveToFront(edited.get(file) as string, name, list.span, value));
        at ??= list.span;
      }
    }
    const changed = [...edited].filter(([path, text]) => text !== project.get(path));
    return { files: changed as [string, string][], at };
  });
}
