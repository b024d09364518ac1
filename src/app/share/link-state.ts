// Applies what a link holds beside its files: the view, and the sender's timings.
import { create } from 'zustand';
import { kindOf, normalPath, type Project } from '../../base/project.ts';
import type { Timings, View } from '../../share/extras.ts';
import { decodeLink, hasLink } from '../../share/link.ts';
import { EMBEDDED } from '../embed/mode.ts';
import { showPanel, usePanel } from '../panel.ts';
import { choose } from '../runs/runner.ts';
import { useRun, type RunState } from '../runs/store.ts';
import { chosenKernel } from '../worker/outline.ts';
import { glanceAt } from '../workspace/glance.ts';
import { recall } from '../workspace/place.ts';
import { showFile, useWorkspace } from '../workspace/store.ts';

/** The most cases, times keys, that a link may run without a click. Consent is for each alone, and not for their sum. */
const MAX_PROBLEMS = 24;

interface LinkState {
  /** The open project as its link had it; null if it is not from one. */
  project: Project | null;
  timings: Timings | undefined;
}

export const useLinkState = create<LinkState>(() => ({ project: null, timings: undefined }));

let stopWaiting: (() => void) | undefined;

/** Whether the run has got past asking if the project may run without a click. */
function isJudged({ phase, progress }: RunState): boolean {
  return phase === 'running' ? progress !== null : phase !== 'waiting';
}

/** A panel does work of its own, and so do more cases. Both wait until the project is known to be light. */
function restore(view: View): void {
  const choice = { kernel: view.kernel, case: view.case ?? undefined, dtypes: view.dtypes ?? undefined };
  const before = usePanel.getState();
  useRun.setState({ choice });
  stopWaiting = useRun.subscribe((run) => {
    if (!isJudged(run)) return;
    stopWaiting?.();
    if (run.consent !== null) return showPanel('Results');
    if (view.panel !== undefined && usePanel.getState() === before) showPanel(view.panel);
    const kernel = chosenKernel(run.outline?.kernels ?? [], choice);
    if (!kernel || run.choice !== choice) return;
    const problems = (view.case === null ? kernel.cases.length : 1) * (view.dtypes === null ? kernel.keys.length : 1);
    if (problems > 1 && problems <= MAX_PROBLEMS) choose({ case: view.case, dtypes: view.dtypes });
  });
}

function arrive(returning: boolean): void {
  const { origin, project } = useWorkspace.getState();
  if (origin !== 'link' || !hasLink(location.href)) return;
  const opened = decodeLink(location.href);
  if (!opened.ok) return;
  const { view, timings } = opened;
  useLinkState.setState({ project, timings });
  if (!view) return;
  const file = normalPath(view.file ?? '');
  // A teacher may press Share with the solution open.
  const isHidden = file === glanceAt(project).solution || (EMBEDDED && kindOf(file) === 'data');
  if (!returning && project.has(file) && !isHidden) showFile(file);
  restore(view);
}

export function followLinks(): void {
  useWorkspace.subscribe((now, before) => {
    if (now.opening === before.opening) return;
    stopWaiting?.();
    useLinkState.setState({ project: null, timings: undefined });
    // After a reload, the tab's own file comes before the link's.
    const returning = recall()?.place.kind === 'link';
    // The address follows the opening at once. Until then it may hold the link of the project before.
    queueMicrotask(() => arrive(returning));
  });
}
