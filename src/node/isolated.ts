// Serves each request in a process of its own. Dawn's native code prints warnings straight to stdout, where they would
// break the JSON; a driver can crash; and closing a device waits for its work. None of that reaches this process.
import { fork } from 'node:child_process';
import type { Diagnostic } from '../base/diagnostic.ts';
import { AssayError } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { AnswerOf, Controls, EventOf, RequestOf, Server } from '../engine/protocol.ts';
import type { EngineSetup } from './dawn.ts';
import { noAdapterMessage, WITHOUT_DAWN } from './requirements.ts';
import { tether } from './tether.ts';

/** The first message to gpu-process.ts. The only other is `stop`. */
export interface Job {
  project: Project;
  request: RequestOf;
  setup: EngineSetup;
}

/** The messages from it. An answer or a failure is the last. */
export type GpuMessage = { event: EventOf } | { answer: AnswerOf } | { failure: Diagnostic[] };

const KEPT_LOG_LENGTH = 2000;
/** Dawn follows a warning with the places in its own source that it passed through. */
const DAWN_FRAME = /^\s+at .*\n?/gm;

async function serveIsolated(job: Job, { signal, stop, onEvent }: Controls = {}): Promise<AnswerOf> {
  signal?.throwIfAborted();
  // Only a search has more to say once it is stopped. Anything else may be deep in a long case, and is not waited for.
  const searches = job.request.kind === 'tune' || job.request.kind === 'export';
  if (stop?.aborted && !searches) return { status: 'stopped' };
  // The bundle has that file beside this one.
  const child = fork(new URL('gpu-process.js', import.meta.url), {
    // A project's folder must have no say in which libraries are loaded.
    cwd: new URL('.', import.meta.url),
    // For base/memory.ts.
    execArgv: ['--expose-gc'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
    // A terminal sends Ctrl-C to the whole group of processes, and what happens to this one is for `stop` to say.
    detached: stop !== undefined,
    ...{ windowsHide: true },
  });
  tether(child);
  let log = '';
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-KEPT_LOG_LENGTH)));
  const withLog = (message: string): string => `${message}\n${log.replace(DAWN_FRAME, '')}`.trimEnd();
  let started = false;
  const over = new AbortController();

  const answered = new Promise<AnswerOf>((resolve, reject) => {
    const receive = async (message: GpuMessage): Promise<void> => {
      if (over.signal.aborted) return;
      if ('failure' in message) throw AssayError.of(message.failure);
      if ('answer' in message) {
        if (message.answer.status === 'no-adapter') throw new AssayError('no-adapter', withLog(noAdapterMessage()));
        return resolve(message.answer);
      }
      started = true;
      onEvent?.(message.event);
    };
    child.on('message', (message: GpuMessage) => void receive(message).catch(reject));
    child.on('error', reject);
    child.on('close', (status, killedBy) => {
      const ended = `The process that runs kernels ended early (${killedBy ?? `status ${status}`}).`;
      const advice =
        started || job.setup.simulator ? '' : ` Dawn or a driver failed while it was loading. ${WITHOUT_DAWN}`;
      resolve({ status: 'crashed', message: withLog(ended + advice) });
    });
    signal?.addEventListener('abort', () => reject(signal.reason), { signal: over.signal });
    if (!searches) stop?.addEventListener('abort', () => resolve({ status: 'stopped' }), { signal: over.signal });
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
