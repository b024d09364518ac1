// Finds the YAML in a contract file. FKC defines this by lines, not by Markdown's grammar, so no Markdown parser is used.
import { error, replacement, warning, type Diagnostic, type Fix, type Span } from '../base/diagnostic.ts';
import { plainText } from '../base/text.ts';

/** YAML between two marker lines. */
export interface Fenced {
  /** The opening line. */
  opening: Span;
  endLine: number;
  /** With `\n` between lines. */
  text: string;
}

export interface FkcBlock extends Fenced {
  closed: boolean;
  /** The nearest `## ` line above. */
  heading: Span | null;
}

export interface MarkdownOutline {
  frontMatter: Fenced | 'absent' | 'malformed';
  headings: Span[];
  blocks: FkcBlock[];
  diagnostics: Diagnostic[];
}

const NEAR_FENCE = /^(`{3,}|~{3,})\s*fkc(\s[^`]*)?$/i;

/** Only a fence of three backticks can be corrected without touching the one that closes it. */
function fenceFix(line: string, span: Span): Fix | undefined {
  return /^```(?!`)/.test(line) ? replacement(span, '```fkc') : undefined;
}

export function toLines(text: string): string[] {
  return plainText(text).split('\n');
}

export function outlineMarkdown(file: string, text: string): MarkdownOutline {
  const lines = toLines(text);
  const found: MarkdownOutline = { frontMatter: 'absent', headings: [], blocks: [], diagnostics: [] };
  const spanOf = (index: number): Span => {
    return { file, line: index + 1, column: 1, endLine: index + 1, endColumn: lines[index]!.length + 1 };
  };
  const fenced = (from: number, to: number): Fenced => {
    return {
      opening: spanOf(from),
      endLine: Math.min(to + 1, lines.length),
      text: lines.slice(from + 1, to).join('\n'),
    };
  };
  const seek = (from: number, test: (trimmed: string) => boolean): number => {
    while (from < lines.length && !test(lines[from]!.trim())) from++;
    return from;
  };
  const malformed = (message: string, index: number): void => {
    found.frontMatter = 'malformed';
    found.diagnostics.push(error('MalformedFrontMatter', message, spanOf(index)));
  };

  let at = seek(0, (line) => line !== '');
  if (lines[at]?.trim() === '---') {
    const end = seek(at + 1, (line) => line === '---' || line === '```fkc');
    if (lines[end]?.trim() === '---') {
      found.frontMatter = fenced(at, end);
      if (at > 0)
        found.diagnostics.push(warning('FrontMatterNotFirst', 'Fuel reads front matter only from line 1.', spanOf(at)));
      at = end + 1;
    } else malformed('The front matter is never closed: end it with a line of `---`.', at);
  }

  // The other fence that is open, and since the last fence or heading, where `kernel:` and `accept:` were seen.
  let fence: number | undefined;
  const keys = new Map<string, number>();
  const noteLostSection = (index: number): void => {
    const trimmed = lines[index]!.trim();
    const isFence = /^(`{3,}|~~~)[^`]*$/.test(trimmed);
    if (isFence) fence = trimmed === '```fkc' || (fence !== undefined && !/\w/.test(trimmed)) ? undefined : index;
    if (isFence || (fence === undefined && trimmed.startsWith('## '))) keys.clear();
    const key = /^[\s>]*["']?(kernel|accept)["']?:/.exec(lines[index]!)?.[1];
    if (!key || keys.set(key, index).size < 2) return;
    const opening = fence === undefined ? '' : lines[fence]!.trim();
    const span = spanOf(fence ?? keys.get('kernel')!);
    const message = 'This looks like a section, but it is not read. Put it between a line of ```fkc and a line of ```.';
    if (!NEAR_FENCE.test(opening))
      found.diagnostics.push(warning('MissingFkcBlock', message, span, fenceFix(opening, span)));
    keys.clear();
  };

  for (; at < lines.length; at++) {
    const line = lines[at]!;
    const trimmed = line.trim();
    noteLostSection(at);
    if (line.startsWith('## ')) found.headings.push(spanOf(at));
    else if (trimmed === '```fkc') {
      // Stopping at any fence keeps an unclosed block from swallowing the next one.
      const end = seek(at + 1, (line) => line.startsWith('```'));
      const closed = lines[end]?.trim() === '```';
      found.blocks.push({ ...fenced(at, end), closed, heading: found.headings.at(-1) ?? null });
      at = closed ? end : end - 1;
    } else if (NEAR_FENCE.test(trimmed)) {
      const message = 'This block is not read: its opening line must be exactly ```fkc.';
      found.diagnostics.push(error('MissingFkcBlock', message, spanOf(at), fenceFix(trimmed, spanOf(at))));
    } else if (
      found.frontMatter === 'absent' &&
      found.blocks.length === 0 &&
      /^(fkc_version:|provider:\s*($|[{#]))/.test(line)
    ) {
      // Read as prose, it would leave the sections on another backend than their author named.
      malformed('Front matter must open the file, between two lines of `---`, with no title or text above it.', at);
    }
  }
  return found;
}
