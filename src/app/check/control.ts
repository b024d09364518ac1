// Starts and cancels checks, and keeps what they found true to the text.
import type { Counterexample } from '../../check/summary.ts';
import { writeResult } from '../files/actions.ts';
import { showPanel } from '../session/page.ts';
import { abandonJob, choose, mayStart, requestJob } from '../session/runs.ts';
import { core, type JobEnding, type JobListener } from '../session/scheduler.ts';
import type { Basis } from '../session/stale.ts';
import { kernelOf, update, useSession } from '../session/store.ts';
import { chooseVariant, chosenVariant } from '../session/variant.ts';
import type { JobEvent, OverviewEvent } from '../worker/jobs.ts';
import { chosenKernel } from '../worker/outline.ts';
import './markers.ts';
import { verdictOf, type VariantReport } from './verdict.ts';

export interface Checks {
  /** The latest of each variant that has been checked. */
  reports: VariantReport[];
  /** Finished ones that others have replaced, the latest first. An undo or another choice of case may bring one back. */
  earlier: VariantReport[];
  /** The text and the choice on which no check is to start by itself, since one was cancelled or broke off. */
  declined: Basis | null;
  narrow: boolean;
  /** The names under which shrunk cases were written into the contract, by their text. */
  added: Map<string, string>;
}

const MOST_EARLIER = 16;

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

/** Replaces the list of reports, and remembers the finished ones that leave it. */
export function setReports(reports: VariantReport[]): void {
  update('check', (before) => {
    const left = [...before.reports, ...before.earlier].filter((report) => !reports.includes(report));
    return { reports, earlier: left.filter(({ state }) => state === 'done').slice(0, MOST_EARLIER) };
  });
}

function begin({ outline, selection, revisions }: OverviewEvent, live: boolean): void {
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
    const basis = { kernel, variant, revision, project, foreign };
    return [{ ...basis, prints, live, selection, results: [], summary: null, state: 'running' }];
  });
  setReports([...others.filter((report) => report.kernel !== kernel), ...own]);
}

function onEvent(event: JobEvent<'check'>, live: boolean): void {
  if (event.kind === 'overview') begin(event, live);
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

function decline(): void {
  const { project, choice } = useSession.getState();
  update('check', { declined: { project, request: choice } });
}

function onEnd({ status }: JobEnding<'check'>): void {
  // Starting again would only end the same way.
  if (status !== 'done' && status !== 'cancelled' && status !== 'stopped') decline();
  const state = status === 'done' ? 'done' : 'cancelled';
  amend(
    () => true,
    () => ({ state }),
  );
}

function listenerFor(live: boolean): JobListener<'check'> {
  return { onEvents: (events) => events.forEach((event) => onEvent(event, live)), onEnd };
}

/** Checks one variant on the cases and dtypes that the run had, if the device is free. */
export function startLiveCheck(variant: string): void {
  requestJob({ kind: 'check', choice: { ...useSession.getState().choice, variant }, live: true }, listenerFor(true));
}

/** Goes to a variant that a check broke, unless the chosen one is such. */
function chooseBroken(): void {
  const session = useSession.getState();
  const broken = session.check.reports
    .filter((report) => report.kernel === kernelOf(session)?.name && verdictOf(report).status === 'broken')
    .map(({ variant }) => variant);
  if (broken[0] && !broken.includes(chosenVariant(session)?.name ?? '')) chooseVariant(broken[0]);
}

export function startCheck(variant?: string): void {
  if (!mayStart('check')) return;
  const session = useSession.getState();
  const choice = { ...session.choice, ...(!session.check.narrow && { case: null, dtypes: null }), variant };
  if (variant) chooseVariant(variant);
  requestJob(
    { kind: 'check', choice },
    {
      ...listenerFor(false),
      onEnd(ending) {
        onEnd(ending);
        // A choice that was made meanwhile stands.
        if (!variant && ending.status === 'done' && useSession.getState().focus === session.focus) chooseBroken();
      },
    },
  );
}

/** Shows the Check panel, and checks one variant. */
export function openCheck(variant: string): void {
  showPanel('Check');
  startCheck(variant);
}

export function cancelCheck(id: number): void {
  decline();
  abandonJob(id);
  say('The check was cancelled.');
}

/** Writes a shrunk case into the contract, and runs it. */
export async function keep(kernel: string, found: Counterexample): Promise<void> {
  const written = await writeResult(core().addCase(kernel, found.case), say);
  if (!written) return;
  const { file, name } = written;
  choose({ kernel, case: name, dtypes: found.from.dtypes });
  update('check', ({ added }) => ({ added: new Map(added).set(found.text, name) }));
  say(`The case \`${name}\` is in \`${file}\`, and is chosen above.`);
}
