// The visitor's work as a whole: what the database holds, and the edits that it does not hold yet.
import { causeOf, notify } from '../notices/store.ts';
import { readHeads, readWork } from './database.ts';
import { Draft, reportCopy, unsaved } from './draft.ts';
import { entryKeys, finishEntry } from './journal.ts';
import type { Head } from './schema.ts';

const reported = new Set<string>();

/** The list is read whenever its menu opens, and once is enough to hear of a fault. */
function reportOnce(topic: string, text: string): void {
  if (!reported.has(text)) notify({ topic, tone: 'error', text });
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

export async function loadWork(id: string): Promise<Draft> {
  const draft = [...unsaved].find((draft) => draft.id === id);
  if (draft) return draft;
  const stored = await readWork(id);
  if (!stored) throw new Error('It was deleted, or cannot be read.');
  const { head, project } = stored;
  return new Draft({ project, origin: head.origin, trusted: head.trusted, name: head.name }, head);
}

/** Finishes the saves that closed pages left, and resolves to the id that each piece of work went under. */
export async function recoverWork(): Promise<Map<string, string>> {
  const moved = new Map<string, string>();
  try {
    for (const key of entryKeys()) {
      const ids = await finishEntry(key).catch((thrown: unknown) => {
        if (thrown instanceof DOMException) throw thrown;
        reportUnreadable();
      });
      if (!ids) continue;
      moved.set(...ids);
      if (ids[0] !== ids[1]) reportCopy();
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
