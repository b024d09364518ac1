// A closing page cannot wait for IndexedDB. It leaves its last save in localStorage, which is synchronous, and the next
// page to open finishes that save.
import { fromUint8Array, toUint8Array } from 'js-base64';
import type { FileContent, Project } from '../../base/project.ts';
import { NO_FILES } from '../workspace/delta.ts';
import { readWork } from './database.ts';
import { asFile, knownKey } from './keys.ts';
import { JOURNAL_ENTRY, type Head, type Save, type Stamp } from './schema.ts';
import { getBlob, reading } from './stores.ts';

const PREFIX = 'assay.unsaved.';

/** Browsers give localStorage about this many characters, so more is not worth encoding. */
const ROOM = 5 * 2 ** 20;

type Held = FileContent | { blob: string } | null;

/** Data that the database has goes by its key. Its path would not do: another tab may put other data there. */
export function encodeEntry({ head, project, parent }: Save): string {
  const stored = new Set(parent?.project.values());
  let size = 0;
  const files = [...project].map(([path, content]) => {
    const blob = knownKey(content);
    if (blob && stored.has(content)) return [path, { blob }];
    if (typeof content !== 'string' && parent?.project.get(path) === content) return [path, null];
    if ((size += content.length) > ROOM) throw new Error('the project is too large');
    return [path, typeof content === 'string' ? content : { base64: fromUint8Array(content) }];
  });
  return JSON.stringify({ head, parent: parent?.stamp ?? null, files });
}

/** Throws if the entry cannot be read. */
export function decodeEntry(text: string): { head: Head; parent: Stamp | null; files: [string, Held][] } {
  const { head, parent, files } = JOURNAL_ENTRY.parse(JSON.parse(text));
  const held = (file: (typeof files)[number][1]): Held =>
    file && typeof file === 'object' && 'base64' in file ? toUint8Array(file.base64) : file;
  return { head, parent, files: files.map(([path, file]) => [path, held(file)]) };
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

export interface Unfinished {
  save: Save;
  /** What the database has under the save's id. */
  stored: { head: Head; project: Project } | null;
  /** Data files that have left the database since. */
  missing: string[];
  /** Takes it out of the journal. */
  remove(): void;
}

async function contentFor(path: string, file: Held, stored: Project): Promise<FileContent | undefined> {
  if (isWhole(file)) return file;
  if (file === null || knownKey(stored.get(path)) === file.blob) return stored.get(path);
  const content = await reading((transaction) => getBlob(transaction, file.blob));
  return content === undefined ? undefined : asFile(path, content);
}

function isWhole(file: Held): file is FileContent {
  return typeof file === 'string' || file instanceof Uint8Array;
}

/** Throws if the entry cannot be read, or needs a database that cannot. */
export async function readEntry(key: string): Promise<Unfinished | null> {
  const text = localStorage.getItem(key);
  if (text === null) return null;
  const { head, parent, files } = decodeEntry(text);
  const stored = await readWork(head.id).catch((thrown: unknown) => {
    if (files.every(([, file]) => isWhole(file))) return null;
    throw thrown;
  });
  const before = stored?.project ?? NO_FILES;
  const project = new Map<string, FileContent>();
  const missing: string[] = [];
  for (const [path, file] of files) {
    const content = await contentFor(path, file, before);
    if (content === undefined) missing.push(path);
    else project.set(path, content);
  }
  return {
    save: { head: { ...head, version: 2 }, project, parent: parent && { stamp: parent, project: before } },
    stored,
    missing,
    remove() {
      // Its tab may be only hidden, and may have written a newer entry meanwhile.
      if (localStorage.getItem(key) === text) localStorage.removeItem(key);
    },
  };
}
