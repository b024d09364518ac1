// The gallery's cards, which are read from the examples' contracts.
import type { Card } from 'virtual:gallery';
import { withoutFrontMatter } from '../src/app/workspace/title.ts';
import type { Project } from '../src/base/project.ts';
import type { Kernel, Operand, Output } from '../src/contract/kernel.ts';
import { resolveProject } from '../src/contract/resolve.ts';

/** The kernel that the benchmarks time, which is one with a case named `bench`. */
export function galleryKernel(project: Project): Kernel | undefined {
  return resolveProject(project).kernels.find(({ cases }) => cases.some(({ name }) => name === 'bench'));
}

/** Its first sentences, until they fill about a line of a card. */
function blurbOf(contract: string): string {
  const paragraphs = withoutFrontMatter(contract).split('```', 1)[0]!.replace(/^#.*/gm, '').trim();
  const first = paragraphs.split(/\n\s*\n/, 1)[0]!.replace(/\s+/g, ' ');
  return /^.{25,}?\.(?= |$)/.exec(first)?.[0] ?? first;
}

/** `c[m, n]`, with a shape rule worked out on the inputs' names for their extents. */
function describe({ inputs }: Kernel, { name, shape, shapeRule }: Operand & Partial<Output>): string {
  const texts = (exprs: Operand['shape']): string[] => exprs!.map(({ text }) => text);
  const [first, second] = (shapeRule?.of ?? []).map((of) => texts(inputs.find((one) => one.name === of)!.shape));
  if (shapeRule?.rule === 'broadcast') return name;
  const extents = shape ? texts(shape) : second ? [...first!.slice(0, -1), second.at(-1)] : first!;
  return `${name}[${extents.join(', ')}]`;
}

export function cardOf(project: Project): Omit<Card, 'id' | 'title'> {
  const kernel = resolveProject(project).kernels[0]!;
  return {
    blurb: blurbOf(project.get(kernel.span.file) as string),
    inputs: kernel.inputs.map((input) => describe(kernel, input)),
    outputs: kernel.outputs.map((output) => describe(kernel, output)),
    variantNames: [...new Set(kernel.variants.map(({ name }) => name))],
  };
}
