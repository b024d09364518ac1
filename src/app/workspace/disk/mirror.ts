// Keeps a project and a folder alike. For each file it knows what the two last agreed on, and so which of them has
// changed it since. A file that both have changed is left as it is on both sides, until the visitor chooses.
import { normalPath, type FileContent, type Project } from '../../../base/project.ts';
import { STATUS, withLf } from '../../../share/disk.ts';
import { contentKey, knownAs } from '../../storage/keys.ts';
import type { Owed } from '../../storage/schema.ts';
import { NO_FILES } from '../delta.ts';
import { Refused, type Remote, type Tagged } from './remote.ts';

/** What was last agreed for a file. With no tag and no content, that there is none. */
interface Agreed {
  tag?: string;
  /** Null where it is not known, but the page has changed it since. */
  content?: FileContent | null;
  /** The tag of a write that may or may not have arrived. */
  sent?: string;
}

interface Hooks {
  /** The disk's changes are in `project` now. */
  onPull(before: Project): void;
  /** A write is about to go, and `owed` says so. */
  onSend(): void;
  /** Waits long enough for another editor to finish saving. */
  settle(): Promise<void>;
}

/** Browsers refuse thousands of requests at once. */
const BATCH = 32;

export class Mirror {
  project: Project = NO_FILES;
  /** The disk's side of each file that both have changed. Undefined where the disk has deleted it. */
  readonly conflicts = new Map<string, Tagged | undefined>();
  /** Why the last write of each file failed. */
  readonly refusals = new Map<string, string>();
  readonly #agreed = new Map<string, Agreed>();

  constructor(
    private readonly remote: Remote,
    private readonly hooks: Hooks,
  ) {}

  /** The edits that the disk lacks. */
  get owed(): Owed['files'] {
    return [...new Set([...this.project.keys(), ...this.#agreed.keys()])]
      .filter((path) => this.#isEdited(path))
      .map((path) => ({ path, tag: this.#agreed.get(path)?.tag, sent: this.#agreed.get(path)?.sent }));
  }

  /** Takes up the edits that an earlier page owed. */
  resume(owed: Owed['files'], theirs: Project): void {
    for (const { path: stored, tag, sent } of owed) {
      const path = theirs.has(stored) ? stored : normalPath(stored);
      this.#agreed.set(path, { tag, sent, content: null });
      this.project = withFile(this.project, path, theirs.get(path));
    }
  }

  /** Ends a conflict: the page's file is to replace the disk's that was shown, or gives way to it. */
  choose(path: string, side: 'page' | 'disk'): void {
    const theirs = this.conflicts.get(path);
    if (!this.conflicts.delete(path)) return;
    this.#agreed.set(path, { ...theirs });
    if (side === 'disk') this.project = withFile(this.project, path, theirs?.content);
  }

  /** Follows the folder's project, the files that the page has, named by a contract or not, and those of `also`. */
  async pull(also: Iterable<string> = []): Promise<void> {
    const onDisk = [...this.#agreed].filter(([, { tag, sent }]) => tag ?? sent).map(([path]) => path);
    const holds = [...new Set([...also, ...this.project.keys(), ...onDisk, ...this.conflicts.keys()])];
    let listing = await this.remote.list(holds);
    const isNews = (path: string): boolean =>
      listing.get(path) !== (this.conflicts.has(path) ? this.conflicts.get(path) : this.#agreed.get(path))?.tag;
    let paths = [...new Set([...listing.keys(), ...this.#agreed.keys(), ...this.conflicts.keys()])].filter(isNews);
    if (paths.length > 0 && this.#agreed.size > 0) {
      // Editors empty a file, or move it away, for a moment as they save.
      const first = listing;
      await this.hooks.settle();
      listing = await this.remote.list(holds);
      paths = paths.filter((path) => listing.get(path) === first.get(path));
    }
    const news = new Map<string, Tagged | undefined>();
    const fetchOne = async (path: string): Promise<unknown> => {
      if (!listing.has(path)) return news.set(path, undefined);
      const file = await this.remote.read(path).catch(unlessRefused);
      return (
        file && file.tag === listing.get(path) && news.set(path, { ...file, content: knownAs(file.tag, file.content) })
      );
    };
    for (let at = 0; at < paths.length; at += BATCH) await Promise.all(paths.slice(at, at + BATCH).map(fetchOne));
    await this.#merge(new Map([...this.conflicts, ...news]));
  }

  async push(): Promise<void> {
    const paths = this.owed.map(({ path }) => path).filter((path) => !this.conflicts.has(path));
    const kept = paths.filter((path) => this.project.has(path));
    const gone = paths.filter((path) => !this.project.has(path));
    // A renamed file's old name goes last, unless the disk may take the two names for one.
    const isTwin = (path: string): boolean => kept.some((other) => other.toLowerCase() === path.toLowerCase());
    for (const path of this.refusals.keys()) if (!paths.includes(path)) this.refusals.delete(path);
    for (const path of [...gone.filter(isTwin), ...kept]) await this.#send(path);
    if (this.owed.some(({ path, tag }) => tag === undefined && this.project.has(path))) return;
    for (const path of gone) await this.#send(path);
  }

  #isEdited(path: string): boolean {
    return this.project.get(path) !== this.#agreed.get(path)?.content;
  }

  async #merge(news: Map<string, Tagged | undefined>): Promise<void> {
    const alike = new Map<string, FileContent | undefined>();
    for (const [path, theirs] of news) {
      const mine = this.project.get(path);
      if (this.#isEdited(path) && (await tagOf(mine)) === theirs?.tag) alike.set(path, mine);
    }
    // From here on nothing waits, so no keystroke comes between.
    const before = this.project;
    const after = new Map(this.project);
    let pulled = false;
    for (const [path, theirs] of news) {
      const { tag, sent } = this.#agreed.get(path) ?? {};
      this.conflicts.delete(path);
      if (alike.has(path)) this.#agreed.set(path, { tag: theirs?.tag, content: alike.get(path) });
      else if (theirs?.tag === tag) continue;
      else if (theirs && theirs.tag === sent) this.#agreed.set(path, theirs);
      else if (this.#isEdited(path)) this.conflicts.set(path, theirs);
      else {
        this.#agreed.set(path, { ...theirs });
        if (theirs) after.set(path, theirs.content);
        else after.delete(path);
        pulled = true;
      }
    }
    if (!pulled) return;
    this.project = after;
    this.hooks.onPull(before);
  }

  async #send(path: string): Promise<void> {
    if (!this.#isEdited(path)) return;
    const content = this.project.get(path);
    const sent = await tagOf(content);
    const agreed = this.#agreed.get(path);
    try {
      if (sent !== agreed?.tag) {
        this.#agreed.set(path, { ...agreed, sent });
        if (!this.refusals.has(path)) this.hooks.onSend();
        await this.remote.write(path, content, agreed?.tag);
      }
      this.#agreed.set(path, { tag: sent, content });
      this.refusals.delete(path);
    } catch (thrown) {
      if (!(thrown instanceof Refused)) throw thrown;
      this.#agreed.set(path, { ...agreed });
      // The next pull finds what changed.
      if (thrown.status !== STATUS.changed) this.refusals.set(path, thrown.message);
    }
  }
}

function tagOf(content: FileContent | undefined): Promise<string> | undefined {
  return content === undefined ? undefined : contentKey(withLf(content));
}

/** A file that has gone since it was listed is left for the next pull. */
function unlessRefused(thrown: unknown): undefined {
  if (!(thrown instanceof Refused)) throw thrown;
}

export function withFile(project: Project, path: string, content: FileContent | undefined): Project {
  const next = new Map(project);
  if (content === undefined) next.delete(path);
  else next.set(path, content);
  return next;
}
