// Reads `a::{b, c::d as e}`, which WESL's `import` and the `#import` of Bevy's naga_oil both write.
import type { Span } from '../../base/diagnostic.ts';
import { LIMITS } from './limits.ts';
import type { PpToken } from './scanner.ts';

export interface ImportPath {
  /** A quoted path is one segment, without its quotes. */
  segments: string[];
  /** What the importing file calls it. */
  as: string;
  /** It is one of a list in braces. */
  braced?: boolean;
  /** Of its last segment. */
  span: Span;
}

/** The paths that start at `tokens[start]`, and where they end. It stops at the first token that does not fit. */
export function readImportPaths(tokens: PpToken[], start = 0): { paths: ImportPath[]; end: number } {
  const paths: ImportPath[] = [];
  let at = start;
  const take = (text: string): boolean => tokens[at]?.text === text && ++at > 0;

  function readList(prefix: string[], depth: number): void {
    do readPath([...prefix], depth);
    while (take(','));
  }

  function readPath(segments: string[], depth: number): void {
    while (segments.length + depth < LIMITS.nesting) {
      if (take('{')) {
        readList(segments, depth + 1);
        return void take('}');
      }
      const token = tokens[at];
      if (token?.kind !== 'name' && token?.kind !== 'string') return;
      at++;
      segments.push(token.text.replaceAll('"', ''));
      if (take('::')) continue;
      const alias = tokens[at + 1]?.kind === 'name' && take('as') ? tokens[at++]!.text : undefined;
      return void paths.push({ segments, as: alias ?? segments.at(-1)!, braced: depth > 0, span: token.span });
    }
  }

  readList([], 0);
  return { paths, end: at };
}
