// The folder of `assay serve DIR`. Once opened it goes on following and saving, whatever is on screen. Edits that the
// disk lacks are also a draft in the browser, which is deleted when the disk has them.
import * as z from 'zod/mini';
import { kindOf, type Project } from '../../../base/project.ts';
import { folderProject } from '../../../contract/folder.ts';
import { namer } from '../../files/actions.ts';
import { replaceProject } from '../../session/files.ts';
import { causeOf, notify, usePage } from '../../session/page.ts';
import { useSession } from '../../session/store.ts';
import { Draft, type Keeper } from '../../storage/draft.ts';
import { findWork, listWork } from '../../storage/library.ts';
import { HistoryRecorder } from '../../storage/recorder.ts';
import type { Work } from '../../storage/schema.ts';
import { titleOf } from '../title.ts';
import { Mirror, withFile } from './mirror.ts';
import { Refused, remoteAt } from './remote.ts';
import { report, type ConflictChoice, type Trouble } from './report.ts';

// The files of a served folder that were made or opened in the page. They stay in its project though no contract names them.

const PATHS = z.array(z.string());

const keyFor = (folder: string): string => `assay.made.${folder}`;

function readMade(folder: string): Set<string> {
  try {
    return new Set(PATHS.parse(JSON.parse(localStorage.getItem(keyFor(folder)) ?? '[]')));
  } catch {
    return new Set();
  }
}

/** Notes that these files have come and gone, beside what other tabs have noted. */
function noteMade(folder: string, added: string[], gone: string[]): void {
  const paths = [...new Set([...readMade(folder), ...added])].filter((path) => !gone.includes(path));
  try {
    localStorage.setItem(keyFor(folder), JSON.stringify(paths));
  } catch {
    // The files are on disk all the same, and show again once a contract names them.
  }
}

/** Asking, unlike watching, also works on network and container mounts. */
const POLL_MS = 500;
const SAVE_MS = 250;
const SETTLE_MS = 100;

class ServedFolder implements Keeper {
  readonly #mirror: Mirror;
  readonly #recorder = new HistoryRecorder();
  readonly #made: Set<string>;
  #draft?: Draft;
  #trusted = false;
  /** Whether the page has been edited since it last took the disk's changes. */
  #typed = false;
  #trouble?: Trouble;
  #timer?: ReturnType<typeof setTimeout>;
  /** When the next round is, or undefined during one. */
  #dueAt?: number;

  constructor(readonly id: string) {
    this.#made = readMade(id);
    this.#mirror = new Mirror(remoteAt(id), {
      onPull: (before) => this.#show(before),
      onSend: () => this.#keepOwed(),
      settle: () => new Promise((resolve) => setTimeout(resolve, SETTLE_MS)),
    });
  }

  get work(): Work {
    return { project: this.#mirror.project, origin: 'folder', trusted: this.#trusted };
  }

  async start(): Promise<this> {
    await this.#mirror.pull(this.#made);
    const left = (await listWork()).find(({ owed }) => owed?.folder === this.id);
    const draft = left && (await findWork(left.id));
    if (draft?.work.owed) {
      this.#mirror.resume(draft.work.owed.files, draft.work.project);
      this.#draft = draft;
    }
    this.#noteMade([]);
    this.#report();
    this.#schedule(0);
    // A hidden page's timers may wait a minute, and the visitor who leaves it may be off to the other editor.
    document.addEventListener('visibilitychange', () => this.#hurry(0));
    return this;
  }

  change({ project, trusted }: Work): void {
    this.#trusted = trusted;
    if (project === this.#mirror.project) return;
    this.#recorder.note(this.#mirror.project, project);
    const added = [...project.keys()].filter((path) => !this.#mirror.project.has(path));
    this.#mirror.project = project;
    this.#noteMade(added);
    this.#typed = true;
    this.#keepOwed();
    this.#report();
    this.#hurry(SAVE_MS);
  }

  record(project?: Project): Promise<boolean> {
    if (project) this.#recorder.take(project);
    return this.#recorder.flush(this.id);
  }

  isFromDisk(path: string): boolean {
    return kindOf(path) !== 'contract' && !this.#made.has(path);
  }

  /** A file that no contract names any longer keeps its tab until the page is left, but is no part of a link. */
  shared(): Project {
    const { project } = this.#mirror;
    const named = new Set(folderProject([...project.keys()], () => project).paths);
    return new Map([...project].filter(([path]) => named.has(path) || this.#made.has(path)));
  }

  #noteMade(added: string[]): void {
    const gone = [...this.#made].filter((path) => !this.#mirror.project.has(path));
    for (const path of added) this.#made.add(path);
    for (const path of gone) this.#made.delete(path);
    if (added.length + gone.length > 0) noteMade(this.id, added, gone);
  }

  /** What loses goes into History, or into a file of its own where it cannot. */
  async #choose(path: string, choice: ConflictChoice): Promise<void> {
    const mirror = this.#mirror;
    const mine = mirror.project.get(path);
    const theirs = mirror.conflicts.get(path);
    const loser = choice === 'page' ? theirs?.content : mine;
    const inHistory = choice !== 'both' && (await this.record(withFile(mirror.project, path, loser)));
    if (mirror.project.get(path) !== mine || mirror.conflicts.get(path) !== theirs) return;
    const before = mirror.project;
    mirror.choose(path, choice === 'page' ? 'page' : 'disk');
    if (loser !== undefined) {
      const where = inHistory ? undefined : namer(before)(path);
      if (where) mirror.project = withFile(mirror.project, where, loser);
      this.#noteMade(where ? [where] : []);
      const text = `${choice === 'page' ? 'The disk’s' : 'This page’s'} \`${path}\` is kept ${where ? `as \`${where}\`` : 'in History'}.`;
      notify({ key: `chosen ${path}`, tone: 'info', text, lasts: 'project' });
    }
    this.#show(before);
    this.#keepOwed();
    this.#report();
    this.#hurry(0);
  }

  #show(before: Project): void {
    // An editor that had not seen the page's save has just written over it, for all that can be told.
    if (this.#typed) this.#recorder.take(before);
    if (before.size > 0) this.#recorder.note(before, this.#mirror.project);
    if (useSession.getState().served) replaceProject(this.#mirror.project);
    this.#typed = false;
  }

  #hurry(delay: number): void {
    if (this.#dueAt !== undefined && performance.now() + delay < this.#dueAt) this.#schedule(delay);
  }

  #schedule(delay: number): void {
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + delay;
    this.#timer = setTimeout(() => void this.#round(), delay);
  }

  async #round(): Promise<void> {
    this.#dueAt = undefined;
    const began = performance.now();
    try {
      // History is written while the server is away, too.
      await this.#mirror.pull().finally(() => void this.record());
      await this.#mirror.push();
      this.#trouble = undefined;
    } catch (thrown) {
      this.#trouble = thrown instanceof Refused ? { kind: 'refused', why: causeOf(thrown) } : { kind: 'away' };
    }
    this.#keepOwed();
    this.#report();
    // A folder that is slow to list is listed less often.
    const rest = Math.min(Math.max(POLL_MS, 4 * (performance.now() - began)), 4 * POLL_MS);
    this.#schedule(usePage.getState().disk.phase === 'saving' ? SAVE_MS : rest);
  }

  #keepOwed(): void {
    const { owed: files, project } = this.#mirror;
    const draft = this.#draft;
    if (files.length === 0) {
      this.#draft = undefined;
      // Where this fails, another tab has taken the draft up.
      return void draft?.discard().catch(() => {});
    }
    if (draft?.work.project === project && JSON.stringify(draft.work.owed?.files) === JSON.stringify(files)) return;
    const work = { ...this.work, name: `${titleOf(project)} (not on disk)`, owed: { folder: this.id, files } };
    (this.#draft ??= new Draft(work)).change(work);
  }

  #report(): void {
    report(this.#mirror, this.#trouble, this.#draft?.id, (path, choice) => this.#choose(path, choice));
  }
}

let opened: Promise<Keeper> | undefined;

export function servedFolder(address: string): Promise<Keeper> {
  opened ??= new ServedFolder(address).start();
  opened.catch(() => (opened = undefined));
  // These are wanted most when the server has gone, and could not be fetched then.
  void Promise.allSettled([import('../../files/zip-files.ts'), import('../dialogs/Dialogs.tsx')]);
  return opened;
}
