// An embed holds its link's project in memory. It never starts the workspace, which is what reads and saves work.
import { decodeLink } from '../../share/link.ts';
import { dismiss, notify } from '../notices/store.ts';
import { firstFile, useWorkspace } from '../workspace/store.ts';

function openLink(): void {
  const opened = decodeLink(location.href);
  if (!opened.ok) return notify({ topic: 'open', tone: 'error', text: opened.message });
  dismiss('open');
  const { project } = opened;
  useWorkspace.setState(({ opening }) => ({
    project,
    origin: 'link',
    trusted: false,
    opening: opening + 1,
    file: firstFile(project),
    target: null,
  }));
}

/** Returns its undoing. */
export function followLink(): () => void {
  if (useWorkspace.getState().opening === 0) openLink();
  addEventListener('hashchange', openLink);
  return () => removeEventListener('hashchange', openLink);
}
