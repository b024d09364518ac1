// Serves each request in a process of its own. Dawn's native code prints warnings straight to stdout, where they would
// break the JSON; a driver can crash; and closing a device waits for its work. None of that reaches this process.
import { fork } from 'node:child_process';
import { error, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { AssayError } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { AnswerOf, Controls, EventOf, RequestOf, Server, ValueOf } from '../engine/protocol.ts';
import { keyOf } from '../verify/result.ts';
import type { EngineSetup } from './dawn.ts';
import { tether } from './tether.ts';

/** The first message to gpu-process.ts. The only other is `stop`. */
export interface Job {
  project: Project;
  request: RequestOf;
  setup: EngineSetup;
}

/** The messages from it. An answer or a failure is the last. */
export type GpuMessage = { event: EventOf } | { answer: AnswerOf } | { failure: Diagnostic[] };

export const NO_ADAPTER =
  'No WebGPU adapter was found. Install a driver for your GPU, or Chrome or Chromium, whose software adapter Assay then uses. VK_ICD_FILENAMES, if set, must name a driver that works. With `--adapter simulator`, `run` and `check` need no adapter.';
const KEPT_LOG_LENGTH = 2000;

/** What the events of a request whose process died amount to. */
function salvage({ kind }: RequestOf, events: EventOf[], diagnostics: Diagnostic[]): ValueOf {
  const results = events.flatMap((event) => (event.kind === 'result' ? event.result : []));
  const audits = events.flatMap((event) => (event.kind === 'summary' ? event.summary : []));
  const decisions = events.flatMap((event) => (event.kind === 'decision' ? event.decision : []));
  // A run reports a result again once it is timed.
  const latest = [...new Map(results.map((result) => [keyOf(result), result])).values()];
  if (kind === 'run') return { results: latest, diagnostics };
  if (kind === 'check') return { results, audits, diagnostics };
  if (kind === 'tune') return { decisions, diagnostics };
  return kind === 'export' ? { made: null, diagnostics } : null;
}

async function serveIsolated(job: Job, { signal, stop, onEvent }: Controls = {}): Promise<AnswerOf> {
  signal?.throwIfAborted();
  // The bundle has that file beside this one.
  const child = fork(new URL('gpu-process.js', import.meta.url), {
    // A project's folder must have no say in which libraries are loaded.
    cwd: new URL('.', import.meta.url),
    execArgv: [],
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
  const kept: EventOf[] = [];
  const over = new AbortController();

  const answered = new Promise<AnswerOf>((resolve, reject) => {
    const receive = async (message: GpuMessage): Promise<void> => {
      if ('failure' in message) throw AssayError.of(message.failure);
      if ('answer' in message) {
        if (message.answer.status === 'no-adapter') throw new AssayError('no-adapter', withLog(NO_ADAPTER));
        return resolve(message.answer);
      }
      if (['adapter', 'result', 'summary', 'decision'].includes(message.event.kind)) kept.push(message.event);
      onEvent?.(message.event);
    };
    child.on('message', (message: GpuMessage) => void receive(message).catch(reject));
    child.on('error', reject);
    child.on('close', (status, killedBy) => {
      const message = withLog(`The process that runs kernels ended early (${killedBy ?? `status ${status}`}).`);
      if (kept.length === 0) return reject(new AssayError('crashed', message));
      resolve({ status: 'done', value: salvage(job.request, kept, [error('crashed', message, startOf(''))]) });
    });
    signal?.addEventListener('abort', () => reject(signal.reason), { signal: over.signal });
  });
  // A send fails only if the process has ended, which is reported above.
  const send = (message: Job | 'stop'): boolean => child.send(message, () => {});
  send(job);
  if (stop?.aborted) send('stop');
  stop?.addEventListener('abort', () => send('stop'), { signal: over.signal });
  return answered.finally(() => {
    over.abort();
    child.kill('SIGKILL');
  });
}

export function isolatedServer(setup: EngineSetup): Server {
  const serve = (project: Project, request: RequestOf, controls?: Controls): Promise<AnswerOf> =>
    serveIsolated({ project, request, setup }, controls);
  return serve as Server;
}
