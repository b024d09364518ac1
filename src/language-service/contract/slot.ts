// Finds what belongs at a position in a contract. A mark is put there first, so that even nothing is a word in the tree.
import { isArchive } from '../../base/project.ts';
import type { z } from 'zod';
import { outlineMarkdown, type Fenced } from '../../contract/markdown.ts';
import { resolveContract } from '../../contract/resolve.ts';
import { FRONT_MATTER, SECTION } from '../../contract/schema.ts';
import { backendNamed, WEBGPU } from '../../contract/vocabulary.ts';
import { IMPLEMENTATION_KEYS, WEBGPU_SECTION } from '../../contract/webgpu/schema.ts';
import { FileText, wordAround } from '../text.ts';
import type { CursorQuery, SymbolInfo, WordSlot } from '../types.ts';
import { chosenWorkload, inCase } from '../users.ts';
import { declaredIn } from './declared.ts';
import { isMapping, itemSchemaOf, keyInsert, schemaAt, schemaKeys, schemaWords, type Schema } from './schema.ts';
import { child, find, keyNodesOf, lineage, scanYaml, type Word, type YamlNode } from './tree.ts';
import {
  entriesOf,
  fileNamed,
  nameKeys,
  nameValues,
  pathValues,
  stepValues,
  tensorsOf,
  type ContractPlace,
} from './values.ts';

/** For private use, so no part of a name. */
const MARK = '\uE000';

export function contractSlot(query: CursorQuery, purpose: 'write' | 'read'): WordSlot | undefined {
  const text = new FileText(query.project, query.file);
  const { line, column } = text.positionOf(text.offsetOf(query));
  const { frontMatter, blocks } = outlineMarkdown(query.file, text.content);
  const front = typeof frontMatter === 'string' ? undefined : frontMatter;
  const block = [...(front ? [front] : []), ...blocks].find(
    ({ opening, text }) => line > opening.line && line <= opening.line + text.split('\n').length,
  );
  if (!block || /^\s*(```|---)/.test(text.content.slice(text.offsetOf({ line, column: 1 })).split('\n', 1)[0]!))
    return undefined;

  const marked = scanYaml(withMark(block, line, column));
  const node = find(marked, ({ key, value }) => key?.text.includes(MARK) || value?.text.includes(MARK));
  if (!node) return undefined;
  const written = node.key?.text.includes(MARK) ? node.key : node.value!;
  const cursor = written.text.indexOf(MARK);
  written.text = written.text.replace(MARK, '');

  const backend = child(marked, 'backend') ?? child(front && scanYaml(front), 'provider', 'backend');
  const runs = backendNamed(backend?.value?.text) === WEBGPU;
  const top = block === front ? FRONT_MATTER : runs ? WEBGPU_SECTION : SECTION;
  // After a dash, a word is the first key of a mapping if the list holds mappings.
  const holder = written === node.key ? node.parent! : !node.key && isMapping(schemaAt(top, node)) ? node : undefined;
  const above = lineage(holder ?? node);
  const path = above.flatMap(({ key }) => key?.text ?? []).join('.');
  // The mark would move the definitions that follow it on its line.
  const root = scanYaml(block);
  const unmarked = (one: YamlNode): YamlNode | undefined =>
    one.parent ? unmarked(one.parent)?.children[one.parent.children.indexOf(one)] : root;
  const itemOf = (list: string): YamlNode | undefined => {
    const item = above.findLast(({ key, parent }) => !key && parent?.key?.text === list);
    return item && unmarked(item);
  };
  const [variant = root, step] = [itemOf('variants'), itemOf('steps')];
  const place: ContractPlace = { query, root, variant, step, path, declared: declaredIn(root), runs };

  const schema = schemaAt(top, holder ?? node);
  if (!schema) return undefined;
  const slot = holder
    ? keySlot(place, schema, holder, node, written, purpose)
    : valueSlot(place, schema, written, cursor);
  if (purpose === 'read') return withValues(slot, place);
  // A name that is being made up is in the tree already, and must not suggest itself.
  return {
    ...slot,
    entries: slot.entries.filter(
      ({ definition: at }) => at?.file !== query.file || at.line !== line || at.column !== slot.span.column,
    ),
  };
}

function withMark(block: Fenced, line: number, column: number): Fenced {
  const lines = block.text.replaceAll(MARK, '?').split('\n');
  const index = line - block.opening.line - 1;
  lines[index] = lines[index]!.slice(0, column - 1) + MARK + lines[index]!.slice(column - 1);
  return { ...block, text: lines.join('\n') };
}

function part({ text, span }: Word, [start, end]: [number, number], entries: SymbolInfo[]): WordSlot {
  return {
    word: text.slice(start, end),
    span: { ...span, column: span.column + start, endColumn: span.column + end },
    entries,
  };
}

function keySlot(
  place: ContractPlace,
  schema: Schema,
  holder: YamlNode,
  node: YamlNode,
  written: Word,
  purpose: 'write' | 'read',
): WordSlot {
  const inFlow = holder.flow !== undefined;
  // Under a list, a key opens its next item.
  const element = inFlow ? undefined : itemSchemaOf(schema);
  const keyed = element ?? schema;
  const { def } = (keyed as z.core.$ZodTypes)._zod;
  let entries = schemaKeys(keyed, inFlow);
  if (def.type === 'map') {
    const scalar = !isMapping(def.valueType);
    entries = nameKeys(place).map((entry) => ({
      ...entry,
      insert: scalar ? [`${entry.name}: `, ''] : keyInsert(entry.name, def.valueType, inFlow),
    }));
  }
  if (purpose === 'write') {
    const taken = new Set(keyNodesOf(holder).flatMap((other) => (other === node ? [] : other.key.text)));
    if (!holder.parent && taken.has('variants')) for (const key of IMPLEMENTATION_KEYS) taken.add(key);
    const dashed = holder === node && holder.parent?.flow === undefined;
    entries = entries
      .filter(({ name }) => !taken.has(name))
      .map((entry) => {
        const [head, tail] = entry.insert!;
        if (node.key && !node.bare) return { ...entry, insert: undefined };
        // A new line is indented from the start of this one, where a dash stands before the key.
        const deeper = element || dashed ? head.replace('\n', '\n  ') : head;
        if (holder === node && !dashed) return { ...entry, insert: [`{ ${entry.name}: `, ' }'] };
        return { ...entry, insert: [element ? `- ${deeper}` : deeper, tail] };
      });
  }
  return part(written, [0, written.text.length], entries);
}

function valueSlot(place: ContractPlace, schema: Schema, written: Word, cursor: number): WordSlot {
  const { text } = written;
  const paths = pathValues(place);
  if (paths) {
    const split = text.includes('::') ? text.indexOf('::') : text.length;
    const target = fileNamed(place.query, text);
    const functions = entriesOf(target);
    if (cursor >= split + 2)
      return part(
        written,
        [split + 2, text.length],
        isArchive(target.file) ? tensorsOf(place.query, target.file) : functions,
      );
    const entered =
      functions.find(({ name }) => name === text.slice(split + 2)) ??
      functions.find(({ name }) => name === 'default') ??
      functions[0];
    const named: SymbolInfo[] = entered
      ? [{ name: text.slice(0, split), kind: 'file', definition: entered.definition }]
      : [];
    return part(written, [0, split], [...named, ...paths]);
  }
  const around = wordAround(text, cursor);
  const names = nameValues(place, text.slice(0, around[0]));
  if (!names) return part(written, [0, text.length], stepValues(place) ?? schemaWords(schema));
  if (/^\d/.test(text.slice(around[0]))) return part(written, around, []);
  const opened = text[around[1]] === '(' || text[around[1]] === '[';
  return part(written, around, opened ? names.map((entry) => ({ ...entry, insert: undefined })) : names);
}

function withValues(slot: WordSlot, { query, root, path }: ContractPlace): WordSlot {
  // A case's own dims are written right there, and need not be the chosen case's.
  if (path.startsWith('cases')) return slot;
  const kernel = resolveContract(query.file, query.project).kernels.find(
    ({ name }) => name === child(root, 'kernel')?.value?.text,
  );
  const workload = kernel && chosenWorkload(kernel, query.chosen);
  if (!workload?.ok) return slot;
  return {
    ...slot,
    entries: slot.entries.map((entry) =>
      entry.kind === 'tensor' || entry.kind === 'constant' ? inCase(entry, workload.value) : entry,
    ),
  };
}
