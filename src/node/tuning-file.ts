// The tuning cache as one JSON file. A reader needs no lock, since the file is only ever replaced whole. A writer
// takes one and reads afresh, so that two processes keep each other's decisions.
import { lstat, mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { lock, type LockOptions } from 'proper-lockfile';
import * as z from 'zod';
import type { CacheStore } from '../tune/types.ts';
import { writeFiles } from './write.ts';

const FORMAT = 'assay-tuning';
const VERSION = 1;
const HEAD = z.object({ format: z.literal(FORMAT), version: z.number() });
const FILE = HEAD.extend({ version: z.literal(VERSION), entries: z.array(z.tuple([z.string(), z.unknown()])) });
const MAX_BYTES = 2 ** 28;
const LOCKING: LockOptions = {
  // The file may not exist yet.
  realpath: false,
  // A lock is held for milliseconds, so one that has not changed for this long has lost its process.
  stale: 5000,
  retries: { retries: 400, factor: 1, minTimeout: 25, randomize: true },
  // The default ends the process. At worst, one of two decisions is not kept.
  onCompromised: () => {},
};

export interface TuningFilePlace {
  path: string;
  /** It is the default, in a project's `.assay/`. Whatever is there is ours, but the folder may be untrusted. */
  inProject: boolean;
}

type Entries = Map<string, unknown>;

class Damaged extends Error {}

const orMissing = (thrown: unknown): null => {
  if ((thrown as NodeJS.ErrnoException).code !== 'ENOENT') throw thrown;
  return null;
};

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export class TuningFile implements CacheStore {
  constructor(private readonly place: TuningFilePlace) {}

  async get(key: string): Promise<unknown> {
    return (await this.read()).get(key);
  }

  async entries(): Promise<[string, unknown][]> {
    return [...(await this.read())];
  }

  set(key: string, value: unknown): Promise<void> {
    return this.change((entries) => entries.set(key, value));
  }

  delete(keys: string[]): Promise<void> {
    return this.change((entries) => keys.forEach((key) => entries.delete(key)));
  }

  private async read(): Promise<Entries> {
    const { path, inProject } = this.place;
    for (const part of inProject ? [dirname(path), path] : []) {
      const stats = await lstat(part).catch(orMissing);
      if (stats?.isSymbolicLink()) throw new Error(`\`${part}\` is a link. Remove it, or name a file with --cache.`);
    }
    const stats = await stat(path).catch(orMissing);
    if (!stats) return new Map();
    const foreign = new Error(
      `\`${path}\` is not Assay's, so it is left alone. Remove it, or name another with --cache.`,
    );
    if (!stats.isFile() || stats.size > MAX_BYTES) throw foreign;
    const text = await readFile(path, 'utf8');
    const json = parsed(text);
    const file = FILE.safeParse(json).data;
    if (file || text.trim() === '') return new Map(file?.entries);
    if ((HEAD.safeParse(json).data?.version ?? 0) > VERSION)
      throw new Error(`\`${path}\` is from a newer Assay, so it is left alone.`);
    const start = `{"format":"${FORMAT}"`;
    if (!inProject && !HEAD.safeParse(json).success && !text.startsWith(start)) throw foreign;
    throw new Damaged(`\`${path}\` is damaged. The next decision replaces it.`);
  }

  private async change(edit: (entries: Entries) => void): Promise<void> {
    const readOrNone = (): Promise<Entries> =>
      this.read().catch((thrown: unknown) => (thrown instanceof Damaged ? new Map() : Promise.reject(thrown)));
    // Before anything is made beside a file that is not ours.
    await readOrNone();
    const path = (await realpath(this.place.path).catch(orMissing)) ?? this.place.path;
    await mkdir(dirname(path), { recursive: true });
    const release = await lock(path, LOCKING);
    try {
      const entries = await readOrNone();
      edit(entries);
      writeFiles([[path, `${JSON.stringify({ format: FORMAT, version: VERSION, entries: [...entries] })}\n`]]);
    } finally {
      await release();
    }
  }
}
