// Starts and cancels checks, and keeps what they found true to the text.
import type { Counterexample } from '../../check/summary.ts';
import { rewrite } from '../files/rewrite.ts';
import { cancelJob } from '../runs/jobs.ts';
import { choose, core, refresh, startLongJob, trust } from '../runs/runner.ts';
import { AFTER_EDIT_MS } from '../runs/useCore.ts';
import { usePage } from '../session/page.ts';
import { update, useSession, watchSession } from '../session/store.ts';
import type { CheckEvent } from '../worker/check.ts';
import { useChecking } from './activity.ts';
import type { VariantReport } from './exam.ts';
import './markers.ts';
import type { Known } from './since.ts';

export interface Checks {
  /** The latest of each variant that has been checked. */
  reports: VariantReport[];
  known: Known;
  narrow: boolean;
  /** The variant that the visitor chose to see. */
  picked: string | null;
  /** The names under which shrunk cases were written into the contract. */
  added: Map<Counterexample, string>;
  /** What came of the last thing that was done here. Names in backticks are code. */
  note: string | null;
}

const NOTES = {
  done: null,
  cancelled: 'An edit or a tuning cancelled the check.',
  broken: 'The check broke off.',
};

const say = (note: string | null): void => update('check', { note });

function amend(
  wanted: (report: VariantReport) => boolean,
  change: (report: VariantReport) => Partial<VariantReport>,
): void {
  update('check', ({ reports }) => ({
    reports: reports.map((report) =>
      report.state === 'running' && wanted(report) ? { ...report, ...change(report) } : report,
    ),
  }));
}

function begin({ kernel: outline, selection, revisions, printing }: CheckEvent & { kind: 'start' }): void {
  const { name: kernel, variants } = outline;
  // An edit would have cancelled the job, so this is the text that it has.
  const { project } = useSession.getState();
  const others = useSession.getState().check.reports.filter((report) => report.kernel !== kernel || selection.variant);
  const own = variants.flatMap(({ name: variant, files }): VariantReport[] => {
    if (variant !== (selection.variant ?? variant))
      return others.filter((report) => report.kernel === kernel && report.variant === variant);
    const foreign = variants.flatMap((other) => other.files).filter((path) => !files.includes(path));
    const revision = revisions.get(kernel)!.get(variant)!;
    const prints = files.some((path) => printing.includes(path));
    return [
      { kernel, variant, revision, project, prints, foreign, selection, results: [], summary: null, state: 'running' },
    ];
  });
  const reports = [...others.filter((report) => report.kernel !== kernel), ...own];
  update('check', { reports, known: { project, revisions } });
}

function onEvent(event: CheckEvent): void {
  if (event.kind === 'start') begin(event);
  else if (event.kind === 'progress') useChecking.setState({ progress: event.progress });
  else if (event.kind === 'result') {
    amend(
      ({ variant }) => variant === event.result.variant,
      ({ results }) => ({ results: [...results, event.result] }),
    );
  } else if (event.kind === 'audit') {
    amend(
      ({ variant }) => variant === event.summary.variant,
      () => ({ summary: event.summary, state: 'done' }),
    );
  } else close('cancelled', 'Run cancelled the check.');
}

function close(state: VariantReport['state'], note: string | null): void {
  amend(
    () => true,
    () => ({ state }),
  );
  if (note) say(note);
}

export function startCheck(variant?: string): void {
  if (useChecking.getState().progress || useSession.getState().id === 0) return;
  if (usePage.getState().adapter === null) return;
  trust();
  const request = { choice: useSession.getState().choice, narrow: useSession.getState().check.narrow, variant };
  update('check', { picked: variant ?? null, note: null });
  useChecking.setState({ progress: { label: 'Starting', fraction: 0 } });
  startLongJob<CheckEvent>({
    name: 'check',
    start: (core, id) => core.check(id, request),
    onEvent,
    end(how) {
      useChecking.setState({ progress: null });
      close(how === 'done' ? 'done' : 'cancelled', NOTES[how]);
    },
  });
}

export function cancelCheck(): void {
  cancelJob();
  say('The check was cancelled.');
  refresh();
}

/** Writes a shrunk case into the contract, and runs it. */
export async function keep(kernel: string, found: Counterexample): Promise<void> {
  const { project } = useSession.getState();
  const outcome = await core().addCase(kernel, found.case);
  if (useSession.getState().project !== project) return say('The text changed meanwhile, so nothing was written.');
  if (!outcome.ok) return say(`Nothing was written. ${outcome.diagnostics[0]!.message}`);
  const { file, text, name, at } = outcome.value;
  rewrite([[file, text]], at);
  choose({ kernel, case: name, dtypes: found.from.dtypes });
  update('check', ({ added }) => ({ added: new Map(added).set(found, name) }));
  say(`The case \`${name}\` is now in \`${file}\`, and is chosen above. The editor can undo it.`);
}

let asking: ReturnType<typeof setTimeout> | undefined;

async function askRevisions(): Promise<void> {
  const { project } = useSession.getState();
  const revisions = await core().revisions();
  if (useSession.getState().project === project) update('check', { known: { project, revisions } });
}

watchSession({
  onChange({ project, check }, before) {
    if (project === before.project) return;
    clearTimeout(asking);
    // Whoever cancels a check by typing goes on typing, and reads why afterwards.
    if (check.note !== null && check.note !== NOTES.cancelled) say(null);
    if (check.reports.length > 0) asking = setTimeout(() => void askRevisions(), AFTER_EDIT_MS);
  },
});
