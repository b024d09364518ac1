// A variant's revision follows every character of its files. A tuning decision should outlive an edit to a comment.
import { parse } from 'acorn';
import { LRUCache } from 'lru-cache';
import { digest } from '../base/digest.ts';
import { kindOf, type Project } from '../base/project.ts';
import { resolveProject } from '../contract/resolve.ts';
import { tokenize } from '../wgsl/syntax/lexer.ts';

const digests = new LRUCache<string, string>({ max: 512 });

function wgslCode(source: string): string {
  return tokenize(source, '')
    .map(({ text }) => text)
    .join(' ');
}

/** The tree, and not the tokens, since a line break can end a statement. */
function scriptCode(source: string): string {
  try {
    return JSON.stringify(parse(source, { ecmaVersion: 'latest', sourceType: 'module' }), (key, value: unknown) =>
      key === 'start' || key === 'end' ? undefined : typeof value === 'bigint' ? String(value) : value,
    );
  } catch {
    // Running it reports the mistake.
    return source;
  }
}

/** By name, the revisions that a kernel's variants have once comments and spacing are left out. */
export function codeRevisions(project: Project, kernel: string): Map<string, string> {
  const bare = new Map(project);
  for (const [path, content] of project) {
    const kind = kindOf(path);
    if (typeof content !== 'string' || (kind !== 'wgsl' && kind !== 'reference')) continue;
    const key = kind + digest(content);
    if (!digests.has(key)) digests.set(key, digest(kind === 'wgsl' ? wgslCode(content) : scriptCode(content)));
    bare.set(path, digests.get(key)!);
  }
  const { variants } = resolveProject(bare).kernels.find(({ name }) => name === kernel)!;
  return new Map(variants.map(({ name, revision }) => [name, revision]));
}
