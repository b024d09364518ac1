// Opening a project never writes anything. Its first edit makes it a piece of the visitor's work, saved on its own.
// The served folder is the exception: it has a keeper of its own, which is the only way to the disk.
import { dequal } from 'dequal/lite';
import * as z from 'zod/mini';
import { create } from 'zustand';
import { BLANK } from '../../base/blank.ts';
import type { Project } from '../../base/project.ts';
import { decodeLink, hasLink, hasReports } from '../../share/link.ts';
import { firstFile } from '../session/files.ts';
import { causeOf, notify, showPanel } from '../session/page.ts';
import { openSession, useSession, watchSession, type Session } from '../session/store.ts';
import { Draft, SAVE_MS, type Keeper } from '../storage/draft.ts';
import { findWork, guardExit, listWork, recoverWork } from '../storage/library.ts';
import type { Work, WorkOrigin } from '../storage/schema.ts';
import { fetchExample, FIRST_EXAMPLE, FOLDER_URL } from './sources.ts';

// Which project a tab shows is kept in its history entry. So each tab comes back to its own after a reload, and Back
// leads to the project that was open before.

const PLACE = z.union([
  z.object({ kind: z.literal('saved'), id: z.string() }),
  z.object({ kind: z.literal('example'), id: z.string() }),
  z.object({ kind: z.literal('link'), url: z.string() }),
  z.object({ kind: z.enum(['folder', 'new', 'welcome']) }),
]);
const ENTRY = z.object({ place: PLACE, file: z.nullable(z.string()) });

type Place = z.infer<typeof PLACE>;
type Entry = z.infer<typeof ENTRY>;

export function recallEntry(): Entry | undefined {
  return ENTRY.safeParse(history.state).data;
}

/** A link stays in the address bar only while it is what the screen shows. */
function remember(entry: Entry): void {
  const url = new URL(location.href);
  // A report's link shows over the project, and bench/control.ts takes it away.
  if (!hasReports(url.href)) url.hash = entry.place.kind === 'link' ? new URL(entry.place.url).hash : '';
  history.replaceState(entry, '', url);
}

const NOUNS: Record<Place['kind'], string> = {
  saved: 'Your saved work',
  example: 'The example',
  welcome: 'The example',
  link: 'The link',
  folder: 'The served folder',
  new: 'A new project',
};

/** Whether the open project came as a first visit's. An edit does not end that, which would move the editor. */
export const useWelcome = create<boolean>(() => false);

let current: { keeper: Keeper; place: Place } | undefined;
let requests = 0;

function draftOf(origin: WorkOrigin, project: Project, name?: string): Draft {
  return new Draft({ project, origin, name, trusted: origin === 'example' || origin === 'new' });
}

async function load(place: Place): Promise<Keeper> {
  switch (place.kind) {
    case 'saved': {
      const draft = await findWork(place.id);
      if (!draft) throw new Error('It was deleted, or cannot be read.');
      return draft;
    }
    case 'example':
      return draftOf('example', await fetchExample(place.id));
    case 'welcome':
      return draftOf('example', await fetchExample(FIRST_EXAMPLE.id));
    case 'link': {
      const decoded = decodeLink(place.url);
      if (!decoded.ok) throw new Error(decoded.message);
      return draftOf('link', decoded.project, decoded.name);
    }
    case 'folder':
      if (!FOLDER_URL) throw new Error('This server no longer serves one.');
      return (await import('./disk/served.ts')).servedFolder(FOLDER_URL);
    case 'new':
      return draftOf('new', BLANK);
  }
}

function show(keeper: Keeper, place: Place, file: string | null): void {
  current = { keeper, place };
  if (keeper instanceof Draft) {
    keeper.onMove = () => {
      if (current?.keeper !== keeper) return;
      moveTo({ kind: 'saved', id: keeper.id });
      useSession.setState({ name: keeper.work.name });
    };
  }
  const { project, origin, trusted, name } = keeper.work;
  const shown = file !== null && project.has(file) ? file : firstFile(project);
  openSession({ project, origin, trusted, name, served: place.kind === 'folder', file: shown });
  useWelcome.setState(place.kind === 'welcome');
  moveTo(place);
}

function moveTo(place: Place): void {
  current!.place = place;
  useSession.setState({ savedAs: place.kind === 'saved' ? place.id : null });
  remember({ place, file: useSession.getState().file });
}

/** Gives `place` a history entry of its own. */
function advanceTo(place: Place): void {
  if (current && !dequal(place, current.place)) history.pushState(null, '');
}

/** Resolves to false if the place cannot be opened. The screen then stays as it is, and a notice says why. */
export function openPlace(place: Place, file: string | null = null): Promise<boolean> {
  return visit(place, file, 'new');
}

async function visit(place: Place, file: string | null = null, entry: 'new' | 'same' = 'same'): Promise<boolean> {
  const request = ++requests;
  try {
    const keeper = await load(place);
    if (request !== requests) return true;
    if (entry === 'new') advanceTo(place);
    show(keeper, place, file);
    // It was picked to be seen running, whichever tab the last project was left on.
    if (entry === 'new' && (place.kind === 'example' || place.kind === 'new')) showPanel('Results');
    return true;
  } catch (thrown) {
    notify({ key: 'open', tone: 'error', text: `${NOUNS[place.kind]} could not be opened. ${causeOf(thrown)}.` });
    if (current) moveTo(current.place);
    return false;
  }
}

/** What takes the edits to the project on screen. */
export function keeperOnScreen(): Keeper | undefined {
  return current?.keeper;
}

/** Saves a draft at once, and shows it. */
export function openDraft(draft: Draft, file: string | null = null): void {
  requests++;
  draft.change(draft.work);
  const place: Place = { kind: 'saved', id: draft.id };
  advanceTo(place);
  show(draft, place, file);
}

/**
 * Opens files that have no other place to come back from, so they are saved at once. What was open stays as it is.
 * `leftOut` says which files did not come along.
 */
export function openAsWork(
  project: Project,
  origin: WorkOrigin,
  text: string,
  about?: Pick<Work, 'name' | 'trusted'>,
  leftOut = '',
): void {
  const before = current && { place: current.place, file: useSession.getState().file };
  // A port is trusted no more than the contract that it came from.
  openDraft(new Draft({ project, origin, trusted: false, ...about }));
  const action = before && { label: 'Go back', run: () => void openPlace(before.place, before.file) };
  notify({ key: 'open', tone: 'info', text: text + leftOut, action, lasts: leftOut ? 'project' : undefined });
}

/** Opens what a new tab would. */
export async function openDefault(): Promise<void> {
  if (FOLDER_URL && (await visit({ kind: 'folder' }))) return;
  const before = requests;
  const [latest] = await listWork();
  if (requests !== before) return;
  if (latest && (await visit({ kind: 'saved', id: latest.id }))) return;
  if (!(await visit({ kind: 'welcome' }, FIRST_EXAMPLE.file))) await visit({ kind: 'new' });
}

function saveEdits(now: Session, before: Session): void {
  if (!current) return;
  const { keeper, place } = current;
  const { project, origin, trusted, name, served } = now;
  const edited = project !== before.project || name !== before.name;
  if (edited || ((served || place.kind === 'saved') && trusted !== before.trusted)) {
    keeper.change({ project, origin, trusted, name });
  }
  if (edited && !served && place.kind !== 'saved') moveTo({ kind: 'saved', id: keeper.id });
  else if (now.file !== before.file) moveTo(place);
}

/** Shows what another tab has saved of the work on screen, so that the next edit here makes no fork. */
async function catchUp(): Promise<void> {
  const keeper = current?.keeper;
  if (document.hidden || !(keeper instanceof Draft) || current?.place.kind !== 'saved') return;
  const head = (await listWork()).find((stored) => keeper.isBehind(stored));
  const latest = head && (await findWork(head.id));
  // The visitor may have typed, or opened something else, meanwhile.
  if (latest && current.keeper === keeper && keeper.isBehind(head))
    show(latest, current.place, useSession.getState().file);
}

function catchUpTwice(): void {
  void catchUp();
  // The tab that was just left may have yet to save its last edit.
  setTimeout(() => void catchUp(), 2 * SAVE_MS);
}

/** What the address bar and the history entry ask for. */
function asked(): Entry | undefined {
  const entry = recallEntry();
  return hasLink(location.href) ? { place: { kind: 'link', url: location.href }, file: entry?.file ?? null } : entry;
}

export async function startWorkspace(): Promise<void> {
  watchSession({ onChange: saveEdits });
  guardExit();
  addEventListener('focus', catchUpTwice);
  document.addEventListener('visibilitychange', catchUpTwice);
  // It comes for a new fragment too.
  addEventListener('popstate', () => {
    const entry = asked();
    if (entry) void visit(entry.place, entry.file);
    else if (current) moveTo(current.place);
  });

  const entry = asked();
  const moved = await recoverWork();
  // The menus work from the first paint, and what was picked there meanwhile comes first.
  if (requests > 0) return;
  if (entry?.place.kind === 'saved') entry.place.id = moved.get(entry.place.id) ?? entry.place.id;
  if (!entry || !(await visit(entry.place, entry.file))) await openDefault();
}
