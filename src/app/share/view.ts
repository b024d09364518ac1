// Where the visitor is in a project, as a link or a reload carries it.
import { contractsOf } from '../../base/project.ts';
import type { SharedView } from '../../share/extras.ts';
import { VIEWS } from '../registry/browsing.tsx';
import { showFile } from '../session/files.ts';
import { showPanel, usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { STARTING } from '../session/scheduler.ts';
import { update, useSession, type Session } from '../session/store.ts';
import { panelNamed } from '../session/tabs.ts';
import { chosenVariant } from '../session/variant.ts';
import { countProblems, selectionOf } from '../worker/outline.ts';
import { glanceAt } from '../workspace/glance.ts';

/** The most cases, times keys, that a link may run without a click. Trust is for each alone, and not for their sum. */
const MAX_PROBLEMS = 24;

export function currentView(): SharedView {
  const session = useSession.getState();
  const { outline, choice, file, debug, layout, focus } = session;
  const { panel, registryView } = usePage.getState();
  // What the pickers show, since the choice may name a case that is gone.
  const shown = outline?.kernels.length ? selectionOf(outline.kernels, choice) : choice;
  const parts: Record<string, string | null> = { Debug: debug.view, Layout: layout.operand, Registry: registryView };
  return {
    file: file ?? undefined,
    panel,
    part: parts[panel] ?? undefined,
    kernel: shown.kernel,
    variant: chosenVariant(session)?.name ?? focus.variant ?? undefined,
    case: choice.case === null ? null : shown.case,
    dtypes: choice.dtypes === null ? null : shown.dtypes,
  };
}

/** Released links name the About panel, whose prose now stands beside its contract. */
function showProse(): void {
  const { project, file } = useSession.getState();
  if (glanceAt(project).lesson !== undefined) return;
  const contracts = contractsOf(project);
  const contract = contracts.find((path) => path === file) ?? contracts[0];
  if (contract !== undefined) showFile(contract);
  usePage.setState({ prose: true });
}

function showPlace({ panel: name, part }: SharedView): void {
  const panel = panelNamed(name);
  if (panel === 'Debug' && part === 'one') update('debug', { view: 'one' });
  if (panel === 'Layout' && part) update('layout', { operand: part });
  if (panel === 'Registry') usePage.setState({ registryView: VIEWS.find((view) => view === part) ?? 'Coverage' });
  if (name === 'About') showProse();
  if (name !== undefined) showPanel(panel ?? 'Results');
}

/** Whether the run has got past asking if the project may run without a click. */
function isPastTrustGate({ phase, job }: Session): boolean {
  return phase === 'running' ? job?.progress !== STARTING : phase !== 'waiting';
}

/** A panel does work of its own, and so do more cases. Both wait until the project is known to be light. */
export function restoreView(view: SharedView): void {
  const choice = { kernel: view.kernel, case: view.case ?? undefined, dtypes: view.dtypes ?? undefined };
  const before = usePage.getState().panel;
  useSession.setState({ choice });
  update('focus', { variant: view.variant ?? null });
  const stopWaiting = useSession.subscribe((run) => {
    if (!isPastTrustGate(run)) return;
    stopWaiting();
    if (run.heldReason !== null) return showPanel('Results');
    if (usePage.getState().panel === before) showPlace(view);
    if (run.choice !== choice) return;
    const problems = countProblems(run.outline?.kernels ?? [], { ...choice, case: view.case, dtypes: view.dtypes });
    if (problems > 1 && (run.trusted || problems <= MAX_PROBLEMS)) choose({ case: view.case, dtypes: view.dtypes });
  });
  useSession.getState().closed.addEventListener('abort', stopWaiting);
}
