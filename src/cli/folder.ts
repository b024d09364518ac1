// Reads a project from disk. The folder may be a stranger's, and what is read may end up in a link.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { error, startOf, warning, type Diagnostic } from '../base/diagnostic.ts';
import { contentOf, kindOf, pathProblem, PROJECT_LIMITS, type FileContent, type Project } from '../base/project.ts';
import { limitProblem, type Entry } from '../share/listing.ts';
import { CannotStart } from './output.ts';
import { userPath } from './paths.ts';

export interface Folder {
  project: Project;
  /** About files that were left out. */
  diagnostics: Diagnostic[];
}

/** The paths that look like project files, in order of name. A link to a folder is not entered. */
function* candidates(root: string, prefix = ''): Generator<string> {
  const entries = readdirSync(join(root, prefix), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) yield* candidates(root, `${prefix}${entry.name}/`);
    else if (kindOf(entry.name)) yield prefix + entry.name;
  }
}

/** Why the file at `path` must not be read, if it must not. `root` has no links in it. */
export function obstacle(root: string, path: string): string | undefined {
  const problem = pathProblem(path);
  if (problem !== undefined) return `its name ${problem}`;
  if (!existsSync(join(root, path))) return 'it is a link to nothing';
  const target = realpathSync(join(root, path));
  if (pathProblem(relative(root, target).replaceAll(sep, '/'))) return 'it is a link to something outside the project';
  return statSync(target).isFile() ? undefined : 'it is not a plain file';
}

type Place = { is: 'free' | 'file' } | { is: 'barred'; why: string };

/** What is at `path`, for one who would write there. A symbolic link is never followed, since it could lead out of `root`. */
export function placeAt(root: string, path: string): Place {
  const barred = (why: string): Place => ({ is: 'barred', why });
  const problem = pathProblem(path);
  if (problem !== undefined) return barred(`its name ${problem}`);
  const parts = path.split('/');
  if (parts.some((part) => /^node_modules$/i.test(part))) return barred('it is in node_modules');
  for (let depth = 1; depth <= parts.length; depth++) {
    const part = parts.slice(0, depth).join('/');
    const stats = lstatSync(join(root, part), { throwIfNoEntry: false });
    if (!stats) return { is: 'free' };
    if (stats.isSymbolicLink()) return barred(`\`${part}\` is a symbolic link`);
    if (depth < parts.length && !stats.isDirectory()) return barred(`\`${part}\` is not a folder`);
    if (depth === parts.length && !stats.isFile()) return barred(`\`${part}\` is not a plain file`);
  }
  return { is: 'file' };
}

function sized(root: string, path: string): Entry {
  return { path, size: statSync(join(root, path)).size };
}

function read(root: string, path: string): FileContent {
  // A copy, because a small Buffer is a view into a pool that others share.
  return contentOf(path, new Uint8Array(readFileSync(join(root, path))));
}

function keepLimits(folder: string, entries: Entry[]): void {
  const problem = limitProblem(entries);
  if (problem) throw new CannotStart('project-limit', `\`${folder}\` is too large: ${problem}.`, folder);
}

/** The files of the project in `root`, which has no links in it. `folder` is what to call it. */
export function listFolder(root: string, folder: string): { entries: Entry[]; diagnostics: Diagnostic[] } {
  const entries: Entry[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const path of candidates(root)) {
    const why = obstacle(root, path);
    // Without one of its contracts, a run would pass for having checked less.
    const report = kindOf(path) === 'contract' ? error : warning;
    if (why !== undefined) diagnostics.push(report('file-skipped', `This file is left out: ${why}.`, startOf(path)));
    else if (entries.push(sized(root, path)) > PROJECT_LIMITS.files) break;
  }
  keepLimits(folder, entries);
  return { entries, diagnostics };
}

/** `folder` is as the user wrote it. */
export function loadFolder(folder: string): Folder {
  const stats = statSync(userPath(folder), { throwIfNoEntry: false });
  if (!stats) throw new CannotStart('not-found', `There is no folder \`${folder}\`.`, folder);
  if (!stats.isDirectory()) throw new CannotStart('usage', `\`${folder}\` is a file. Name its folder.`, folder);

  const root = realpathSync(userPath(folder));
  const { entries, diagnostics } = listFolder(root, folder);
  if (![...entries.map(({ path }) => path), ...diagnostics.map(({ file }) => file)].some(isContract)) {
    throw new CannotStart('no-contract', `\`${folder}\` holds no contract (a file ending in .fkc.md).`, folder);
  }
  return { project: new Map(entries.map(({ path }) => [path, read(root, path)])), diagnostics };
}

export function isContract(path: string): boolean {
  return kindOf(path) === 'contract';
}

/** A folder whose files are read as they are asked for: a lone contract may lie in a home folder, or in /tmp. */
export class LazyFolder extends Map<string, FileContent> {
  private readonly root: string;

  constructor(private readonly folder: string) {
    super();
    this.root = realpathSync(userPath(folder));
  }

  override get(path: string): FileContent | undefined {
    if (!super.has(path) && obstacle(this.root, path) === undefined) {
      keepLimits(this.folder, [sized(this.root, path)]);
      this.set(path, read(this.root, path));
    }
    return super.get(path);
  }

  override has(path: string): boolean {
    return this.get(path) !== undefined;
  }
}
