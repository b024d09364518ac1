// Opening a project never writes anything. Its first edit makes it a piece of the visitor's work, saved on its own.
import type { Project } from '../../base/project.ts';
import { hasLink } from '../../share/link.ts';
import { causeOf, dismiss, notify } from '../notices/store.ts';
import { Draft } from '../storage/draft.ts';
import { guardExit, listWork, loadWork, recoverWork } from '../storage/library.ts';
import type { Origin } from '../storage/schema.ts';
import { BLANK } from './blank.ts';
import { recall, remember, type Entry, type Place } from './place.ts';
import { fetchExample, fetchFolder, FIRST_EXAMPLE, FOLDER_URL, readLink } from './sources.ts';
import { firstFile, useWorkspace } from './store.ts';
import { titleOf } from './title.ts';

const FIRST_PLACE: Place = { kind: 'example', id: FIRST_EXAMPLE };
const NOUNS = { saved: 'Your saved work', example: 'The example', link: 'The link', folder: 'The served folder' };

let current: { draft: Draft; place: Place } | undefined;
let requests = 0;

function draftOf(origin: Origin, project: Project): Draft {
  return new Draft({ project, origin, trusted: origin === 'example' || origin === 'new' });
}

async function load(place: Place): Promise<Draft> {
  switch (place.kind) {
    case 'saved':
      return loadWork(place.id);
    case 'example':
      return draftOf('example', await fetchExample(place.id));
    case 'link':
      return draftOf('link', readLink(place.url));
    case 'folder':
      return draftOf('folder', await fetchFolder());
    case 'new':
      return draftOf('new', BLANK);
  }
}

function show(draft: Draft, place: Place, file: string | null): void {
  current = { draft, place };
  draft.onMove = () => {
    if (current?.draft === draft) moveTo({ kind: 'saved', id: draft.id });
  };
  const { project } = draft.work;
  useWorkspace.setState(({ opening }) => ({
    ...draft.work,
    opening: opening + 1,
    file: file !== null && project.has(file) ? file : firstFile(project),
    target: null,
  }));
  moveTo(place);
}

function moveTo(place: Place): void {
  current!.place = place;
  useWorkspace.setState({ savedAs: place.kind === 'saved' ? place.id : null });
  remember({ place, file: useWorkspace.getState().file });
}

/** Resolves to false if the place cannot be opened. The screen then stays as it is, and a notice says why. */
export async function open(place: Place, file: string | null = null): Promise<boolean> {
  const request = ++requests;
  try {
    const draft = await load(place);
    if (request !== requests) return true;
    if (current) dismiss('open');
    show(draft, place, file);
    return true;
  } catch (thrown) {
    const noun = place.kind === 'new' ? 'A new project' : NOUNS[place.kind];
    notify({ topic: 'open', tone: 'error', text: `${noun} could not be opened. ${causeOf(thrown)}.` });
    if (current) moveTo(current.place);
    return false;
  }
}

/** Opens files that have no other place to come back from, so they are saved at once. What was open stays as it is. */
export function openAsWork(project: Project, origin: Origin, text: string): void {
  const before = current && { place: current.place, file: useWorkspace.getState().file };
  // A port is trusted no more than the contract that it came from.
  const draft = new Draft({ project, origin, trusted: false });
  requests++;
  draft.change(draft.work);
  show(draft, { kind: 'saved', id: draft.id }, null);
  const action = before && { label: 'Go back', run: () => void open(before.place, before.file) };
  notify({ topic: 'open', tone: 'info', text, action });
}

export async function deleteOpenWork(): Promise<void> {
  const { draft } = current!;
  if (!(await draft.discard())) return;
  if (!(await open(FIRST_PLACE))) await open({ kind: 'new' });
  const restore = (): void => {
    const again = new Draft(draft.work);
    again.change(draft.work);
    show(again, { kind: 'saved', id: again.id }, null);
  };
  const text = `Deleted “${titleOf(draft.work.project)}” from this browser.`;
  notify({ topic: `work ${draft.id}`, tone: 'info', text, action: { label: 'Undo', run: restore } });
}

function saveEdits(): void {
  useWorkspace.subscribe((now, before) => {
    if (!current || now.opening !== before.opening) return;
    const { draft, place } = current;
    const edited = now.project !== before.project;
    if (edited || (place.kind === 'saved' && now.trusted !== before.trusted)) {
      draft.change({ project: now.project, origin: now.origin, trusted: now.trusted });
    }
    if (edited && place.kind !== 'saved') moveTo({ kind: 'saved', id: draft.id });
    else if (now.file !== before.file) moveTo(place);
  });
}

/** What the address bar and the history entry ask for. */
function asked(): Entry | undefined {
  const entry = recall();
  return hasLink(location.href) ? { place: { kind: 'link', url: location.href }, file: entry?.file ?? null } : entry;
}

export async function startWorkspace(): Promise<void> {
  saveEdits();
  guardExit();
  addEventListener('hashchange', () => {
    const entry = asked();
    if (entry) void open(entry.place, entry.file);
    else if (current) moveTo(current.place);
  });

  const entry = asked();
  const moved = await recoverWork();
  if (entry?.place.kind === 'saved') entry.place.id = moved.get(entry.place.id) ?? entry.place.id;
  if (entry && (await open(entry.place, entry.file))) return;
  if (FOLDER_URL && (await open({ kind: 'folder' }))) return;
  const [latest] = await listWork();
  if (latest && (await open({ kind: 'saved', id: latest.id }))) return;
  if (!(await open(FIRST_PLACE))) await open({ kind: 'new' });
}
