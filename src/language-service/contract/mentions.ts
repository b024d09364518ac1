// Where the contracts name a file, whether or not they resolve.
import { contractsOf, kindOf, resolvePath, type Project } from '../../base/project.ts';
import { outlineMarkdown } from '../../contract/markdown.ts';
import { splitEntry } from '../../contract/webgpu/parts.ts';
import { includedBy, Listing } from '../../wgsl/preprocess/includes.ts';
import { FileText } from '../text.ts';
import type { CursorQuery } from '../types.ts';
import { child, itemsOf, lineage, scanYaml, valueWords, type Word, type YamlNode } from './tree.ts';

/** A place where a section names a file. */
export interface Mention {
  root: YamlNode;
  /** The variant, or for a reference the section. */
  holder: YamlNode;
  /** The step, or for `generate` the input, or else the holder. */
  step: YamlNode;
  key: 'entry_point' | 'reference' | 'verify' | 'generate';
  kernel: string;
  /** The name after `::`. */
  entry: string | undefined;
  /** The files that make one module with it: the includes, then the entry file. */
  roots: string[];
  /** Those, after all that they may `#include` or import. */
  files: string[];
  contract: string;
}

export function sectionsOf(project: Project): YamlNode[] {
  return contractsOf(project).flatMap((path) =>
    outlineMarkdown(path, new FileText(project, path).content).blocks.map(scanYaml),
  );
}

/** A section without `variants` is its own one variant. */
export function variantItems(root: YamlNode): YamlNode[] {
  return child(root, 'variants') ? itemsOf(child(root, 'variants')) : [root];
}

/** `holder`, and the steps in it at any depth. */
export function withSteps(holder: YamlNode): YamlNode[] {
  const steps = child(holder, 'steps')?.children ?? [];
  return [holder, ...steps.flatMap(withSteps)];
}

export function isRepeated(step: YamlNode): boolean {
  return lineage(step).some((node) => child(node, 'repeat'));
}

const pathOf = ({ text, span }: Word): string => resolvePath(span.file, splitEntry(text)[0]) ?? '';

/** The files of a step's module. */
export function moduleOf(variant: YamlNode, step: YamlNode, key = 'entry_point'): string[] {
  const written = child(step, key)?.value;
  if (!written) return [];
  const includes = key === 'entry_point' ? valueWords(child(variant, 'include')) : [];
  return [...new Set([...includes, written].map(pathOf))];
}

/** A lesson's solution is read in the place of the student's file. */
function asSolved(root: YamlNode, files: string[], file: string): string[] {
  const solution = child(root, 'lesson', 'solution')?.value;
  if (!solution || pathOf(solution) !== file || files.includes(file)) return files;
  const first = variantItems(root).slice(0, 1).flatMap(withSteps);
  const edit =
    child(root, 'lesson', 'edit')?.value ?? first.flatMap((step) => valueWords(child(step, 'entry_point')))[0];
  return files.map((path) => (edit && path === pathOf(edit) ? file : path));
}

/** The places in a section that may name this kind of file, each as its holder, its step and its key. */
function placesIn(root: YamlNode, file: string): [holder: YamlNode, step: YamlNode, key: Mention['key']][] {
  if (kindOf(file) !== 'reference')
    return variantItems(root).flatMap((holder) =>
      withSteps(holder).map((step): [YamlNode, YamlNode, 'entry_point'] => [holder, step, 'entry_point']),
    );
  const inputs = itemsOf(child(root, 'accept', 'inputs'));
  return [
    [root, root, 'reference'],
    [root, root, 'verify'],
    ...inputs.map((input): [YamlNode, YamlNode, 'generate'] => [root, input, 'generate']),
  ];
}

/** The chosen kernel's come first, and of those the chosen variant's. */
export function mentionsOf({ project, chosen, file }: CursorQuery): Mention[] {
  const listing = new Listing(project);
  const mentions = sectionsOf(project).flatMap((root) =>
    placesIn(root, file).flatMap(([holder, step, key]) => {
      const roots = asSolved(root, moduleOf(holder, step, key), file);
      const written = child(step, key)?.value;
      if (!written) return [];
      const contract = written.span.file;
      const included = key === 'entry_point' ? includedBy(project, roots, contract, listing).found.keys() : [];
      const files = [...included, ...roots];
      if (!files.includes(file)) return [];
      const [, entry] = splitEntry(written.text);
      return {
        root,
        holder,
        step,
        key,
        kernel: child(root, 'kernel')?.value?.text ?? '',
        entry,
        roots,
        files,
        contract,
      };
    }),
  );
  const rank = ({ kernel, holder }: Mention): number =>
    2 * Number(kernel === chosen.kernel) + Number((child(holder, 'variant')?.value?.text ?? '') === chosen.variant);
  return mentions.sort((a, b) => rank(b) - rank(a));
}
