// Starts and cancels checks, and keeps what they found true to the text.
import type { Counterexample } from '../../check/summary.ts';
import { writeResult } from '../files/actions.ts';
import { abandonJob, choose, mayStart, requestJob } from '../session/runs.ts';
import { core, type JobEnding } from '../session/scheduler.ts';
import { update, useSession } from '../session/store.ts';
import type { JobEvent, OverviewEvent } from '../worker/jobs.ts';
import { chosenKernel } from '../worker/outline.ts';
import './markers.ts';
import type { VariantReport } from './verdict.ts';

export interface Checks {
  /** The latest of each variant that has been checked. */
  reports: VariantReport[];
  narrow: boolean;
  /** The variant that the visitor chose to see. */
  picked: string | null;
  /** The names under which shrunk cases were written into the contract. */
  added: Map<Counterexample, string>;
}

const say = (note: string | null): void => update('notes', { check: note });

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

function begin({ outline, selection, revisions }: OverviewEvent): void {
  const checked = chosenKernel(outline.kernels, selection);
  if (!checked) return;
  const { name: kernel, variants } = checked;
  // An edit would have cancelled the job, so this is the text that it has.
  const { project } = useSession.getState();
  const others = useSession.getState().check.reports.filter((report) => report.kernel !== kernel || selection.variant);
  const own = variants.flatMap(({ name: variant, files }): VariantReport[] => {
    if (variant !== (selection.variant ?? variant))
      return others.filter((report) => report.kernel === kernel && report.variant === variant);
    const foreign = variants.flatMap((other) => other.files).filter((path) => !files.includes(path));
    const revision = revisions.get(kernel)!.get(variant)!;
    const prints = files.some((path) => outline.printing.includes(path));
    return [
      { kernel, variant, revision, project, prints, foreign, selection, results: [], summary: null, state: 'running' },
    ];
  });
  const reports = [...others.filter((report) => report.kernel !== kernel), ...own];
  update('check', { reports });
}

function onEvent(event: JobEvent<'check'>): void {
  if (event.kind === 'overview') begin(event);
  else if (event.kind === 'result') {
    amend(
      ({ variant }) => variant === event.result.variant,
      ({ results }) => ({ results: [...results, event.result] }),
    );
  } else if (event.kind === 'summary') {
    amend(
      ({ variant }) => variant === event.summary.variant,
      () => ({ summary: event.summary, state: 'done' }),
    );
  }
}

function onEnd({ status }: JobEnding<'check'>): void {
  const state = status === 'done' ? 'done' : 'cancelled';
  amend(
    () => true,
    () => ({ state }),
  );
}

export function startCheck(variant?: string): void {
  if (!mayStart('check')) return;
  const session = useSession.getState();
  const choice = { ...session.choice, ...(!session.check.narrow && { case: null, dtypes: null }), variant };
  update('check', { picked: variant ?? null });
  requestJob({ kind: 'check', choice }, { onEvents: (events) => events.forEach(onEvent), onEnd });
}

export function cancelCheck(id: number): void {
  abandonJob(id);
  say('The check was cancelled.');
}

/** Writes a shrunk case into the contract, and runs it. */
export async function keep(kernel: string, found: Counterexample): Promise<void> {
  const written = await writeResult(core().addCase(kernel, found.case), say);
  if (!written) return;
  const { file, name } = written;
  choose({ kernel, case: name, dtypes: found.from.dtypes });
  update('check', ({ added }) => ({ added: new Map(added).set(found, name) }));
  say(`The case \`${name}\` is now in \`${file}\`, and is chosen above. The editor can undo it.`);
}
