// Renames a file where contracts and shaders name it. Only those names change: line ends, quotes and comments stay.
import type { Scalar } from 'yaml';
import type { Fix, Span } from '../../base/diagnostic.ts';
import { groupBy } from '../../base/maps.ts';
import { capture } from '../../base/outcome.ts';
import { contractsOf, type Project } from '../../base/project.ts';
import type { Field } from '../field.ts';
import { outlineMarkdown } from '../markdown.ts';
import { splitEntry } from '../webgpu/parts.ts';
import { parseYaml } from '../yaml.ts';
import { inline } from './editing.ts';
import { includeEdits, includesLeft } from './rename-includes.ts';
import { Move, nameOf } from './move.ts';

type Edit = Fix['edits'][number];

export interface Renaming {
  /** The new text of each file that changes, by its path after the renaming. */
  texts: Map<string, string>;
  /** Places that seem to name the file, and could not be changed safely. */
  left: Span[];
}

const FILE_KEYS = new Set(['entry_point', 'include', 'reference', 'verify', 'generate', 'file', 'edit', 'solution']);

function fileFields(field: Field, isFile = false): Field[] {
  if (field.text !== undefined) return isFile ? [field] : [];
  if (field.isList) return field.items().flatMap((item) => fileFields(item, isFile));
  // A macro may have any name, and its value is WGSL.
  return field.entries().flatMap(([key, value]) => (key === 'defines' ? [] : fileFields(value, FILE_KEYS.has(key))));
}

/** `text` as it is written in the place of a scalar, inside any quotes that it has. Undefined for one of several lines. */
function spelled(field: Field, text: string): string | undefined {
  const { type, range } = field.node as Scalar.Parsed;
  if (range[1] - range[0] > field.restOfLine.length) return undefined;
  if (type === 'QUOTE_DOUBLE') return JSON.stringify(text).slice(1, -1);
  return type === 'QUOTE_SINGLE' ? text.replaceAll("'", "''") : inline(text);
}

function contractEdits(move: Move, contract: string, left: Span[]): Edit[] {
  const whole = move.before.get(contract);
  if (typeof whole !== 'string') return [];
  return outlineMarkdown(contract, whole).blocks.flatMap((block) => {
    const parsed = capture(() => parseYaml(block, []).root);
    if (!parsed.ok && (contract === move.from ? !move.keepsFolder : block.text.includes(nameOf(move.from))))
      left.push(block.opening);
    return (parsed.ok ? fileFields(parsed.value) : []).flatMap((field) => {
      const [written] = splitEntry(field.text!);
      const path = move.rewritten(contract, written);
      if (path === undefined) return [];
      const text = spelled(
        field,
        field.text!.replace(written, () => path),
      );
      if (text === undefined) left.push(field.span);
      return text === undefined ? [] : { span: field.span, text };
    });
  });
}

/** Each edit lies on one line. */
function edited(text: string, edits: Edit[]): string {
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const lines = text.slice(bom.length).split(/(?<=\n|\r(?!\n))/);
  for (const { span, text } of edits.toSorted((a, b) => b.span.column - a.span.column)) {
    const line = lines[span.line - 1]!;
    lines[span.line - 1] = line.slice(0, span.column - 1) + text + line.slice(span.endColumn - 1);
  }
  return bom + lines.join('');
}

export function renaming(project: Project, from: string, to: string): Renaming {
  const move = new Move(project, from, to);
  const left: Span[] = [];
  const edits = [
    ...contractsOf(project).flatMap((contract) => contractEdits(move, contract, left)),
    ...includeEdits(move),
  ];
  const texts = new Map<string, string>();
  for (const [path, own] of groupBy(edits, ({ span }) => span.file))
    texts.set(move.pathAfter(path), edited(project.get(path) as string, own));
  const places = [...left, ...includesLeft(move, new Map([...move.after, ...texts]), edits)];
  return { texts, left: places.map((span) => ({ ...span, file: move.pathAfter(span.file) })) };
}
