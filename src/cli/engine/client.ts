// Runs the engine in a process of its own. Dawn's native code prints warnings straight to stdout, where they would
// break the JSON; a driver can crash; and closing a device waits for its work. None of that reaches the command.
import { fork } from 'node:child_process';
import { error, startOf, type Diagnostic } from '../../base/diagnostic.ts';
import type { CheckSummary } from '../../check/summary.ts';
import type { CheckReport, CheckResult } from '../../check/types.ts';
import { keyOf } from '../../engine/result.ts';
import type { Progress, Report, Result } from '../../engine/types.ts';
import type { ExportReport } from '../../export/export.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import { tether } from '../../node/tether.ts';
import type { Decision, Peaks, TuneEvent, TuneReport } from '../../tune/types.ts';
import { CannotStart } from '../output.ts';
import { ROOT } from '../paths.ts';
import { showStatus } from '../terminal.ts';
import { STOP, type Job, type Notice } from './messages.ts';

type Finished<T> = T & { adapter: AdapterDetails };

const KEPT_LOG_LENGTH = 2000;
const NO_ADAPTER =
  'No WebGPU adapter was found. Install a driver for your GPU, or Chrome or Chromium, whose software adapter Assay then uses. VK_ICD_FILENAMES, if set, must name a driver that works.';

function showProgress({ label, fraction }: Progress): void {
  showStatus(`${Math.round(100 * fraction)}% ${label}`);
}

/** `hear` ends the job by returning something. `salvage` makes what it can of a job whose process died. */
function apart<T>(
  job: Job,
  onNotice: (notice: Notice) => T | void,
  salvage: (diagnostics: Diagnostic[]) => T,
  stop?: AbortSignal,
): Promise<Finished<T>> {
  const child = fork(new URL('process.ts', import.meta.url), {
    // tsx obeys the working folder's tsconfig.json, and a project's folder must have no say in what is imported.
    cwd: ROOT,
    execArgv: ['--import', 'tsx'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
    // A terminal sends Ctrl-C to the whole group of processes, and one that is to keep its best so far must live.
    detached: stop !== undefined,
    ...{ windowsHide: true },
  });
  tether(child);
  let log = '';
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-KEPT_LOG_LENGTH)));
  const withLog = (message: string): string => `${message}\n${log}`.trimEnd();

  let adapter: AdapterDetails | undefined;
  const finished = new Promise<Finished<T>>((resolve, reject) => {
    child.on('message', (notice: Notice) => {
      if (notice.kind === 'usage') return reject(new CannotStart('usage', notice.message));
      if (notice.kind === 'no-adapter') return reject(new CannotStart('no-adapter', withLog(NO_ADAPTER)));
      if (notice.kind === 'adapter') adapter = notice.adapter;
      if (notice.kind === 'progress') showProgress(notice.progress);
      const outcome = onNotice(notice);
      if (outcome) resolve({ adapter: adapter!, ...outcome });
    });
    child.on('error', reject);
    child.on('close', (status, signal) => {
      const message = withLog(`The process that runs kernels ended early (${signal ?? `status ${status}`}).`);
      if (adapter === undefined) return reject(new CannotStart('crashed', message));
      resolve({ adapter, ...salvage([error('crashed', message, startOf(''))]) });
    });
  });
  // A send fails only if the process has ended, which is reported above.
  child.send(job, () => {});
  stop?.addEventListener('abort', () => child.send(STOP, () => {}));
  return finished.finally(() => {
    child.kill('SIGKILL');
    showStatus('');
  });
}

export function runApart(job: Job): Promise<Finished<Report>> {
  const soFar = new Map<string, Result>();
  const onNotice = (notice: Notice): Report | void => {
    if (notice.kind === 'report') return notice.report;
    if (notice.kind === 'result') soFar.set(keyOf(notice.result), notice.result);
  };
  return apart(job, onNotice, (diagnostics) => ({ results: [...soFar.values()], diagnostics }));
}

export function checkApart(job: Job): Promise<Finished<CheckReport>> {
  const results: CheckResult[] = [];
  const audits: CheckSummary[] = [];
  const onNotice = (notice: Notice): CheckReport | void => {
    if (notice.kind === 'report') return notice.report as CheckReport;
    if (notice.kind === 'result') results.push(notice.result as CheckResult);
    if (notice.kind === 'audit') audits.push(notice.summary);
  };
  return apart(job, onNotice, (diagnostics) => ({ results, audits, diagnostics }));
}

type Tuned = TuneReport & { peaks: Peaks | null };

export function tuneApart(job: Job, onEvent: (event: TuneEvent) => void, stop: AbortSignal): Promise<Finished<Tuned>> {
  const decisions: Decision[] = [];
  const onNotice = (notice: Notice): Tuned | void => {
    if (notice.kind === 'tuned') return { ...notice.report, peaks: notice.peaks };
    if (notice.kind !== 'event') return;
    if (notice.event.kind === 'decision') decisions.push(notice.event.decision);
    onEvent(notice.event);
  };
  return apart(job, onNotice, (diagnostics) => ({ decisions, diagnostics, peaks: null }), stop);
}

export function exportApart(job: Job): Promise<Finished<ExportReport>> {
  const onNotice = (notice: Notice): ExportReport | void => {
    if (notice.kind === 'exported') return notice.report;
    if (notice.kind === 'event' && notice.event.kind === 'progress') showProgress(notice.event.progress);
  };
  return apart(job, onNotice, (diagnostics) => ({ made: null, diagnostics }));
}
