// Where the server may write, and how.
import { randomUUID } from 'node:crypto';
import { accessSync, chmodSync, constants, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathProblem, type FileContent } from '../../base/project.ts';
import { STATUS } from '../../share/disk.ts';

/** A request that is turned down. Its message is a clause. */
export class Refusal extends Error {
  constructor(
    why: string,
    readonly status = STATUS.refused,
  ) {
    super(why);
  }
}

/** Whether there is a file at `path`. Refuses a place that is not the project's, and any way through a symbolic link. */
export function writable(root: string, path: string): boolean {
  const problem = pathProblem(path);
  if (problem !== undefined) throw new Refusal(`its name ${problem}`);
  const parts = path.split('/');
  if (parts.some((part) => /^node_modules$/i.test(part))) throw new Refusal('it is in node_modules');
  for (let depth = 1; depth <= parts.length; depth++) {
    const part = parts.slice(0, depth).join('/');
    const stats = lstatSync(join(root, part), { throwIfNoEntry: false });
    if (!stats) return false;
    if (stats.isSymbolicLink()) throw new Refusal(`\`${part}\` is a symbolic link`);
    if (depth < parts.length && !stats.isDirectory()) throw new Refusal(`\`${part}\` is not a folder`);
    if (depth === parts.length && !stats.isFile()) throw new Refusal(`\`${part}\` is not a plain file`);
  }
  // A rename would replace a read-only file without asking.
  accessSync(join(root, path), constants.W_OK);
  return true;
}

/** A reader sees the old file or the new, never a part. `recheck` may throw to call it off at the last moment. */
export function replaceFile(file: string, content: FileContent, recheck: () => void): void {
  mkdirSync(dirname(file), { recursive: true });
  const mode = lstatSync(file, { throwIfNoEntry: false })?.mode;
  const draft = join(dirname(file), `.assay-${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, content, { flag: 'wx', mode, flush: true });
    if (mode !== undefined) chmodSync(draft, mode);
    recheck();
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
