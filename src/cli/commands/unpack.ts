import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { counted } from '../../base/count.ts';
import { error, startOf } from '../../base/diagnostic.ts';
import { digest } from '../../base/digest.ts';
import { contentOf, type FileContent } from '../../base/project.ts';
import { decodeLink } from '../../share/link.ts';
import { CannotStart, type Output } from '../output.ts';
import { userPath } from '../paths.ts';
import { printable } from '../terminal.ts';

type Place = { is: 'free' | 'same' } | { is: 'taken'; by: string };

/** What is at `path` now. A symbolic link anywhere along it is never followed, since it could lead out of `root`. */
function inspect(root: string, path: string, content: FileContent): Place {
  const parts = path.split('/');
  for (let depth = 1; depth <= parts.length; depth++) {
    const part = parts.slice(0, depth).join('/');
    const stats = lstatSync(join(root, part), { throwIfNoEntry: false });
    if (!stats) return { is: 'free' };
    if (stats.isSymbolicLink()) return { is: 'taken', by: `\`${part}\` is a symbolic link` };
    if (depth < parts.length && !stats.isDirectory()) return { is: 'taken', by: `\`${part}\` is not a folder` };
    if (depth === parts.length && !stats.isFile()) return { is: 'taken', by: `\`${part}\` is not a file` };
  }
  const isSame = digest(contentOf(path, readFileSync(join(root, path)))) === digest(content);
  return isSame ? { is: 'same' } : { is: 'taken', by: `\`${path}\` exists, and differs from the link's` };
}

export async function unpack(url: string, folder: string): Promise<Output> {
  const opened = decodeLink(url === '-' ? await text(process.stdin) : url);
  if (!opened.ok) throw new CannotStart('link', opened.message);

  const root = userPath(folder);
  const files = [...opened.project].map(([path, content]) => ({ path, content, place: inspect(root, path, content) }));
  const diagnostics = files.flatMap(({ path, place }) =>
    place.is === 'taken' ? error('exists', `Nothing was written: ${place.by}.`, startOf(path)) : [],
  );
  if (diagnostics.length > 0) return { document: { files: [] }, diagnostics, folder };

  for (const { path, content } of files.filter(({ place }) => place.is === 'free')) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { flag: 'wx' });
  }
  const paths = [...opened.project.keys()];
  const lines = (): string[] =>
    [`${counted(paths.length, 'file')} in ${folder}`, ...paths.map((path) => `  ${path}`)].map(printable);
  return { document: { files: paths }, lines, diagnostics };
}
