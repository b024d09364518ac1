// The served folder's files, as the page sees them. All is synchronous, so no two requests interleave.
import { LRUCache } from 'lru-cache';
import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { contentOf, kindOf, normalPath, PROJECT_LIMITS, type FileContent } from '../../base/project.ts';
import { listFolder, obstacle, spellingsOf } from '../../node/folder.ts';
import { writeFiles } from '../../node/write.ts';
import { STATUS, withLf } from '../../share/disk.ts';
import { limitMistake, spelledTwice } from '../../share/listing.ts';
import { HttpError, writable } from './write.ts';

/** How a text file is written on disk. */
interface Style {
  bom: boolean;
  crlf: boolean;
}

interface Seen {
  tag: string;
  /** None for data. */
  style?: Style;
  /** Changes when the file does. Empty while the file is so new that a second change might not show. */
  signature: string;
}

/** The coarsest clock that a file system has: FAT's. */
const TICK_MS = 2000;
const NO_PART = 'the folder has a file of this name that is no part of the project';

function tagOf(content: FileContent): string {
  return createHash('sha256').update(content).digest('hex');
}

function styleOf(text: string): Style {
  return { bom: text.startsWith('\ufeff'), crlf: 2 * (text.split('\r\n').length - 1) > text.split('\n').length - 1 };
}

function styled(text: string, style?: Style): string {
  return (style?.bom ? '\ufeff' : '') + (style?.crlf ? text.replaceAll('\n', '\r\n') : text);
}

export class Disk {
  readonly root: string;
  /** Deleted files stay a while, so that one that comes back, under any name, has its style. */
  readonly #seen = new LRUCache<string, Seen>({ max: 2 * PROJECT_LIMITS.files });
  /** The files that have been in the project, or were made by the page. Any other must have an ending that Assay knows. */
  readonly #admitted = new Set<string>();

  /** `folder` is as the user wrote it. */
  constructor(private readonly folder: string) {
    this.root = realpathSync(folder);
  }

  /** The folder's project, and those that exist of the files that the page `holds`. */
  list(holds: string[]): [path: string, tag: string][] {
    this.#checkRoot();
    const { entries, diagnostics } = listFolder(
      this.root,
      this.folder,
      new Set(holds.filter((path) => this.#admits(path))),
    );
    // Either of the two would be a guess, and to leave both out would look like a deletion.
    const paths = [...entries.map(({ path }) => path), ...diagnostics.map(({ file }) => file)];
    const twice = paths.find((path) => spellingsOf(this.root, path).length > 1);
    if (twice !== undefined) throw new HttpError(spelledTwice(twice));
    return entries.map(({ path }) => {
      this.#admitted.add(normalPath(path));
      const seen = this.#seen.get(path);
      return [normalPath(path), seen?.signature === this.#stat(path).signature ? seen.tag : this.#read(path).tag];
    });
  }

  read(name: string): { content: FileContent; tag: string } {
    this.#checkRoot();
    if (!this.#admits(name)) throw new HttpError(NO_PART, STATUS.absent);
    const [path = name] = spellingsOf(this.root, name);
    const why = /(^|\/)node_modules\//i.test(path) ? 'it is in node_modules' : obstacle(this.root, path);
    if (why !== undefined) throw new HttpError(why, STATUS.absent);
    return this.#read(path);
  }

  /** Writes a file, or deletes it for null, if its tag is still `over`. */
  write(name: string, bytes: Uint8Array | null, over: string | undefined): void {
    this.#checkRoot();
    const { path } = writable(this.root, name);
    const check = (): Seen | undefined => {
      const { exists } = writable(this.root, name);
      if (exists && !this.#admits(name)) throw new HttpError(NO_PART);
      const old = exists ? this.#read(path) : undefined;
      if (old?.tag !== over) throw new HttpError('it has changed on disk', STATUS.changed);
      return old;
    };
    const old = check();
    if (bytes === null) return old && unlinkSync(join(this.root, path));

    let content = withLf(contentOf(path, bytes));
    if (typeof content === 'string') {
      const tag = tagOf(content);
      content = styled(content, (old ?? this.#seen.find((seen) => seen.tag === tag) ?? this.#seen.get(path))?.style);
    }
    const mistake = limitMistake([{ path, size: Buffer.byteLength(content) }]);
    if (mistake) throw new HttpError(mistake);
    writeFiles([[join(this.root, path), content]], check);
    this.#admitted.add(normalPath(name));
  }

  #admits(path: string): boolean {
    return kindOf(path) !== undefined || this.#admitted.has(normalPath(path));
  }

  #checkRoot(): void {
    const isThere = statSync(this.root, { throwIfNoEntry: false }) && realpathSync(this.root) === this.root;
    if (!isThere) throw new HttpError(`\`${this.folder}\` has been moved or deleted`);
  }

  #stat(path: string): { signature: string; size: number; isNew: boolean } {
    const { ino, size, mtimeMs, ctimeMs } = statSync(join(this.root, path));
    return { signature: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, size, isNew: Math.abs(Date.now() - ctimeMs) < TICK_MS };
  }

  #read(path: string): Seen & { content: FileContent } {
    const { signature, size, isNew } = this.#stat(path);
    const mistake = limitMistake([{ path, size }]);
    if (mistake) throw new HttpError(mistake);
    const bytes = readFileSync(join(this.root, path));
    const content = withLf(contentOf(path, bytes));
    const seen = {
      tag: tagOf(content),
      style: typeof content === 'string' ? styleOf(bytes.toString()) : undefined,
      signature: isNew ? '' : signature,
    };
    this.#seen.set(path, seen);
    return { ...seen, content };
  }
}
