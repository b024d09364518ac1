// A variant's revision follows every character of its files. A tuning decision should outlive an edit to a comment.
import { parse } from 'acorn';
import { LRUCache } from 'lru-cache';
import { digest } from '../base/digest.ts';
import { kindOf, type Project } from '../base/project.ts';
import { resolveProject } from '../contract/resolve.ts';
import { scan, spell } from '../wgsl/preprocess/scanner.ts';
import { tokenize } from '../wgsl/syntax/lexer.ts';

const codes = new LRUCache<string, string>({ max: 512, maxSize: 2 ** 24, sizeCalculation: (code) => code.length + 1 });

/** A file that may ask for others stays text, so that they are found. */
function wgslCode(source: string): string {
  const { items } = scan(source, '');
  if (!items.some((item) => item.kind === 'directive' || item.text === '::')) {
    const tokens = tokenize(source, '');
    return digest(tokens.map(({ text }) => text).join(' '));
  }
  return items
    .map((item) => (item.kind === 'directive' ? `\n#${item.name} ${spell(item.args)}\n` : item.text))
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
    if (typeof content !== 'string' || kind === 'contract') continue;
    const key = `${kind}` + digest(content);
    const code = codes.get(key) ?? (kind === 'reference' ? digest(scriptCode(content)) : wgslCode(content));
    codes.set(key, code);
    bare.set(path, code);
  }
  const { variants } = resolveProject(bare).kernels.find(({ name }) => name === kernel)!;
  return new Map(variants.map(({ name, revision }) => [name, revision]));
}
