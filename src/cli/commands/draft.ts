import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { error, startOf } from '../../base/diagnostic.ts';
import { contentOf, normalPath } from '../../base/project.ts';
import { AssayError, queries } from '../../index.ts';
import { ListedFolder, placeAt } from '../../node/folder.ts';
import { writeFiles } from '../../node/write.ts';
import type { CommandOutput } from '../output.ts';
import { ownCommand } from '../paths.ts';
import { printable } from '../terminal.ts';
import { asArgument } from './init.ts';

export interface DraftOptions {
  out: string;
  define?: Record<string, string>;
}

export async function draft(file: string, { out, define }: DraftOptions): Promise<CommandOutput> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new AssayError('not-found', `There is no file \`${file}\`.`, file);
  if (!stats.isFile()) throw new AssayError('usage', `\`${file}\` is not a file. Name a shader.`, file);
  const root = resolve(out);
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new AssayError('usage', `\`${out}\` is a file. Name a folder.`, out);

  const given = new ListedFolder(dirname(file));
  // The user has named it, so it is read even if it is hidden or a link.
  const name = normalPath(basename(file));
  given.set(name, contentOf(name, new Uint8Array(readFileSync(file))));
  const { project, diagnostics } = await queries.draft(new Map(), given, { file: name, defines: define });
  if (!project) return { document: { files: [] }, diagnostics, folder: dirname(file) };

  const files = [...project].map(([path, content]) => ({ path, content, place: placeAt(root, path) }));
  const clashes = files.flatMap(({ path, content, place }) => {
    const differs = place.is === 'file' && readFileSync(join(root, place.path), 'utf8') !== content;
    const why = place.is === 'barred' ? place.why : differs && `\`${path}\` exists`;
    return why ? error('exists', `Nothing was written: ${why}. Name another folder.`, startOf(path)) : [];
  });
  if (clashes.length > 0) return { document: { files: [] }, diagnostics: clashes, folder: out };

  writeFiles(files.flatMap(({ content, place }) => (place.is === 'free' ? [[join(root, place.path), content]] : [])));
  const paths = [...project.keys()];
  const lines = (): string[] =>
    [
      `Drafted a project in ${root}`,
      ...paths.map((path) => `  ${path}`),
      '',
      `Its contract says what was guessed. Next: ${ownCommand()} run ${asArgument(out)}`,
    ].map(printable);
  return { document: { files: paths }, lines, diagnostics, folder: out };
}
