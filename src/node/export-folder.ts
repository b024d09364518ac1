// Writes an export's files to a folder, in place of an earlier export's and of nothing else.
import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { error, startOf } from '../base/diagnostic.ts';
import { AssayError, type Outcome } from '../base/outcome.ts';
import type { ExportSaver } from '../engine/library.ts';
import type { Export } from '../export/export.ts';
import { isSealed } from '../export/seal.ts';
import { MAX_PAGE_BYTES } from '../export/types.ts';
import { writeFiles } from './write.ts';

/** Whether an export wrote the file at `path`, and it is as it was left. A link is never followed. */
function isOurs(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isFile() && stats.size < 2 * MAX_PAGE_BYTES && isSealed(path, readFileSync(path, 'utf8'));
}

/** All or nothing. What an earlier export of this kernel and case left goes, since it may have had more shaders. */
function write({ stem, files }: Export, root: string, out: string): Outcome<string[]> {
  const diagnostics = files.flatMap(({ name }) => {
    if (!lstatSync(join(root, name), { throwIfNoEntry: false }) || isOurs(join(root, name))) return [];
    const message = `Nothing was written: \`${join(out, name)}\` exists, and is not as an export left it. Move it, or name another folder with --out.`;
    return error('exists', message, startOf(''));
  });
  if (diagnostics.length > 0) return { ok: false, diagnostics };
  writeFiles(files.map(({ name, text }) => [join(root, name), text]));
  for (const name of readdirSync(root)) {
    const isNew = files.some((file) => file.name === name);
    const isOfStem = name.replace(/\.((alt\d+\.)?(\d+\.)?wgsl|html)$/, '') === stem;
    if (isOfStem && !isNew && isOurs(join(root, name))) rmSync(join(root, name));
  }
  return { ok: true, value: files.map(({ name }) => join(out, name)) };
}

/** `out` is as the user wrote it, from `cwd`. A project may be untrusted, so no link may lead out of a folder in one. */
export function saverTo(cwd: string, out: string, inProject: boolean): ExportSaver {
  for (const part of inProject ? [dirname(out), out] : [out]) {
    const stats = lstatSync(resolve(cwd, part), { throwIfNoEntry: false });
    if (!stats || stats.isDirectory() || (stats.isSymbolicLink() && !inProject)) continue;
    const what = stats.isSymbolicLink() ? 'is a link' : 'is not a folder';
    throw new AssayError('usage', `\`${part}\` ${what}. Name a folder with --out.`);
  }
  return (made) => write(made, resolve(cwd, out), out);
}
