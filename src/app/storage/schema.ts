// What is stored in the browser. A change here needs a new version, and must still read the old: see schema.test.ts.
import * as z from 'zod/mini';
import type { Project } from '../../base/project.ts';
import { NAME_LENGTH } from '../../share/extras.ts';

const ORIGIN = z.enum(['example', 'link', 'folder', 'zip', 'new']);

/** Names one save: who made it, which is one tab's one opening of the project, and its number among theirs. */
const STAMP = z.object({ writer: z.string(), serial: z.int() });

const TIME = z.int().check(z.gte(0), z.lte(8.64e15));

/** Edits to a served folder that are not on its disk yet: for each file, the keys of the texts that it may replace. */
const OWED = z.object({
  folder: z.string(),
  files: z.array(z.object({ path: z.string(), tag: z.optional(z.string()), sent: z.optional(z.string()) })),
});

/** All about one piece of work but its files. Version 1 has no `name` or `owed`, and its data files are not blobs. */
export const HEAD = z.object({
  version: z.literal([1, 2]),
  id: z.string(),
  title: z.string(),
  name: z.optional(z.string()),
  origin: ORIGIN,
  trusted: z.boolean(),
  owed: z.optional(OWED),
  savedAt: TIME,
  stamp: STAMP,
});

export const CONTENT = z.union([z.string(), z.instanceof(Uint8Array)]);

export const FILE = z.union([
  z.object({ id: z.string(), path: z.string(), content: CONTENT }),
  z.object({ id: z.string(), path: z.string(), blob: z.string() }),
]);

/** An earlier state of the work `id`. `blobs` lists the keys in `files` again, since an index cannot reach into those. */
export const SNAPSHOT = z.object({
  version: z.literal(1),
  id: z.string(),
  at: TIME,
  files: z.array(z.object({ path: z.string(), blob: z.string(), size: z.int() })),
  blobs: z.array(z.string()),
});

/** Text, or data: its bytes, its key where the database has it, or null where version 1 stored it under this path. */
const JOURNAL_FILE = z.union([z.string(), z.object({ base64: z.base64() }), z.object({ blob: z.string() }), z.null()]);

/** A save that the page had no time to finish. */
export const JOURNAL_ENTRY = z.object({
  head: HEAD,
  parent: z.nullable(STAMP),
  files: z.array(z.tuple([z.string(), JOURNAL_FILE])),
});

/** The values of the tuner's policy that the visitor has changed. Each is checked where it is used. */
export const STORED_POLICY = z.object({ version: z.literal(1), changed: z.record(z.string(), z.unknown()) });

export type WorkOrigin = z.infer<typeof ORIGIN>;
export type Stamp = z.infer<typeof STAMP>;
export type Head = z.infer<typeof HEAD>;
export type Owed = z.infer<typeof OWED>;
export type Snapshot = z.infer<typeof SNAPSHOT>;

export interface Work {
  project: Project;
  origin: WorkOrigin;
  /** False for an untrusted project, until the visitor presses Run. */
  trusted: boolean;
  /** What the visitor calls it, in place of its contract's heading. */
  name?: string;
  owed?: Owed;
}

/** A project as it was at some time. */
export interface Version {
  project: Project;
  at: number;
}

/** A new state of a piece of work, and the stored state that it was made from. */
export interface Save {
  head: Head;
  project: Project;
  parent: { stamp: Stamp; project: Project } | null;
}

/** The name of edits that were saved beside another tab's, since that tab saved first. */
export function forkName(title: string): string {
  const ending = ' (fork)';
  return title.slice(0, NAME_LENGTH - ending.length) + ending;
}

/** `crypto.randomUUID` would do, but pages served over plain HTTP lack it. */
export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
}
