// Where the server may write, and how.
import { randomUUID } from 'node:crypto';
import { accessSync, chmodSync, constants, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileContent } from '../../base/project.ts';
import { STATUS } from '../../share/disk.ts';
import { placeAt } from '../folder.ts';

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
  const place = placeAt(root, path);
  if (place.is === 'barred') throw new Refusal(place.why);
  if (place.is === 'free') return false;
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
