// Applies what a link holds beside its files: the view, and the sender's timings.
import { kindOf, normalPath, type Project } from '../../base/project.ts';
import type { SharedView, Timings } from '../../share/extras.ts';
import { decodeLink, hasLink } from '../../share/link.ts';
import { showFile } from '../session/files.ts';
import { showPanel, usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { STARTING } from '../session/scheduler.ts';
import { update, useSession, watchSession, type Session } from '../session/store.ts';
import { countProblems } from '../worker/outline.ts';
import { glanceAt } from '../workspace/glance.ts';
import { recallEntry } from '../workspace/open.ts';

/** A plain link in a frame counts too, since whoever frames one means to show that project and no other. */
export const EMBEDDED = new URLSearchParams(location.search).has('embed') || (self !== top && hasLink(location.href));

/** The most cases, times keys, that a link may run without a click. Trust is for each alone, and not for their sum. */
const MAX_PROBLEMS = 24;

export interface LinkState {
  /** The open project as its link had it; null if it is not from one. */
  project: Project | null;
  timings: Timings | undefined;
}

/** Whether the run has got past asking if the project may run without a click. */
function isPastTrustGate({ phase, job }: Session): boolean {
  return phase === 'running' ? job?.progress !== STARTING : phase !== 'waiting';
}

/** A panel does work of its own, and so do more cases. Both wait until the project is known to be light. */
function restore(view: SharedView): void {
  const choice = { kernel: view.kernel, case: view.case ?? undefined, dtypes: view.dtypes ?? undefined };
  const before = usePage.getState().panel;
  useSession.setState({ choice });
  const stopWaiting = useSession.subscribe((run) => {
    if (!isPastTrustGate(run)) return;
    stopWaiting();
    if (run.heldReason !== null) return showPanel('Results');
    if (view.panel !== undefined && usePage.getState().panel === before) showPanel(view.panel);
    if (run.choice !== choice) return;
    const problems = countProblems(run.outline?.kernels ?? [], { ...choice, case: view.case, dtypes: view.dtypes });
    if (problems > 1 && problems <= MAX_PROBLEMS) choose({ case: view.case, dtypes: view.dtypes });
  });
  useSession.getState().closed.addEventListener('abort', stopWaiting);
}

function applyLink(returning: boolean): void {
  const { origin, project } = useSession.getState();
  if (origin !== 'link' || !hasLink(location.href)) return;
  const opened = decodeLink(location.href);
  if (!opened.ok) return;
  const { view, timings } = opened;
  update('link', { project, timings });
  if (!view) return;
  const file = normalPath(view.file ?? '');
  // A teacher may press Share with the solution open.
  const isHidden = file === glanceAt(project).solution || (EMBEDDED && kindOf(file) === 'data');
  if (!returning && project.has(file) && !isHidden) showFile(file);
  restore(view);
}

export function followLinks(): void {
  watchSession({
    onOpen() {
      // After a reload, the tab's own file comes before the link's.
      const returning = recallEntry()?.place.kind === 'link';
      // The address follows the opening at once. Until then it may hold the link of the project before.
      queueMicrotask(() => applyLink(returning));
    },
  });
}
