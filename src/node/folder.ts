// Reads a project from disk. The folder may be untrusted, and what is read may end up in a link.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { error, startOf, warning, type Diagnostic } from '../base/diagnostic.ts';
import { AssayError } from '../base/outcome.ts';
import {
  contentOf,
  isPassedOver,
  kindOf,
  normalPath,
  pathMistake,
  type FileContent,
  type Project,
} from '../base/project.ts';
import { folderProject, isAlmostContract } from '../contract/folder.ts';
import { limitMistake, spelledTwice, type ListedFile } from '../share/listing.ts';

export interface Folder {
  project: Project;
  /** About files that were left out. */
  diagnostics: Diagnostic[];
}

/** The paths of the files in a folder, in order of name. A link to a folder is not entered. */
function walk(root: string, diagnostics: Diagnostic[], prefix = '', paths: string[] = []): string[] {
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(join(root, prefix), { withFileTypes: true });
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    if (prefix === '') throw thrown;
    // One that has just gone, or lies deeper than any path of a project, is no loss.
    if (code !== 'ENOENT' && code !== 'ENAMETOOLONG') {
      diagnostics.push(
        warning('file-skipped', `This folder is left out: it cannot be read (${code}).`, startOf(prefix)),
      );
    }
  }
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (isPassedOver(entry.name)) continue;
    if (entry.isDirectory()) walk(root, diagnostics, `${prefix}${entry.name}/`, paths);
    else paths.push(prefix + entry.name);
  }
  return paths;
}

/** How the disk spells `path`: once, unless several files have that name. What does not exist yet is spelled as given. */
export function spellingsOf(root: string, path: string): string[] {
  if (/^\p{ASCII}*$/u.test(path) || pathMistake(path)) return [path];
  const parts = path.split('/');
  let found = [''];
  for (const [depth, part] of parts.entries()) {
    const deeper = found.flatMap((folder) => {
      const isFolder = statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory();
      const names = isFolder ? readdirSync(join(root, folder)) : [];
      return names.filter((name) => normalPath(name) === normalPath(part)).map((name) => posix.join(folder, name));
    });
    if (deeper.length === 0) return [posix.join(found[0]!, ...parts.slice(depth))];
    found = deeper;
  }
  return found;
}

/** Why the file at `path` must not be read, if it must not. `root` has no links in it. */
export function obstacle(root: string, path: string): string | undefined {
  const mistake = pathMistake(path);
  if (mistake !== undefined) return `its name ${mistake}`;
  if (!existsSync(join(root, path))) return 'it is a link to nothing';
  const target = realpathSync(join(root, path));
  if (pathMistake(relative(root, target).replaceAll(sep, '/'))) return 'it is a link to something outside the project';
  return statSync(target).isFile() ? undefined : 'it is not a plain file';
}

/** `path` is as the disk spells it. */
type Place = { is: 'free' | 'file'; path: string } | { is: 'barred'; why: string };

/** What is at `path`, for one who would write there. A symbolic link is never followed, since it could lead out of `root`. */
export function placeAt(root: string, name: string): Place {
  const barred = (why: string): Place => ({ is: 'barred', why });
  const mistake = pathMistake(name);
  if (mistake !== undefined) return barred(`its name ${mistake}`);
  const [path = name, twin] = spellingsOf(root, name);
  if (twin !== undefined) return barred(spelledTwice(name));
  const parts = path.split('/');
  if (parts.some((part) => /^node_modules$/i.test(part))) return barred('it is in node_modules');
  for (let depth = 1; depth <= parts.length; depth++) {
    const part = parts.slice(0, depth).join('/');
    const stats = lstatSync(join(root, part), { throwIfNoEntry: false });
    if (!stats) return { is: 'free', path };
    if (stats.isSymbolicLink()) return barred(`\`${part}\` is a symbolic link`);
    if (depth < parts.length && !stats.isDirectory()) return barred(`\`${part}\` is not a folder`);
    if (depth === parts.length && !stats.isFile()) return barred(`\`${part}\` is not a plain file`);
  }
  return { is: 'file', path };
}

function read(root: string, path: string): FileContent {
  const bytes = readFileSync(join(root, path));
  // A small Buffer is a view into a pool that others share, so that is copied.
  return contentOf(
    path,
    bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes),
  );
}

/** The files with their sizes, unless they are too much for a project that has `others` too. */
function sized(root: string, folder: string, paths: string[], others: ListedFile[] = []): ListedFile[] {
  const entries = paths.map((path) => ({ path, size: statSync(join(root, path)).size }));
  const mistake = limitMistake([...others, ...entries]);
  if (mistake) throw new AssayError('project-limit', `\`${folder}\` is too large: ${mistake}.`, folder);
  return entries;
}

/**
 * The files of the project in `root`, which has no links in it, as the disk spells them. `folder` is what to call it.
 * Those of `also` that exist are among them, though no contract names them.
 */
export function listFolder(
  root: string,
  folder: string,
  also: ReadonlySet<string> = new Set(),
): { entries: ListedFile[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const listing = walk(root, diagnostics);
  const seen: ListedFile[] = [];
  const project = folderProject(listing, (paths) => {
    const readable = paths.filter((path) => obstacle(root, path) === undefined);
    seen.push(...sized(root, folder, readable, seen));
    return new Map(readable.map((path) => [path, read(root, path)]));
  });

  const kept: string[] = [];
  // From the listing, since a disk that ignores letter case would find one file under two names.
  const extra = listing.filter((path) => also.has(normalPath(path)));
  for (const path of new Set([...project.paths, ...extra])) {
    const why = obstacle(root, path);
    // Without one of its contracts, a run would pass for having checked less.
    const report = isContract(path) ? error : warning;
    if (why !== undefined) diagnostics.push(report('file-skipped', `This file is left out: ${why}.`, startOf(path)));
    else kept.push(path);
  }
  return { entries: sized(root, folder, kept), diagnostics: [...diagnostics, ...project.diagnostics] };
}

/** `folder` is as the user wrote it. */
export function loadFolder(folder: string): Folder {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats) throw new AssayError('not-found', `There is no folder \`${folder}\`.`, folder);
  if (!stats.isDirectory()) throw new AssayError('usage', `\`${folder}\` is a file. Name its folder.`, folder);

  const root = realpathSync(folder);
  const { entries, diagnostics } = listFolder(root, folder);
  if (![...entries.map(({ path }) => path), ...diagnostics.map(({ file }) => file)].some(isContract)) {
    const almost = diagnostics.find(({ file }) => isAlmostContract(file));
    const message = `\`${folder}\` holds no contract (a file ending in .fkc.md). ${almost?.message ?? ''}`;
    throw new AssayError('no-contract', message.trim(), folder);
  }
  return { project: new Map(entries.map(({ path }) => [normalPath(path), read(root, path)])), diagnostics };
}

export function isContract(path: string): boolean {
  return kindOf(path) === 'contract';
}

/** A folder whose files are read as they are asked for: a lone contract may lie in a home folder, or in /tmp. */
export class LazyFolder extends Map<string, FileContent> {
  protected readonly root: string;

  constructor(private readonly folder: string) {
    super();
    this.root = realpathSync(folder);
  }

  override get(path: string): FileContent | undefined {
    if (super.has(path)) return super.get(path);
    const [spelling = path, twin] = spellingsOf(this.root, path);
    if (twin !== undefined) throw new AssayError('file-skipped', `In \`${this.folder}\`, ${spelledTwice(path)}.`, path);
    if (obstacle(this.root, spelling) === undefined) {
      sized(this.root, this.folder, [spelling]);
      this.set(path, read(this.root, spelling));
    }
    return super.get(path);
  }

  override has(path: string): boolean {
    return this.get(path) !== undefined;
  }
}

/** One that also lists its files, once something has to be found by its name alone. Projects beneath it are left out. */
export class ListedFolder extends LazyFolder {
  private listing?: string[];

  override keys(): MapIterator<string> {
    if (!this.listing) {
      const paths = walk(this.root, []).map(normalPath);
      const projects = paths.filter((path) => isContract(path) && path.includes('/')).map(posix.dirname);
      this.listing = paths.filter((path) => !projects.some((folder) => path.startsWith(`${folder}/`)));
    }
    return this.listing.values();
  }
}
