// Earlier states of a piece of work. Snapshots are only added and dropped, so tabs cannot overwrite each other's.
import type { FileContent, Project } from '../../base/project.ts';
import { asFile, keysOf, type ContentKeys } from './keys.ts';
import { surplus } from './retention.ts';
import { SNAPSHOT, type Snapshot, type Version } from './schema.ts';
import { allOf, getBlob, putBlob, reading, release, writing, type Reading, type Writing } from './stores.ts';

/** Oldest first. Those that cannot be read are left as they are. */
export async function snapshotsIn(transaction: Reading | Writing, id?: string): Promise<Snapshot[]> {
  const records = await transaction.objectStore('snapshots').getAll(id === undefined ? null : allOf(id));
  return records.flatMap((record) => SNAPSHOT.safeParse(record).data ?? []).sort((a, b) => a.at - b.at);
}

export async function dropSnapshots(transaction: Writing, snapshots: Snapshot[]): Promise<void> {
  await Promise.all(snapshots.map(({ id, at }) => transaction.objectStore('snapshots').delete([id, at])));
  await release(
    transaction,
    snapshots.flatMap(({ blobs }) => blobs),
  );
}

export function keysIn({ files }: Snapshot): ContentKeys {
  return new Map(files.map(({ path, blob }) => [path, blob]));
}

export interface Change {
  path: string;
  how: 'added' | 'changed' | 'deleted';
}

export function changesBetween(from: ContentKeys, to: ContentKeys): Change[] {
  return [...new Set([...from.keys(), ...to.keys()])]
    .filter((path) => from.get(path) !== to.get(path))
    .sort()
    .map((path) => ({ path, how: !from.has(path) ? 'added' : to.has(path) ? 'changed' : 'deleted' }));
}

/** Adds a snapshot, unless the newest is the same, and thins the rest. */
export async function writeSnapshot(id: string, { project, at }: Version): Promise<void> {
  const keys = await keysOf(project);
  await writing(async (transaction) => {
    const history = await snapshotsIn(transaction, id);
    const last = history.at(-1);
    if (last && changesBetween(keysIn(last), keys).length === 0) return;
    const files = [...project].map(([path, { length }]) => ({ path, blob: keys.get(path)!, size: length }));
    const contents = new Map([...project].map(([path, content]) => [keys.get(path)!, content]));
    // The order holds even if the clock was put back.
    const snapshot: Snapshot = {
      version: 1,
      id,
      at: Math.max(at, (last?.at ?? 0) + 1),
      files,
      blobs: [...contents.keys()],
    };
    await Promise.all([...contents].map(([key, content]) => putBlob(transaction, key, content)));
    await transaction.objectStore('snapshots').put(snapshot);
    await dropSnapshots(transaction, surplus([...history, snapshot], Date.now()));
  });
}

export function readHistory(id: string): Promise<Snapshot[]> {
  return reading((transaction) => snapshotsIn(transaction, id));
}

/** What these snapshots hold. They share one copy of each file with each other, and with `present`. */
export async function readVersions(snapshots: Snapshot[], present: Project): Promise<Version[]> {
  if (snapshots.length === 0) return [];
  const contents = new Map<string, FileContent>();
  for (const [path, key] of await keysOf(present)) contents.set(key, present.get(path)!);
  const missing = new Set(snapshots.flatMap(({ blobs }) => blobs).filter((key) => !contents.has(key)));
  await reading(async (transaction) => {
    for (const key of missing) {
      const content = await getBlob(transaction, key);
      if (content === undefined) throw new Error('that version is no longer kept');
      contents.set(key, content);
    }
  });
  return snapshots.map(({ at, files }) => ({
    at,
    project: new Map(files.map(({ path, blob }) => [path, asFile(path, contents.get(blob)!)])),
  }));
}

/**
 * Drops the older half of all snapshots, of every project. Resolves to false, with none dropped, where all of them
 * would not free `wanted` bytes: one file that is too large must not cost every project its history.
 */
export function shedHistory(wanted: number): Promise<boolean> {
  return writing(async (transaction) => {
    const all = await snapshotsIn(transaction);
    const inUse = transaction.objectStore('files').index('blob');
    const sizes = new Map(all.flatMap(({ files }) => files.map(({ blob, size }) => [blob, size] as const)));
    const freed = await Promise.all([...sizes].map(async ([blob, size]) => ((await inUse.getKey(blob)) ? 0 : size)));
    if (all.length === 0 || freed.reduce((sum, size) => sum + size, 0) < wanted) return false;
    await dropSnapshots(transaction, all.slice(0, Math.ceil(all.length / 2)));
    return true;
  });
}
