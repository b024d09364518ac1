// Follows a passing run with a check, while the page is in view and has nothing else to do. It is a live job, so an
// edit, Run and every other job cancel it. Variants go one at a time, and an interruption loses only the current one.
import { isRight } from '../../verify/result.ts';
import { cancelJob } from '../session/scheduler.ts';
import { isStale } from '../session/stale.ts';
import { kernelOf, useSession, watchSession, type Session } from '../session/store.ts';
import { setReports, startLiveCheck } from './control.ts';
import { speaksFor } from './outcome.ts';
import { verdictOf, type VariantReport } from './verdict.ts';

/** How long the device must have been free. A pause in the middle of typing a line is shorter. */
const IDLE_MS = 800;

let timer: ReturnType<typeof setTimeout> | undefined;

/** Whether the report leaves nothing to do for its variant's rows. */
function settles(report: VariantReport, session: Session): boolean {
  const own = session.rows.filter(({ result }) => result.variant === report.variant && isRight(result.verdict));
  const concluded = report.state === 'done' || verdictOf(report).status === 'broken';
  return concluded && own.length > 0 && own.every(({ result }) => speaksFor(report, result, session));
}

/** The variants that passed and have no outcome, with those of the file in the editor first. */
function dueVariants(session: Session): string[] {
  const { rows, check, file } = session;
  const due = (kernelOf(session)?.variants ?? []).filter(({ name }) => {
    const verdicts = rows.filter(({ result }) => result.variant === name).map(({ result }) => result.verdict);
    const passed = verdicts.some(isRight) && !verdicts.includes('fail') && !verdicts.includes('error');
    return passed && !check.reports.some((report) => report.variant === name && settles(report, session));
  });
  const edited = due.filter(({ files }) => files.includes(file ?? ''));
  return [...new Set([...edited, ...due])].map(({ name }) => name);
}

function restore(report: VariantReport, reports: VariantReport[]): void {
  const index = reports.findIndex(({ kernel, variant }) => kernel === report.kernel && variant === report.variant);
  setReports(index < 0 ? [...reports, report] : reports.with(index, report));
}

function reconsider(waitMs: number): void {
  clearTimeout(timer);
  const session = useSession.getState();
  const { phase, job, check, project, choice } = session;
  if (phase !== 'done' || job || document.hidden) return;
  const due = dueVariants(session);
  const known = check.earlier.find((report) => due.includes(report.variant) && settles(report, session));
  if (known) return restore(known, check.reports);
  if (due.length > 0 && isStale(check.declined, { project, request: choice }))
    timer = setTimeout(() => startLiveCheck(due[0]!), waitMs);
}

const isLiveCheck = ({ job }: Session): boolean => job?.name === 'check' && job.live;

const INPUTS = ['phase', 'job', 'check', 'project'] as const;

export function startLiveChecks(): void {
  watchSession({
    onOpen: () => clearTimeout(timer),
    onChange(now, before) {
      const goesOn = isLiveCheck(before) && now.check.reports.every(({ state }) => state !== 'cancelled');
      if (INPUTS.some((name) => now[name] !== before[name])) reconsider(goesOn ? 0 : IDLE_MS);
    },
  });
  document.addEventListener('visibilitychange', () => {
    if (document.hidden && isLiveCheck(useSession.getState())) cancelJob();
    reconsider(IDLE_MS);
  });
}
