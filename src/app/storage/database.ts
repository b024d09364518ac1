// The visitor's work in IndexedDB. A save replaces only the state that it was made from. Where another tab has saved
// since, or the record cannot be read, the save goes beside it under another id, so no text is ever overwritten unseen.
import * as z from 'zod/mini';
import type { FileContent, Project } from '../../base/project.ts';
import { notify } from '../session/page.ts';
import { deltaOf, NO_FILES } from '../workspace/delta.ts';
import { dropSnapshots, shedHistory, snapshotsIn } from './history.ts';
import { asFile, keysOf, type ContentKeys } from './keys.ts';
import { FILE, forkName, HEAD, newId, type Head, type Save, type Stamp } from './schema.ts';
import { allOf, getBlob, putBlob, reading, release, writing, type Writing } from './stores.ts';

export function isSameSave(a: Stamp, b: Stamp | undefined): boolean {
  return a.writer === b?.writer && a.serial === b.serial;
}

export async function readHeads(): Promise<{ heads: Head[]; unreadable: number }> {
  const records = await reading((transaction) => transaction.objectStore('heads').getAll());
  const heads = records.flatMap((record) => HEAD.safeParse(record).data ?? []);
  return { heads, unreadable: records.length - heads.length };
}

/** Null where nothing readable is stored under `id`. */
export function readWork(id: string): Promise<{ head: Head; project: Project } | null> {
  return reading(async (transaction) => {
    const head = HEAD.safeParse(await transaction.objectStore('heads').get(id)).data;
    const files = z.array(FILE).safeParse(await transaction.objectStore('files').getAll(allOf(id))).data;
    if (!head || !files) return null;
    const project = new Map<string, FileContent>();
    for (const file of files) {
      const content = 'blob' in file ? await getBlob(transaction, file.blob) : file.content;
      if (content === undefined) return null;
      project.set(file.path, asFile(file.path, content));
    }
    return { head, project };
  });
}

/** How a stored record stands to a save that would replace it. */
function relationOf(record: unknown, { head, parent }: Save): 'parent' | 'replaceable' | 'saved' | 'foreign' {
  if (record === undefined) return 'replaceable';
  const { stamp, version } = HEAD.safeParse(record).data ?? {};
  // A record of an earlier version is written anew, whole.
  if (stamp && isSameSave(stamp, parent?.stamp)) return version === head.version ? 'parent' : 'replaceable';
  if (stamp?.writer !== head.stamp.writer) return 'foreign';
  return stamp.serial < head.stamp.serial ? 'replaceable' : 'saved';
}

/** Makes the files of `id` those of `project`, where they are now those of `known`. Data files have `keys`. */
async function putFiles(
  transaction: Writing,
  id: string,
  project: Project,
  known: Project,
  keys: ContentKeys,
): Promise<void> {
  const files = transaction.objectStore('files');
  const gone = (await files.getAllKeys(allOf(id))).filter(([, path]) => !project.has(path));
  const changed = deltaOf(project, known).filter(([, content]) => content !== null);
  const displaced: string[] = [];
  for (const path of [...gone.map(([, path]) => path), ...changed.map(([path]) => path)]) {
    const old = FILE.safeParse(await files.get([id, path])).data;
    if (old && 'blob' in old) displaced.push(old.blob);
    const content = project.get(path);
    const blob = keys.get(path);
    if (content === undefined) await files.delete([id, path]);
    else if (blob === undefined) await files.put({ id, path, content });
    else await Promise.all([files.put({ id, path, blob }), putBlob(transaction, blob, content)]);
  }
  await release(transaction, displaced);
}

async function putWork(transaction: Writing, save: Save, keys: ContentKeys): Promise<string> {
  const heads = transaction.objectStore('heads');
  // The writer's name is the first choice for a fork, so that a save made twice makes one fork.
  let id = save.head.id;
  let spare = save.head.stamp.writer;
  let relation;
  while ((relation = relationOf(await heads.get(id), save)) === 'foreign') [id, spare] = [spare, newId()];
  if (relation === 'saved') return id;
  await putFiles(transaction, id, save.project, relation === 'parent' ? save.parent!.project : NO_FILES, keys);
  const name = forkName(save.head.title);
  await heads.put(id === save.head.id ? save.head : { ...save.head, id, name, title: name });
  return id;
}

/** About how many bytes a save adds. Text takes the place of its old self, and data lies beside it. */
function growthOf({ project, parent }: Save): number {
  return [...project].reduce((sum, [path, content]) => {
    const old = parent?.project.get(path);
    return sum + content.length - (old === content || typeof old === 'string' ? old.length : 0);
  }, 0);
}

/** Resolves to the id that the save went under. Making the same save twice does no harm. */
export async function writeWork(save: Save): Promise<string> {
  const keys = await keysOf([...save.project].filter(([, content]) => typeof content !== 'string'));
  for (;;) {
    try {
      return await writing((transaction) => putWork(transaction, save, keys));
    } catch (thrown) {
      const isFull = thrown instanceof DOMException && thrown.name === 'QuotaExceededError';
      if (!isFull || !(await shedHistory(growthOf(save)))) throw thrown;
      const text = 'This browser’s storage is full, so old versions were dropped from History to make room.';
      notify({ key: 'shed', tone: 'info', text, lasts: 'page' });
    }
  }
}

/** Deletes a piece of work and its history, unless another tab has saved it since `stamp`. */
export function deleteWork(id: string, stamp: Stamp): Promise<void> {
  return writing(async (transaction) => {
    const stored = await transaction.objectStore('heads').get(id);
    if (stored !== undefined && !isSameSave(stamp, HEAD.safeParse(stored).data?.stamp)) {
      throw new Error('another tab has changed it');
    }
    await transaction.objectStore('heads').delete(id);
    await putFiles(transaction, id, NO_FILES, NO_FILES, new Map());
    await dropSnapshots(transaction, await snapshotsIn(transaction, id));
  });
}
