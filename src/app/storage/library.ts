// The visitor's work as a whole: what the database holds, and the edits that it does not hold yet.
import { listed } from '../../base/suggest.ts';
import { causeOf, notify } from '../session/page.ts';
import { readHeads, readWork, writeWork } from './database.ts';
import { Draft, reportFork, unsaved } from './draft.ts';
import { writeSnapshot } from './history.ts';
import { entryKeys, readEntry, type Unfinished } from './journal.ts';
import { forkName, newId, type Head, type Save, type Work } from './schema.ts';

const reported = new Set<string>();

/** The list is read whenever its menu opens, and once is enough to hear of a fault. */
function reportOnce(key: string, text: string): void {
  if (!reported.has(text)) notify({ key, tone: 'error', text, lasts: 'page' });
  reported.add(text);
}

function reportBlocked(thrown: unknown): void {
  reportOnce('storage', `This browser’s storage is blocked (${causeOf(thrown)}), so edits may not survive a reload.`);
}

function reportUnreadable(): void {
  reportOnce('unreadable', 'Some saved work cannot be read, and is left as it is. A newer Assay may have saved it.');
}

/** Newest first. */
export async function listWork(): Promise<Head[]> {
  const stored = await readHeads().catch(reportBlocked);
  if (stored?.unreadable) reportUnreadable();
  const heads = [...(stored?.heads ?? []), ...[...unsaved].map((draft) => draft.head)];
  return [...new Map(heads.map((head) => [head.id, head])).values()].sort((a, b) => b.savedAt - a.savedAt);
}

/** Undefined if it was deleted, or cannot be read. */
export async function findWork(id: string): Promise<Draft | undefined> {
  const draft = [...unsaved].find((draft) => draft.id === id);
  if (draft) return draft;
  const stored = await readWork(id);
  return stored ? new Draft(workOf(stored), stored.head) : undefined;
}

function workOf({ head: { origin, trusted, name, owed }, project }: Pick<Save, 'head' | 'project'>): Work {
  return { project, origin, trusted, name, owed };
}

/** Resolves to the id that the save went under. */
async function finish({ save, stored, remove }: Unfinished): Promise<string> {
  const id = await writeWork(save);
  // The page took the editor's Undo with it. The save stands even if there is no room for this.
  if (stored && !save.head.owed && stored.head.savedAt < save.head.savedAt) {
    await writeSnapshot(id, { project: stored.project, at: stored.head.savedAt }).catch(() => {});
  }
  remove();
  if (id !== save.head.id) reportFork(forkName(save.head.title));
  return id;
}

/** Makes a save that the database refuses an edit of this page, so that it shows and is tried again. Returns its id. */
function adopt({ save, stored, remove }: Unfinished): string {
  const { head, parent } = save;
  const work = workOf(save);
  // Two tabs may each have left edits to one project.
  const id = [...unsaved].some((draft) => draft.id === head.id) ? newId() : head.id;
  // The closed page may have finished an earlier save than this one, after it wrote the entry.
  const stamp = stored?.head.stamp.writer === head.stamp.writer ? stored.head.stamp : parent?.stamp;
  const draft =
    stored && stamp && id === head.id ? new Draft(workOf(stored), { ...stored.head, stamp }) : new Draft(work);
  draft.id = id;
  draft.onKept = remove;
  draft.change(work);
  return id;
}

/** Finishes the saves that closed pages left, and resolves to the id that each piece of work went under. */
export async function recoverWork(): Promise<Map<string, string>> {
  const moved = new Map<string, string>();
  try {
    for (const key of entryKeys()) {
      const entry = await readEntry(key).catch((thrown: unknown) =>
        thrown instanceof DOMException ? reportBlocked(thrown) : reportUnreadable(),
      );
      if (!entry) continue;
      const { id, title } = entry.save.head;
      moved.set(id, await finish(entry).catch(() => adopt(entry)));
      if (entry.missing.length === 0) continue;
      const text = `Your last edits to “${title}” are kept, but without ${listed(entry.missing)}, which another tab deleted.`;
      notify({ key: `missing ${id}`, tone: 'error', text, lasts: 'page' });
    }
  } catch (thrown) {
    reportBlocked(thrown);
  }
  return moved;
}

/** Keeps the last keystrokes when the page goes away, and has the browser ask first where they cannot be kept. */
export function guardExit(): void {
  const rescue = (): boolean => [...unsaved].map((draft) => draft.rescue()).every(Boolean);
  addEventListener('beforeunload', (event) => {
    if (!rescue()) event.preventDefault();
  });
  // Phones send no `beforeunload`, and may end a hidden page without a word.
  document.addEventListener('visibilitychange', rescue);
}
