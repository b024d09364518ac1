import { causeOf, dismiss, notify } from '../notices/store.ts';
import { titleOf } from '../workspace/title.ts';
import { deleteWork, writeWork } from './database.ts';
import { writeEntry } from './journal.ts';
import { newId, type Head, type Save, type Work } from './schema.ts';

/** Edits are saved this long after the first of them: well after the live run that it starts has its verdict. */
const SAVE_MS = 600;

/** Drafts with edits that the database lacks. They stay here while it fails, so the visitor can still reach them. */
export const unsaved = new Set<Draft>();

/** One opening of a project, which saves its edits as one piece of the visitor's work. */
export class Draft {
  id: string;
  /** Called when `id` changes, because another tab saved under it first. */
  onMove?: () => void;
  #parent: Save['parent'];
  #stamp = { writer: newId(), serial: 0 };
  #changedAt = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #queue = Promise.resolve();
  #entryKey?: string;
  #failed = false;

  constructor(
    public work: Work,
    stored?: Head,
  ) {
    this.id = stored?.id ?? newId();
    this.#parent = stored ? { stamp: stored.stamp, project: work.project } : null;
  }

  get head(): Head {
    const { project, origin, trusted } = this.work;
    const title = titleOf(project);
    return { version: 1, id: this.id, title, origin, trusted, savedAt: this.#changedAt, stamp: this.#stamp };
  }

  change(work: Work): void {
    this.work = work;
    this.#stamp = { ...this.#stamp, serial: this.#stamp.serial + 1 };
    this.#changedAt = Date.now();
    unsaved.add(this);
    this.#timer ??= setTimeout(() => void this.#flush(), SAVE_MS);
  }

  /** Saves as well as can be done at once, and returns whether the edits will be there after a reload. */
  rescue(): boolean {
    void this.#flush();
    try {
      this.#entryKey = writeEntry(this.#save());
      return !this.#failed;
    } catch {
      return false;
    }
  }

  /** Deletes the saved work, and resolves to whether it is gone. */
  async discard(): Promise<boolean> {
    await this.#flush();
    try {
      if (this.#parent) await deleteWork(this.id, this.#parent.stamp);
      this.#settle();
      return true;
    } catch (thrown) {
      notify({ topic: 'delete', tone: 'error', text: `The project was not deleted: ${causeOf(thrown)}.` });
      return false;
    }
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
    } catch (thrown) {
      if (this.#failed) return;
      this.#failed = true;
      const text =
        `Your edits are not being saved: this browser’s storage is full or blocked (${causeOf(thrown)}). ` +
        'Use Share to keep them in a link before you close the tab.';
      notify({ topic: 'storage', tone: 'error', text });
    }
  }

  #settle(): void {
    unsaved.delete(this);
    if (this.#entryKey) localStorage.removeItem(this.#entryKey);
    if (unsaved.size === 0) dismiss('storage');
  }

  #move(id: string): void {
    this.id = id;
    this.onMove?.();
    const text =
      'Another tab changed this project, so your edits here are saved as a copy. Both are in the Your work menu.';
    notify({ topic: 'copy', tone: 'info', text });
  }
}
