// Applies what a link holds beside its files: the view, and the sender's timings. After a reload the tab's own view comes first.
import { kindOf, normalPath, type Project } from '../../base/project.ts';
import type { Timings } from '../../share/extras.ts';
import { decodeLink, hasLink } from '../../share/link.ts';
import { showFile } from '../session/files.ts';
import { update, useSession, watchSession } from '../session/store.ts';
import { glanceAt } from '../workspace/glance.ts';
import { recallEntry } from '../workspace/open.ts';
import { keepViewThroughReloads } from './reload.ts';
import { restoreView } from './view.ts';

/** A plain link in a frame counts too, since whoever frames one means to show that project and no other. */
export const EMBEDDED = new URLSearchParams(location.search).has('embed') || (self !== top && hasLink(location.href));

export interface LinkState {
  /** The open project as its link had it; null if it is not from one. */
  project: Project | null;
  timings: Timings | undefined;
}

function applyLink(returning: boolean, restored: boolean): void {
  const { origin, project } = useSession.getState();
  if (origin !== 'link' || !hasLink(location.href)) return;
  const opened = decodeLink(location.href);
  if (!opened.ok) return;
  const { view, timings } = opened;
  update('link', { project, timings });
  if (!view) return;
  const file = normalPath(view.file ?? '');
  // A teacher may press Share with the solution open, or the contract, which has the hints.
  const { lesson, solution } = glanceAt(project);
  const isHidden = file === solution || file === lesson || (EMBEDDED && kindOf(file) === 'data');
  if (!returning && project.has(file) && !isHidden) showFile(file);
  if (!restored) restoreView(view);
}

export function followLinks(): void {
  const restoreAfterReload = EMBEDDED ? undefined : keepViewThroughReloads();
  watchSession({
    onOpen() {
      // After a reload, the tab's own file comes before the link's.
      const returning = recallEntry()?.place.kind === 'link';
      // The address follows the opening at once. Until then it may hold the link of the project before.
      queueMicrotask(() => applyLink(returning, restoreAfterReload?.() ?? false));
    },
  });
}
