// Runs the engine in a process of its own. Dawn's native code prints warnings straight to stdout, where they would
// break the JSON; a driver can crash; and closing a device waits for its work. None of that reaches the command.
import { fork } from 'node:child_process';
import { error, startOf } from '../../base/diagnostic.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import type { Progress, Report, Result } from '../../run/types.ts';
import { CannotStart } from '../output.ts';
import { ROOT } from '../paths.ts';
import type { Job, Notice } from './messages.ts';

export interface FinishedRun extends Report {
  adapter: AdapterDetails;
}

const KEPT_LOG_LENGTH = 2000;
const NO_ADAPTER =
  'No WebGPU adapter was found. Install a driver for your GPU, or Chrome or Chromium, whose software adapter Assay then uses. VK_ICD_FILENAMES, if set, must name a driver that works.';

export function runApart(job: Job, onProgress: (progress: Progress) => void): Promise<FinishedRun> {
  const child = fork(new URL('process.ts', import.meta.url), {
    // tsx obeys the working folder's tsconfig.json, and a project's folder must have no say in what is imported.
    cwd: ROOT,
    execArgv: ['--import', 'tsx'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
  let log = '';
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-KEPT_LOG_LENGTH)));
  const withLog = (message: string): string => `${message}\n${log}`.trimEnd();

  let adapter: AdapterDetails | undefined;
  const soFar = new Map<string, Result>();
  const finished = new Promise<FinishedRun>((resolve, reject) => {
    child.on('message', (notice: Notice) => {
      switch (notice.kind) {
        case 'adapter':
          return (adapter = notice.adapter);
        case 'progress':
          return onProgress(notice.progress);
        case 'result': {
          const { kernel, variant, case: name, dtypes } = notice.result;
          return soFar.set(JSON.stringify([kernel, variant, name, dtypes]), notice.result);
        }
        case 'report':
          return resolve({ adapter: adapter!, ...notice.report });
        case 'usage':
          return reject(new CannotStart('usage', notice.message));
        case 'no-adapter':
          return reject(new CannotStart('no-adapter', withLog(NO_ADAPTER)));
      }
    });
    child.on('error', reject);
    child.on('close', (status, signal) => {
      const message = withLog(`The process that runs kernels ended early (${signal ?? `status ${status}`}).`);
      if (adapter === undefined) return reject(new CannotStart('crashed', message));
      resolve({ adapter, results: [...soFar.values()], diagnostics: [error('crashed', message, startOf(''))] });
    });
  });
  // A send fails only if the process has ended, which is reported above.
  child.send(job, () => {});
  return finished.finally(() => child.kill('SIGKILL'));
}
