// Tells the visitor how the served folder stands.
import type { FileContent } from '../../../base/project.ts';
import { dismiss, notify, showDialog, usePage, type Notice } from '../../session/page.ts';
import type { Mirror } from './mirror.ts';

export type ConflictChoice = 'page' | 'disk' | 'both';

/** A file that the page and the disk have both changed. A side that has deleted it is undefined. */
interface Conflict {
  path: string;
  page?: FileContent;
  disk?: FileContent;
  choose(choice: ConflictChoice): Promise<void>;
}

export interface DiskState {
  phase: 'saved' | 'saving' | 'conflict' | 'refused' | 'away';
  conflict?: Conflict;
  /** The id under which the browser keeps the edits that the disk lacks. */
  keptAs?: string;
}

/** Why the folder as a whole cannot be reached. */
export type Trouble = { kind: 'away' } | { kind: 'refused'; why: string };

const KEPT = 'Your edits are kept in this browser';

const said = new Map<string, string | undefined>();

/** Once for each text, so that a notice stays dismissed. */
function say(key: string, text: string | undefined, action?: Notice['action']): void {
  if (said.get(key) === text) return;
  said.set(key, text);
  if (text === undefined) dismiss(key);
  else notify({ key, tone: 'error', text, action, lasts: 'page' });
}

function andMore({ size }: Map<string, unknown>): string {
  return size > 1 ? ` (and ${size - 1} more)` : '';
}

function failure({ refusals }: Mirror, trouble?: Trouble): string | undefined {
  if (trouble?.kind === 'away') {
    return `\`assay serve\` has stopped, or serves another folder. ${KEPT}, and go to the disk when it is back.`;
  }
  if (trouble) return `The served folder cannot be read: ${trouble.why}. ${KEPT}.`;
  const [first] = refusals;
  return first && `\`${first[0]}\`${andMore(refusals)} is not saved to disk: ${first[1]}. ${KEPT}.`;
}

export function report(
  mirror: Mirror,
  trouble: Trouble | undefined,
  keptAs: string | undefined,
  choose: (path: string, choice: ConflictChoice) => Promise<void>,
): void {
  const { conflicts, refusals, project } = mirror;
  const [path] = conflicts.keys();
  say('served', failure(mirror, trouble));
  say(
    'conflict',
    path && `\`${path}\`${andMore(conflicts)} changed both here and on disk. Neither is overwritten until you choose.`,
    { label: 'Choose', run: () => showDialog('conflict') },
  );
  const quiet = refusals.size > 0 ? 'refused' : mirror.owed.length > 0 ? 'saving' : 'saved';
  const phase = trouble?.kind ?? (path ? 'conflict' : quiet);
  const conflict = path
    ? {
        path,
        page: project.get(path),
        disk: conflicts.get(path)?.content,
        choose: (choice: ConflictChoice) => choose(path, choice),
      }
    : undefined;
  usePage.setState({ disk: { phase, conflict, keptAs } });
}
