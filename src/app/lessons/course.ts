// The lessons that come with Assay, and the way back to a student's work on any lesson.
import { lessons } from 'virtual:projects';
import { notify } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { openPlace } from '../workspace/open.ts';
import { readProgress, recordProgress } from './progress.ts';

export interface BuiltIn {
  /** Its contract's `lesson.id`. That has no number, so progress outlives a change of order. */
  id: string;
  example: string;
  number: number;
  title: string;
}

/** In the order of their folders. Tabs remember a folder's name, so a lesson between two others gets a letter. */
export const COURSE: BuiltIn[] = lessons
  .toSorted((a, b) => a.id.localeCompare(b.id))
  .map(({ id, title }, i) => ({ id: id.replace(/^\w+-/, 'assay/'), example: id, number: i + 1, title }));

export function builtIn(id: string | undefined): BuiltIn | undefined {
  return COURSE.find((lesson) => lesson.id === id);
}

/** Resolves to whether there was work to open. */
export async function resume(id: string): Promise<boolean> {
  const work = readProgress(id, 'work');
  if (work === undefined) return false;
  if (work === useSession.getState().savedAs || (await openPlace({ kind: 'saved', id: work }))) return true;
  recordProgress(id, 'work', undefined);
  return false;
}

export async function openLesson({ id, example }: BuiltIn): Promise<void> {
  if (!(await resume(id))) await openPlace({ kind: 'example', id: example });
}

/** The work that is left stays saved. */
export async function startOver({ id, example }: BuiltIn): Promise<void> {
  const { savedAs } = useSession.getState();
  const work = readProgress(id, 'work');
  if (!(await openPlace({ kind: 'example', id: example }))) return;
  recordProgress(id, 'work', undefined);
  recordProgress(id, 'hints', undefined);
  if (savedAs === null) return;
  const run = (): void => {
    recordProgress(id, 'work', readProgress(id, 'work') ?? work);
    void openPlace({ kind: 'saved', id: savedAs });
  };
  const action = { label: 'Go back', run };
  notify({ key: 'open', tone: 'info', text: 'This is the starter again. Your last try is still saved.', action });
}
