import type { Project } from '../../base/project.ts';
import { causeOf, dismiss, notify } from '../session/page.ts';
import { writeSnapshot } from './history.ts';
import { HISTORY_LIMITS, isDue } from './retention.ts';
import type { Version } from './schema.ts';

/** Watches a project change, and keeps some of the states that it leaves behind. */
export class HistoryRecorder {
  #waiting: Version[] = [];
  #takenAt = -Infinity;
  #queue = Promise.resolve(true);

  /** `changedAt` is when the project came to be as it is now. */
  constructor(private changedAt = Date.now()) {}

  note(before: Project, after: Project): void {
    if (before === after) return;
    if (isDue(before, after, Date.now() - this.#takenAt)) this.take(before);
    this.changedAt = Date.now();
  }

  take(project: Project): void {
    this.#waiting = [...this.#waiting, { project, at: this.changedAt }].slice(-HISTORY_LIMITS.snapshots);
    this.#takenAt = Date.now();
  }

  /** Holds a history that was deleted, for the next flush to write again. */
  putBack(versions: Version[]): void {
    this.#waiting = [...versions, ...this.#waiting];
  }

  /** Writes what was taken into the history `id`, and resolves to whether all of it is there. */
  flush(id: string): Promise<boolean> {
    return (this.#queue = this.#queue.then(async (worked) => {
      try {
        for (const version of this.#waiting) {
          await writeSnapshot(id, version);
          this.#waiting = this.#waiting.filter((other) => other !== version);
        }
        if (!worked) dismiss('history');
        return true;
      } catch (thrown) {
        const text = `History is not being kept: this browser’s storage is full or blocked (${causeOf(thrown)}).`;
        if (worked) notify({ key: 'history', tone: 'error', text, lasts: 'page' });
        return false;
      }
    }));
  }
}
