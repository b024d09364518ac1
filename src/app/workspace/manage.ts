// What the visitor can do to the open project as a whole.
import type { Project } from '../../base/project.ts';
import { NAME_LENGTH } from '../../share/extras.ts';
import { causeOf, notify } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { Draft } from '../storage/draft.ts';
import { keeperOnScreen, openAsWork, openDefault, openDraft } from './open.ts';
import { titleOf } from './title.ts';

export function nameOnScreen(): string {
  const { name, project } = useSession.getState();
  return name ?? titleOf(project);
}

/** Opens the project on screen, or an earlier state of it, as a new piece of work. */
export function duplicate(project: Project = useSession.getState().project): void {
  const { origin, trusted } = useSession.getState();
  const name = `${nameOnScreen().slice(0, NAME_LENGTH - 5)} copy`;
  openAsWork(project, origin, `This is a copy of “${nameOnScreen()}”, kept in this browser.`, { name, trusted });
}

export async function deleteOpenWork(): Promise<void> {
  const draft = keeperOnScreen();
  if (!(draft instanceof Draft)) return;
  const name = nameOnScreen();
  const { file } = useSession.getState();
  try {
    await draft.discard();
  } catch (thrown) {
    return notify({ key: 'delete', tone: 'error', text: `The project was not deleted: ${causeOf(thrown)}.` });
  }
  await openDefault();
  const action = { label: 'Undo', run: () => openDraft(draft, file) };
  notify({
    key: `work ${draft.id}`,
    tone: 'info',
    text: `Deleted “${name}” from this browser.`,
    action,
    lasts: 'page',
  });
}
