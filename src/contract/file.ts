// Resolves one contract file on its own.
import { LRUCache } from 'lru-cache';
import type { Code } from '../base/codes.ts';
import { error, isError, startOf, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { readFrontMatter } from './front-matter.ts';
import { LIMITS } from './limits.ts';
import { outlineMarkdown, type FkcBlock } from './markdown.ts';
import { firstFew, reject, resolveSection, type Resolved } from './section.ts';
import { backendNamed, WEBGPU } from './vocabulary.ts';

export interface ContractFile {
  sections: Resolved[];
  /** Those that belong to no section. */
  diagnostics: Diagnostic[];
  /** How many cases and records it has. */
  expanded: number;
}

const NO_BLOCK =
  'This contract has no block between lines of ```fkc and ```. If you can see one, the file has another encoding. Save it as UTF-8.';

/** Sized in characters, with a case or a record taken as a hundred. */
const cache = new LRUCache<string, ContractFile>({
  max: 4096,
  maxSize: 2 ** 24,
  sizeCalculation: (file, key) => key.length + 100 * file.expanded,
});

/** The result is shared between callers, who must not change it. */
export function resolveFile(path: string, text: string): ContractFile {
  const key = `${path}\0${text}`;
  const file = cache.get(key) ?? parse(path, text);
  cache.set(key, file);
  return file;
}

export function tooMuch(at: Span): Diagnostic {
  const message = `A project may have at most ${LIMITS.expanded} cases and records. Nothing is read from here on.`;
  return error('LimitExceeded', message, at);
}

function parse(path: string, text: string): ContractFile {
  const unread = (code: Code, message: string): ContractFile => {
    return { sections: [], diagnostics: [error(code, message, startOf(path))], expanded: 0 };
  };
  if (text.length > LIMITS.fileLength)
    return unread('LimitExceeded', `A contract may have at most ${LIMITS.fileLength} characters.`);
  const { frontMatter, headings, blocks, diagnostics } = outlineMarkdown(path, text);
  if (blocks.length > LIMITS.sections)
    return unread('LimitExceeded', `A contract may have at most ${LIMITS.sections} sections.`);

  const front = readFrontMatter(frontMatter, diagnostics);
  const sections: Resolved[] = [];
  let expanded = 0;
  for (const block of blocks) {
    if (expanded > LIMITS.expanded) {
      diagnostics.push(tooMuch(block.opening));
      break;
    }
    const resolved = resolveSection(block, front);
    expanded += resolved.section.records.length + (resolved.runnable?.kernel.cases.length ?? 0);
    sections.push(resolved);
  }

  const backends = blocks.length
    ? sections.map(({ section }) => section.backend)
    : [backendNamed(front.provider.backend)];
  if (!backends.includes(WEBGPU)) {
    const used = new Set(blocks.map((block) => block.heading));
    for (const heading of headings.filter((heading) => !used.has(heading)))
      diagnostics.push(error('MissingFkcBlock', 'This section has no ```fkc block.', heading));
  }
  if (blocks.length === 0 && !diagnostics.some(isError))
    diagnostics.push(error('MissingFkcBlock', NO_BLOCK, startOf(path)));
  return { sections: checkHeadings(sections, blocks), diagnostics: firstFew(diagnostics), expanded };
}

/** Every block but a WebGpu one needs a `## ` heading to itself. */
function checkHeadings(sections: Resolved[], blocks: FkcBlock[]): Resolved[] {
  const counts = new Map<Span | null, number>();
  sections.forEach(({ section }, i) => {
    if (section.backend !== WEBGPU) counts.set(blocks[i]!.heading, (counts.get(blocks[i]!.heading) ?? 0) + 1);
  });
  return sections.map((resolved, i) => {
    const { heading, opening } = blocks[i]!;
    if (resolved.section.backend === WEBGPU) return resolved;
    if (!heading)
      return reject(resolved, error('OrphanFkcBlock', 'This block needs a `## ` heading above it.', opening));
    if (counts.get(heading) === 1) return resolved;
    const message = `The heading on line ${heading.line} has several blocks. Give each its own \`## \` heading.`;
    return reject(resolved, error('MultipleFkcBlocks', message, opening));
  });
}
