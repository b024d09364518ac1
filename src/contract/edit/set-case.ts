// Changes one value of a written case. All other text stays as it is.
import { isMap, type Scalar, type YAMLMap } from 'yaml';
import { fail } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import type { Field } from '../field.ts';
import type { Case, Kernel } from '../kernel.ts';
import { kernelNamed } from '../resolve.ts';
import { SOURCES } from '../webgpu/data.ts';
import { blockAround, endOf, indentAt, inline, lineEndOf, type Edit, type OpenBlock } from './editing.ts';

/** A case, where it is, and the project that it is in. */
export interface CaseIn {
  project: Project;
  kernel: Kernel;
  case: Case;
}

const blockOf = ({ project, kernel: { span } }: CaseIn): OpenBlock =>
  blockAround(project.get(span.file) as string, span);

/** The item of `cases` that it comes from. The one case of a section that lists none has no item. */
export function itemOf(at: CaseIn, { root } = blockOf(at)): Field | undefined {
  const { line, column } = at.case.span;
  return root
    .itemsAt('cases')
    .find((item) =>
      [item, item.at('name')].some(({ node, span }) => node && span.line === line && span.column === column),
    );
}

/** Sets `path` to `value`. Its last key takes the place of any of `rivals`. */
function editFor(text: string, map: YAMLMap.Parsed, path: string[], value: string, rivals: readonly string[]): Edit {
  const [key, ...rest] = path as [string, ...string[]];
  const keys = rest.length === 0 ? [key, ...rivals] : [key];
  const pair = map.items.find((one) => keys.includes((one.key as Scalar).source!));
  const written = `${key}: ${rest.reduceRight((inner, name) => `{ ${name}: ${inner} }`, value)}`;
  if (pair && rest.length > 0 && isMap(pair.value)) return editFor(text, pair.value, rest, value, rivals);
  if (pair) {
    const blank = !pair.value || pair.value.range[0] === pair.value.range[1];
    const end = blank ? pair.key.range[1] + Number(text[pair.key.range[1]] === ':') : endOf(text, pair.value!);
    return [pair.key.range[0], end, written];
  }
  const last = map.items.at(-1);
  if (!last) return [map.range[0], map.range[1], `{ ${written} }`];
  const end = endOf(text, last.value ?? last.key);
  if (map.flow) return [end, end, `, ${written}`];
  const lineEnd = lineEndOf(text, last.value ?? last.key);
  return [lineEnd, lineEnd, `\n${indentAt(text, map.range[0])}${written}`];
}

/** The same case after the edit, which may have changed its name. */
function edited(at: CaseIn, edit: (item: Field, text: string) => Edit): CaseIn {
  const block = blockOf(at);
  const item = itemOf(at, block);
  const stuck = (): never =>
    fail('binding', 'Assay cannot edit this case as it is written. Change it in the contract.', at.case.span);
  const text = block.fileAfter(item && isMap(item.node) ? edit(item, block.text) : stuck());
  const project = new Map(at.project).set(at.kernel.span.file, text);
  const kernel = kernelNamed(project, at.kernel.name);
  const now = kernel?.cases.length === at.kernel.cases.length && kernel.cases[at.kernel.cases.indexOf(at.case)];
  if (!kernel || !now || now.diagnostics.length > at.case.diagnostics.length) return stuck();
  return withChosenRenamed({ project, kernel, case: now }, at.case.name);
}

/** An item of `chosen` follows its case to a new name. */
function withChosenRenamed(at: CaseIn, old: string): CaseIn {
  if (!at.kernel.chosen || at.kernel.cases.some(({ name }) => name === old)) return at;
  const { root, fileAfter } = blockOf(at);
  const named = root.itemsAt('chosen').map((item) => item.at('case'));
  const node = named.find(({ text }) => text?.trim() === old)?.node;
  if (!node) return at;
  const text = fileAfter([node.range[0], node.range[1], inline(at.case.name)]);
  const project = new Map(at.project).set(at.kernel.span.file, text);
  const kernel = kernelNamed(project, at.kernel.name)!;
  return withChosenRenamed({ project, kernel, case: kernel.cases[at.kernel.cases.indexOf(at.case)]! }, old);
}

/** In a sweep, only this case's value of a swept dim changes. */
export function setNumber(at: CaseIn, name: string, value: number | boolean): CaseIn {
  const old = at.case.dims.get(name);
  return edited(at, (item, text) => {
    const field = item.at(old === undefined ? 'params' : 'dims', name);
    const { node } = field.items().find((one) => !field.isList || one.value === old) ?? {};
    if (node) return [node.range[0], endOf(text, node), String(value)];
    return editFor(text, item.node as YAMLMap.Parsed, [old === undefined ? 'params' : 'dims', name], String(value), []);
  });
}

/** `path` is as the contract writes it. The input keeps its strides. */
export function setFile(at: CaseIn, input: string, path: string): CaseIn {
  return edited(at, (item, text) =>
    editFor(text, item.node as YAMLMap.Parsed, ['inputs', input, 'file'], inline(path), SOURCES),
  );
}
