// Where the server may write.
import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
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
