import { withNormalPaths, type Project } from '../../base/project.ts';
import { causeOf, dismiss, notify } from '../session/page.ts';
import { titleOf } from '../workspace/title.ts';
import { deleteWork, isSameSave, writeWork } from './database.ts';
import { readHistory, readVersions } from './history.ts';
import { writeEntry } from './journal.ts';
import { askToPersist } from './persist.ts';
import { HistoryRecorder } from './recorder.ts';
import { forkName, newId, type Head, type Save, type Work } from './schema.ts';

/** Edits are saved this long after the first of them: well after the live run that it starts has its verdict. */
export const SAVE_MS = 600;

/** Drafts with edits that the database lacks. They stay here while it fails, so the visitor can still reach them. */
export const unsaved = new Set<Draft>();

function explain(thrown: unknown): string {
  const escape = 'Use Share to copy a link or download a zip';
  return thrown instanceof DOMException && thrown.name === 'VersionError'
    ? `a newer Assay has updated this browser’s storage. ${escape}, to be safe. Then reload.`
    : `this browser’s storage is full or blocked (${causeOf(thrown)}). ${escape}, before you close the tab.`;
}

export function reportFork(name: string): void {
  const text = `Another tab changed this project, so your edits here are saved as “${name}”. Both are in the menu under the project’s name.`;
  notify({ key: 'fork', tone: 'info', text, lasts: 'page' });
}

/** What takes the edits to the project on screen. */
export interface Keeper {
  /** Names its history. */
  readonly id: string;
  readonly work: Work;
  change(work: Work): void;
  /** Whether a file may be one that the disk has had all along, and the page did not bring. Only a served folder has any. */
  isFromDisk?(path: string): boolean;
  /** The files that a link carries, where that is not all of them. */
  shared?(): Project;
  /** Saves now, with `project` as the newest snapshot if it is given. Resolves to whether the history has it all. */
  record(project?: Project): Promise<boolean>;
}

/** One opening of a project, which saves its edits as one piece of the visitor's work. */
export class Draft implements Keeper {
  id: string;
  /** Called when `id` and the name change, because another tab saved under it first. */
  onMove?: () => void;
  /** Called when its edits are in the database, or in the journal. */
  onKept?: () => void;
  #parent: Save['parent'];
  #stamp = { writer: newId(), serial: 0 };
  #changedAt = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #queue = Promise.resolve();
  #entryKey?: string;
  #failed = false;
  readonly #recorder: HistoryRecorder;

  constructor(
    public work: Work,
    stored?: Head,
  ) {
    this.id = stored?.id ?? newId();
    this.#parent = stored ? { stamp: stored.stamp, project: work.project } : null;
    this.#recorder = new HistoryRecorder(stored?.savedAt);
    // Stored work may spell a name in another way. Its next save renames the file.
    this.work = { ...work, project: withNormalPaths(work.project) };
  }

  get head(): Head {
    const { project, ...about } = this.work;
    const title = about.name ?? titleOf(project);
    return { version: 2, id: this.id, title, ...about, savedAt: this.#changedAt, stamp: this.#stamp };
  }

  /** Whether another tab has saved this work as `stored`, and there is no edit here to lose. */
  isBehind(stored: Head): boolean {
    return stored.id === this.id && !unsaved.has(this) && !isSameSave(stored.stamp, this.#parent?.stamp);
  }

  change(work: Work): void {
    // A served folder has a history of its own.
    if (!work.owed) this.#recorder.note(this.work.project, work.project);
    this.work = work;
    this.#stamp = { ...this.#stamp, serial: this.#stamp.serial + 1 };
    this.#changedAt = Date.now();
    unsaved.add(this);
    this.#timer ??= setTimeout(() => void this.#flush(), SAVE_MS);
  }

  async record(project?: Project): Promise<boolean> {
    if (project) this.#recorder.take(project);
    await this.#flush();
    return !this.#failed && this.#recorder.flush(this.id);
  }

  /** Saves as well as can be done at once, and returns whether the edits will be there after a reload. */
  rescue(): boolean {
    void this.#flush();
    try {
      this.#entryKey = writeEntry(this.#save());
      this.onKept?.();
      return !this.#failed;
    } catch {
      return false;
    }
  }

  /** Deletes the saved work, or throws. A later change saves it again, with its history. */
  discard(): Promise<void> {
    // What a served folder owed is on its disk now. Saved again, it would come back as a conflict.
    const isWanted = unsaved.has(this) && !this.work.owed;
    this.#settle();
    const deleted = this.#queue.then(() => this.#delete());
    this.#queue = deleted.catch(() => void (isWanted && this.change(this.work)));
    return deleted;
  }

  async #delete(): Promise<void> {
    if (!this.#parent) return;
    const versions = await readVersions(await readHistory(this.id), this.work.project).catch(() => []);
    await deleteWork(this.id, this.#parent.stamp);
    this.#parent = null;
    this.#recorder.putBack(versions);
  }

  #save(): Save {
    return { head: this.head, project: this.work.project, parent: this.#parent };
  }

  #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#queue = this.#queue.then(() => this.#write()));
  }

  async #write(): Promise<void> {
    if (!unsaved.has(this)) return;
    const save = this.#save();
    try {
      const id = await writeWork(save);
      this.#parent = { stamp: save.head.stamp, project: save.project };
      this.#failed = false;
      if (this.#stamp === save.head.stamp) this.#settle();
      if (id !== this.id) this.#move(id);
      // What a served folder owes is soon on its disk.
      if (!save.head.owed) void askToPersist();
      await this.#recorder.flush(id);
    } catch (thrown) {
      if (this.#failed || !unsaved.has(this)) return;
      this.#failed = true;
      notify({
        key: 'storage',
        tone: 'error',
        text: `Your edits are not being saved: ${explain(thrown)}`,
        lasts: 'page',
      });
    }
  }

  #settle(): void {
    unsaved.delete(this);
    if (this.#entryKey) localStorage.removeItem(this.#entryKey);
    this.onKept?.();
    this.#failed = false;
    if (unsaved.size === 0) dismiss('storage');
  }

  #move(id: string): void {
    const name = forkName(this.head.title);
    this.id = id;
    this.work = { ...this.work, name };
    this.onMove?.();
    reportFork(name);
  }
}
