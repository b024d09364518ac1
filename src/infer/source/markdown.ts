// A shader that was pasted with the Markdown round it.
import { freeUses } from '../../wgsl/sema/scope.ts';
import type { Module } from '../../wgsl/syntax/ast.ts';

interface Block {
  /** The index of its first line. */
  at: number;
  body: string[];
  compute: boolean;
  /** Undefined where it does not parse. */
  module: Module | undefined;
}

/** Later ones stay comments, since each block is compared with all the others. */
const MAX_BLOCKS = 200;

const isFence = (line: string): boolean => /^\s*(```|~~~)/.test(line);
const declaredBy = ({ module }: Block): string[] =>
  module?.declarations.flatMap((one) => ('name' in one ? one.name : [])) ?? [];

/** `first`, other entry points, and the blocks that declare what those use. None repeats a name of another. */
function shaderOf(first: Block, blocks: Block[]): Set<Block> {
  const [kept, declared, used] = [new Set<Block>(), new Set<string>(), new Set<string>()];
  const named = blocks.map((block) => ({ block, names: declaredBy(block) }));
  const belongs = ({ block, names }: (typeof named)[number]): boolean =>
    names.some((name) => block.compute || used.has(name)) && !names.some((name) => declared.has(name));
  for (let next: Block | undefined = first; next; next = named.find(belongs)?.block) {
    kept.add(next);
    for (const name of declaredBy(next)) declared.add(name);
    for (const { name } of next.module ? freeUses(next.module) : []) used.add(name.name);
  }
  return kept;
}

/** Makes a comment of all that is not the shader. Lines keep their numbers, so that a message counts them as pasted. */
export function unfenced(text: string, moduleOf: (text: string) => Module | undefined): string {
  const lines = text.split('\n');
  const fences = lines.flatMap((line, at) => (isFence(line) ? [at] : [])).slice(0, 2 * MAX_BLOCKS);
  const blocks = fences.flatMap((fence, i): Block[] => {
    if (i % 2 === 1) return [];
    const body = lines.slice(fence + 1, fences[i + 1]);
    const compute = body.some((line) => line.includes('@compute'));
    return [{ at: fence + 1, body, compute, module: moduleOf(body.join('\n')) }];
  });
  // A fence in a comment of the shader holds no entry point.
  const entered = blocks.filter(({ compute }) => compute);
  const first = entered.find(({ module }) => module) ?? entered[0];
  if (!first) return text;
  const code = new Set([...shaderOf(first, blocks)].flatMap(({ at, body }) => body.map((_, i) => at + i)));
  const bare = (line: string): boolean => /^([`~]{3,}\w*)?$/.test(line.trim());
  return lines.map((line, at) => (code.has(at) ? line : bare(line) ? '' : `// ${line}`)).join('\n');
}
