// The visitor's work in IndexedDB. A save replaces only the state that it was made from. Where another tab has saved
// since, or the record cannot be read, the save goes beside it under another id, so no text is ever overwritten unseen.
import type { DBSchema } from 'idb';
import * as z from 'zod/mini';
import type { Project } from '../../base/project.ts';
import { deltaOf, NO_FILES } from '../workspace/delta.ts';
import { connector } from './connection.ts';
import { FILE, HEAD, newId, type Head, type Save, type Stamp } from './schema.ts';

interface Stores extends DBSchema {
  heads: { key: string; value: unknown };
  files: { key: [id: string, path: string]; value: unknown };
}

const connect = connector<Stores>('assay', 1, (database) => {
  database.createObjectStore('heads', { keyPath: 'id' });
  database.createObjectStore('files', { keyPath: ['id', 'path'] });
});

/** Arrays sort after strings, so this spans every path. */
function filesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id, ''], [id, []] as never);
}

function same(a: Stamp, b: Stamp | undefined): boolean {
  return a.writer === b?.writer && a.serial === b.serial;
}

export async function readHeads(): Promise<{ heads: Head[]; unreadable: number }> {
  const records = await (await connect()).getAll('heads');
  const heads = records.flatMap((record) => HEAD.safeParse(record).data ?? []);
  return { heads, unreadable: records.length - heads.length };
}

/** Null where nothing readable is stored under `id`. */
export async function readWork(id: string): Promise<{ head: Head; project: Project } | null> {
  const transaction = (await connect()).transaction(['heads', 'files']);
  const head = HEAD.safeParse(await transaction.objectStore('heads').get(id)).data;
  const files = z.array(FILE).safeParse(await transaction.objectStore('files').getAll(filesOf(id))).data;
  return head && files ? { head, project: new Map(files.map(({ path, content }) => [path, content])) } : null;
}

/** How a stored record stands to a save that would replace it. */
function standing(record: unknown, { head, parent }: Save): 'parent' | 'replaceable' | 'saved' | 'foreign' {
  if (record === undefined) return 'replaceable';
  const stamp = HEAD.safeParse(record).data?.stamp;
  if (stamp && same(stamp, parent?.stamp)) return 'parent';
  if (stamp?.writer !== head.stamp.writer) return 'foreign';
  return stamp.serial < head.stamp.serial ? 'replaceable' : 'saved';
}

/** Resolves to the id that the save went under. Making the same save twice does no harm. */
export async function writeWork(save: Save): Promise<string> {
  const transaction = (await connect()).transaction(['heads', 'files'], 'readwrite');
  const [heads, files] = [transaction.objectStore('heads'), transaction.objectStore('files')];

  async function write(): Promise<string> {
    // The writer's name is the first choice for a copy, so that a save made twice makes one copy.
    let [id, spare] = [save.head.id, save.head.stamp.writer];
    let stands;
    while ((stands = standing(await heads.get(id), save)) === 'foreign') [id, spare] = [spare, newId()];
    if (stands === 'saved') return id;
    const known = stands === 'parent' ? save.parent!.project : NO_FILES;
    for (const key of await files.getAllKeys(filesOf(id))) if (!save.project.has(key[1])) await files.delete(key);
    for (const [path, content] of deltaOf(save.project, known)) {
      if (content !== null) await files.put({ id, path, content });
    }
    await heads.put({ ...save.head, id });
    return id;
  }

  const [id] = await Promise.all([write(), transaction.done]);
  return id;
}

/** Deletes a piece of work, unless another tab has saved it since `stamp`. */
export async function deleteWork(id: string, stamp: Stamp): Promise<void> {
  const transaction = (await connect()).transaction(['heads', 'files'], 'readwrite');
  const [heads, files] = [transaction.objectStore('heads'), transaction.objectStore('files')];
  const stored = await heads.get(id);
  if (stored !== undefined && !same(stamp, HEAD.safeParse(stored).data?.stamp)) {
    throw new Error('another tab has changed it');
  }
  await Promise.all([heads.delete(id), files.delete(filesOf(id)), transaction.done]);
}
