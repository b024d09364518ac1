// What a step may name.
import type { Project } from '../../base/project.ts';
import type { SymbolInfo } from '../types.ts';
import { declaredIn } from './declared.ts';
import { sectionsOf, variantItems } from './mentions.ts';
import { child, type YamlNode } from './tree.ts';

const nameOf = (root: YamlNode): string | undefined => child(root, 'kernel')?.value?.text;

/** The kernels that a step of the section `root` could call. */
export function kernelsBeside(project: Project, root: YamlNode): SymbolInfo[] {
  return sectionsOf(project).flatMap((section): SymbolInfo[] => {
    const word = child(section, 'kernel')?.value;
    if (!word) return [];
    const { inputs, outputs } = declaredIn(section);
    const [ins, outs] = [inputs, outputs].map((operands) => operands.map(({ name }) => name).join(', '));
    const help = [
      word.text === nameOf(root) ? 'This kernel. Name another of its variants.' : 'A kernel of this project.',
    ];
    return [{ name: word.text, kind: 'section', detail: `(${ins}) → ${outs}`, help, definition: word.span }];
  });
}

/** The section that a step's `kernel` names. */
export function calledSection(project: Project, step: YamlNode | undefined): YamlNode | undefined {
  const name = step && nameOf(step);
  return name === undefined ? undefined : sectionsOf(project).find((section) => nameOf(section) === name);
}

export function variantsIn(root: YamlNode, help: string): SymbolInfo[] {
  return variantItems(root).flatMap((item): SymbolInfo[] => {
    const word = child(item, 'variant')?.value;
    return word ? [{ name: word.text, kind: 'variant', help: [help], definition: word.span }] : [];
  });
}
