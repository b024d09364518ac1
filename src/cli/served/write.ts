// Where the server may write.
import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { isPassedOver } from '../../base/project.ts';
import { placeAt } from '../../node/folder.ts';
import { STATUS } from '../../share/disk.ts';

/** A request that is turned down. Its message is a clause. */
export class HttpError extends Error {
  constructor(
    why: string,
    readonly status = STATUS.refused,
  ) {
    super(why);
  }
}

/**
 * How the disk spells `name`, and whether there is such a file. Fails on a place that is not the project's, and any way
 * through a symbolic link.
 */
export function writable(root: string, name: string): { path: string; exists: boolean } {
  const place = placeAt(root, name);
  if (place.is === 'barred') throw new HttpError(place.why);
  if (name.split('/').some(isPassedOver)) throw new HttpError('it is among installed packages');
  // A rename would replace a read-only file without asking.
  if (place.is === 'file') accessSync(join(root, place.path), constants.W_OK);
  return { path: place.path, exists: place.is === 'file' };
}
