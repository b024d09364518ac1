// Starts and cancels checks, and keeps what they found true to the text.
import type { Counterexample } from '../../check/summary.ts';
import { rewrite } from '../files/rewrite.ts';
import { cancelJob } from '../runs/jobs.ts';
import { choose, core, refresh, startLongJob, vouch } from '../runs/runner.ts';
import { useRun } from '../runs/store.ts';
import { AFTER_EDIT_MS } from '../runs/useCore.ts';
import type { CheckEvent } from '../worker/check.ts';
import { useWorkspace } from '../workspace/store.ts';
import { useChecking } from './activity.ts';
import type { VariantReport } from './exam.ts';
import './markers.ts';
import { UNCHECKED, useChecks } from './store.ts';

const NOTES = {
  done: null,
  cancelled: 'An edit or a tuning cancelled the check.',
  broken: 'The check broke off.',
};

const say = (note: string | null): void => useChecks.setState({ note });

function amend(
  wanted: (report: VariantReport) => boolean,
  change: (report: VariantReport) => Partial<VariantReport>,
): void {
  useChecks.setState(({ reports }) => ({
    reports: reports.map((report) =>
      report.state === 'running' && wanted(report) ? { ...report, ...change(report) } : report,
    ),
  }));
}

function begin({ kernel: outline, selection, revisions, printing }: CheckEvent & { kind: 'start' }): void {
  const { name: kernel, variants } = outline;
  // An edit would have cancelled the job, so this is the text that it has.
  const { project } = useWorkspace.getState();
  const others = useChecks.getState().reports.filter((report) => report.kernel !== kernel || selection.variant);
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
  useChecks.setState({ reports, known: { project, revisions } });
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
  if (useChecking.getState().progress || useWorkspace.getState().opening === 0) return;
  if (useRun.getState().adapter === null) return;
  vouch();
  const request = { choice: useRun.getState().choice, narrow: useChecks.getState().narrow, variant };
  useChecks.setState({ picked: variant ?? null, note: null });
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
  const { project } = useWorkspace.getState();
  const outcome = await core().addCase(kernel, found.case);
  if (useWorkspace.getState().project !== project) return say('The text changed meanwhile, so nothing was written.');
  if (!outcome.ok) return say(`Nothing was written. ${outcome.diagnostics[0]!.message}`);
  const { file, text, name, at } = outcome.value;
  rewrite([[file, text]], at);
  choose({ kernel, case: name, dtypes: found.from.dtypes });
  useChecks.setState(({ added }) => ({ added: new Map(added).set(found, name) }));
  say(`The case \`${name}\` is now in \`${file}\`, and is chosen above. The editor can undo it.`);
}

let asking: ReturnType<typeof setTimeout> | undefined;

async function askRevisions(): Promise<void> {
  const { project } = useWorkspace.getState();
  const revisions = await core().revisions();
  if (useWorkspace.getState().project === project) useChecks.setState({ known: { project, revisions } });
}

useWorkspace.subscribe((now, before) => {
  if (now.project === before.project && now.opening === before.opening) return;
  clearTimeout(asking);
  if (now.opening !== before.opening) return useChecks.setState(UNCHECKED);
  const { reports, note } = useChecks.getState();
  // Whoever cancels a check by typing goes on typing, and reads why afterwards.
  if (note !== null && note !== NOTES.cancelled) say(null);
  if (reports.length > 0) asking = setTimeout(() => void askRevisions(), AFTER_EDIT_MS);
});
