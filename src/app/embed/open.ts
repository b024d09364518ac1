// An embed holds its link's project in memory. It never starts the workspace, which is what reads and saves work.
import { decodeLink } from '../../share/link.ts';
import { firstFile } from '../session/files.ts';
import { dismiss, notify } from '../session/page.ts';
import { openSession, useSession } from '../session/store.ts';

function openLink(): void {
  const opened = decodeLink(location.href);
  if (!opened.ok) return notify({ topic: 'open', tone: 'error', text: opened.message });
  dismiss('open');
  const { project } = opened;
  openSession({ project, origin: 'link', trusted: false, file: firstFile(project) });
}

/** Returns its undoing. */
export function followLink(): () => void {
  if (useSession.getState().id === 0) openLink();
  addEventListener('hashchange', openLink);
  return () => removeEventListener('hashchange', openLink);
}
