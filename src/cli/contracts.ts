// Resolves the contracts at a path from the command line.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { normalPath } from '../base/project.ts';
import { resolveContract, resolveProject, type Resolution } from '../contract/resolve.ts';
import { calledBy } from '../contract/webgpu/calls.ts';
import { AssayError } from '../index.ts';
import { isContract, LazyFolder, loadFolder } from '../node/folder.ts';

type Resolved = Pick<Resolution, 'sections' | 'diagnostics'>;

function within(folder: string, { sections, diagnostics }: Resolved): Resolved {
  const placed = <Item extends { file: string }>(item: Item): Item => ({ ...item, file: join(folder, item.file) });
  return { sections: sections.map(placed), diagnostics: diagnostics.map(placed) };
}

function resolveFolder(folder: string): Resolved {
  const { project, diagnostics: skipped } = loadFolder(folder);
  const { sections, diagnostics } = resolveProject(project);
  return within(folder, { sections, diagnostics: [...skipped, ...diagnostics] });
}

function callsElsewhere({ kernels }: Resolution): boolean {
  const own = new Set(kernels.map(({ name }) => name));
  return kernels.flatMap(calledBy).some((name) => !own.has(name));
}

/** The file's own folder is taken for its project, and is searched only for a kernel that the file calls and lacks. */
function resolveFile(path: string): Resolved {
  const [folder, name] = [dirname(path), normalPath(basename(path))];
  const project = new LazyFolder(folder);
  if (!isContract(name) || !project.has(name)) {
    const message = `\`${path}\` is not a contract: a plain file, not hidden, with a name that ends in .fkc.md.`;
    throw new AssayError('usage', message, path);
  }
  const alone = resolveContract(name, project);
  return within(folder, callsElsewhere(alone) ? resolveContract(name, loadFolder(folder).project) : alone);
}

export function resolveOne(path: string): Resolved {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new AssayError('not-found', `There is no file or folder \`${path}\`.`, path);
  return stats.isDirectory() ? resolveFolder(path) : resolveFile(path);
}
