// The database of the visitor's work. A blob lasts as long as a file or a snapshot names it.
import type { DBSchema, IDBPTransaction } from 'idb';
import type { FileContent } from '../../base/project.ts';
import { dismiss, notify } from '../session/page.ts';
import { connector } from './connection.ts';
import { knownAs } from './keys.ts';
import { CONTENT } from './schema.ts';

interface Stores extends DBSchema {
  heads: { key: string; value: unknown };
  files: { key: [id: string, path: string]; value: unknown; indexes: { blob: string } };
  snapshots: { key: [id: string, at: number]; value: unknown; indexes: { blobs: string } };
  blobs: { key: string; value: unknown };
}

const ALL = ['heads', 'files', 'snapshots', 'blobs'] as const;

type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Stores, typeof ALL, Mode>;
export type Reading = Transaction<'readonly'>;
export type Writing = Transaction<'readwrite'>;

const connect = connector<Stores>('assay', 2, {
  // No record is rewritten here, where a full store would lock the visitor out. Each is, when it is next saved.
  upgrade(database, from, _to, transaction) {
    dismiss('older tab');
    if (from < 1) {
      database.createObjectStore('heads', { keyPath: 'id' });
      database.createObjectStore('files', { keyPath: ['id', 'path'] });
    }
    transaction.objectStore('files').createIndex('blob', 'blob');
    database
      .createObjectStore('snapshots', { keyPath: ['id', 'at'] })
      .createIndex('blobs', 'blobs', { multiEntry: true });
    database.createObjectStore('blobs');
  },
  blocked() {
    const text = 'An older Assay in another tab holds your saved work. Close that tab to go on.';
    notify({ key: 'older tab', tone: 'error', text, lasts: 'page' });
  },
});

export async function reading<T>(read: (transaction: Reading) => Promise<T>): Promise<T> {
  return read((await connect()).transaction(ALL));
}

/** Writes all or nothing. */
export async function writing<T>(write: (transaction: Writing) => Promise<T>): Promise<T> {
  const transaction = (await connect()).transaction(ALL, 'readwrite');
  try {
    return (await Promise.all([write(transaction), transaction.done]))[0];
  } catch (thrown) {
    // A request that fails only because its transaction did says less than the transaction.
    if (transaction.error) throw transaction.error;
    try {
      transaction.abort();
    } catch {
      // It has ended already.
    }
    throw thrown;
  }
}

/** All the files or snapshots of one piece of work: arrays sort after numbers and strings. */
export function allOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

export async function getBlob(transaction: Reading, key: string): Promise<FileContent | undefined> {
  const content = CONTENT.safeParse(await transaction.objectStore('blobs').get(key)).data;
  return content && knownAs(key, content);
}

export async function putBlob(transaction: Writing, key: string, content: FileContent): Promise<void> {
  const blobs = transaction.objectStore('blobs');
  if ((await blobs.getKey(key)) === undefined) await blobs.put(content, key);
}

/** Deletes those of these blobs that nothing names any more. */
export async function release(transaction: Writing, keys: Iterable<string>): Promise<void> {
  const indexes = [transaction.objectStore('files').index('blob'), transaction.objectStore('snapshots').index('blobs')];
  const releases = [...new Set(keys)].map(async (key) => {
    const users = await Promise.all(indexes.map((index) => index.getKey(key)));
    if (!users.some(Boolean)) await transaction.objectStore('blobs').delete(key);
  });
  await Promise.all(releases);
}
