import { withoutFrontMatter } from '../workspace/title.ts';

const FKC_BLOCK = /^[ \t]*```fkc[ \t]*\r?$[^]*?(^[ \t]*```[ \t]*\r?$|$(?![^]))/gm;

/** The Markdown round a contract's blocks. It is apart from `Prose`, so that asking loads no Markdown parser. */
export function proseOf(contract: unknown): string {
  return typeof contract === 'string' ? withoutFrontMatter(contract).replace(FKC_BLOCK, '').trim() : '';
}
