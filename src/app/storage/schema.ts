// What is stored in the browser. A change here needs a new version, and must still read the old: see schema.test.ts.
import * as z from 'zod/mini';
import type { Project } from '../../base/project.ts';

const ORIGIN = z.enum(['example', 'link', 'folder', 'new']);

/** Names one save: who made it, which is one tab's one opening of the project, and its number among theirs. */
const STAMP = z.object({ writer: z.string(), serial: z.int() });

/** All about one piece of work but its files. */
export const HEAD = z.object({
  version: z.literal(1),
  id: z.string(),
  title: z.string(),
  origin: ORIGIN,
  trusted: z.boolean(),
  savedAt: z.int().check(z.gte(0), z.lte(8.64e15)),
  stamp: STAMP,
});

export const FILE = z.object({
  id: z.string(),
  path: z.string(),
  content: z.union([z.string(), z.instanceof(Uint8Array)]),
});

/** A save that the page had no time to finish. A null file is a data file that the database already has. */
export const JOURNAL_ENTRY = z.object({
  head: HEAD,
  parent: z.nullable(STAMP),
  files: z.array(z.tuple([z.string(), z.union([z.string(), z.object({ base64: z.base64() }), z.null()])])),
});

/** The values of the tuner's policy that the visitor has changed. Each is checked where it is used. */
export const STORED_POLICY = z.object({ version: z.literal(1), changed: z.record(z.string(), z.unknown()) });

export type Origin = z.infer<typeof ORIGIN>;
export type Stamp = z.infer<typeof STAMP>;
export type Head = z.infer<typeof HEAD>;

export interface Work {
  project: Project;
  origin: Origin;
  /** False for a stranger's project, until the visitor presses Run. */
  trusted: boolean;
}

/** A new state of a piece of work, and the stored state that it was made from. */
export interface Save {
  head: Head;
  project: Project;
  parent: { stamp: Stamp; project: Project } | null;
}

/** `crypto.randomUUID` would do, but pages served over plain HTTP lack it. */
export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
}
