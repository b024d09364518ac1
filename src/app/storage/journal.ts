// A closing page cannot wait for IndexedDB. It leaves its last save in localStorage, which is synchronous, and the next
// page to open finishes that save.
import { fromUint8Array, toUint8Array } from 'js-base64';
import { applyDelta, NO_FILES, type Delta } from '../workspace/delta.ts';
import { readWork, writeWork } from './database.ts';
import { writeSnapshot } from './history.ts';
import { JOURNAL_ENTRY, type Head, type Save, type Stamp } from './schema.ts';

const PREFIX = 'assay.unsaved.';

/** Browsers give localStorage about this many characters, so more is not worth encoding. */
const ROOM = 5 * 2 ** 20;

export function encodeEntry({ head, project, parent }: Save): string {
  let size = 0;
  const files = [...project].map(([path, content]) => {
    if (typeof content !== 'string' && parent?.project.get(path) === content) return [path, null];
    if ((size += content.length) > ROOM) throw new Error('the project is too large');
    return [path, typeof content === 'string' ? content : { base64: fromUint8Array(content) }];
  });
  return JSON.stringify({ head, parent: parent?.stamp ?? null, files });
}

/** Throws if the entry cannot be read. */
export function decodeEntry(text: string): { head: Head; parent: Stamp | null; files: Delta } {
  const { head, parent, files } = JOURNAL_ENTRY.parse(JSON.parse(text));
  const bytes = (file: (typeof files)[number][1]): Delta[number][1] =>
    typeof file === 'object' && file ? toUint8Array(file.base64) : file;
  return { head, parent, files: files.map(([path, file]) => [path, bytes(file)]) };
}

/** Returns the entry's key. Throws if the store is full or blocked. */
export function writeEntry(save: Save): string {
  const key = PREFIX + save.head.stamp.writer;
  localStorage.setItem(key, encodeEntry(save));
  return key;
}

export function entryKeys(): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
}

/** Finishes a save, and resolves to the ids that it came from and went to. An entry that fails is left as it is. */
export async function finishEntry(key: string): Promise<[from: string, to: string] | null> {
  const text = localStorage.getItem(key);
  if (text === null) return null;
  const { head, parent, files } = decodeEntry(text);
  const before = await readWork(head.id);
  const stored = before?.project ?? NO_FILES;
  const project = applyDelta(files, stored);
  const id = await writeWork({
    head: { ...head, version: 2 },
    project,
    parent: parent && { stamp: parent, project: stored },
  });
  // The page took the editor's Undo with it. The save stands even if there is no room for this.
  if (before && !head.owed && before.head.savedAt < head.savedAt) {
    await writeSnapshot(id, { project: stored, at: before.head.savedAt }).catch(() => {});
  }
  // Its tab may be only hidden, and may have written a newer entry meanwhile.
  if (localStorage.getItem(key) === text) localStorage.removeItem(key);
  return [head.id, id];
}
