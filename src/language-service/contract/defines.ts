// What may stand under `defines`: the names that the shaders test, and the macros that they compare them with.
import type { Project } from '../../base/project.ts';
import { includedBy } from '../../wgsl/preprocess/includes.ts';
import { scan, type PpToken, type Scanned } from '../../wgsl/preprocess/scanner.ts';
import { FileText } from '../text.ts';
import type { SymbolInfo } from '../types.ts';
import { moduleOf, variantItems, withSteps } from './mentions.ts';
import type { ContractPlace } from './values.ts';

/** Of every step that the `defines` at this place reach, in all their branches. */
function itemsAt({ query: { project, file }, root, variant, step }: ContractPlace): Scanned['items'] {
  const variants = variant === root ? variantItems(root) : [variant];
  const roots = variants.flatMap((one) => withSteps(step ?? one).flatMap((inner) => moduleOf(one, inner)));
  const paths = new Set([...roots, ...includedBy(project, roots, file).found.keys()]);
  return [...paths].flatMap((path) => itemsOf(project, path));
}

const itemsOf = (project: Project, path: string): Scanned['items'] =>
  scan(new FileText(project, path).content, path).items;

function entryOf({ text: name, span }: PpToken, does: string): SymbolInfo {
  return {
    name,
    kind: 'word',
    detail: span.file,
    help: [`\`${span.file}\` ${does} it on line ${span.line}.`],
    definition: span,
  };
}

export function defineKeys(place: ContractPlace): SymbolInfo[] {
  const items = itemsAt(place);
  const tested: PpToken[] = [];
  const used: PpToken[] = [];
  let inCondition = false;
  for (const [i, item] of items.entries()) {
    if (item.kind === 'directive') {
      if (/^(el)?if/.test(item.name)) for (const token of item.args) tested.push(token);
      continue;
    }
    const [earlier, last] = [items[i - 2], items[i - 1]].map((one) => (one?.kind === 'directive' ? '' : one?.text));
    // WESL's `@if(...)`, which holds no other words.
    inCondition =
      (earlier === '@' && /^(el)?if$/.test(last ?? '')) ||
      (inCondition && !(last === ')' && !/^[)&|]/.test(item.text)));
    if (inCondition) tested.push(item);
    else if (/^(#\{|constants::)$/.test(`${earlier}${last}`) || /^[A-Z][A-Z\d_]+$/.test(item.text)) used.push(item);
  }
  const declared = new Set(
    items.flatMap((item, i) =>
      item.kind !== 'directive' && /^(const|let|var|alias|struct|override)$/.test(item.text)
        ? (items[i + 1] as PpToken | undefined)?.text
        : [],
    ),
  );
  const isName = ({ kind, text }: PpToken): boolean =>
    kind === 'name' && !/^(defined|true|false)$/.test(text) && !declared.has(text);
  return [
    ...tested.filter(isName).map((one) => entryOf(one, 'tests')),
    ...used.filter(isName).map((one) => entryOf(one, 'uses')),
  ];
}

export function defineValues(place: ContractPlace): SymbolInfo[] {
  const macros = itemsAt(place).flatMap((item) =>
    item.kind === 'directive' && item.name === 'define' ? item.args.slice(0, 1) : [],
  );
  return [
    { name: 'true', kind: 'word', help: ['Defines it as 1.'] },
    { name: 'false', kind: 'word', help: ['Leaves it undefined, whatever the `defines` further out say.'] },
    ...macros.map((one) => entryOf(one, 'defines')),
  ];
}
