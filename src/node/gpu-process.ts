// The process that holds the GPU: see isolated.ts. It serves one request, and its parent then ends it.
import { AssayError } from '../base/outcome.ts';
import { serve } from '../engine/protocol.ts';
import { openEngine } from './dawn.ts';
import type { GpuMessage, Job } from './isolated.ts';
import { sleepBetweenPolls } from './polling.ts';

const stopping = new AbortController();

function send(message: GpuMessage): void {
  process.send!(message);
}

async function work({ project, request, setup }: Job): Promise<void> {
  try {
    const engine = await openEngine(setup);
    send({
      answer: await serve(engine, project, request, { stop: stopping.signal, onEvent: (event) => send({ event }) }),
    });
  } catch (thrown) {
    if (!(thrown instanceof AssayError)) throw thrown;
    send({ failure: thrown.diagnostics });
  }
}

sleepBetweenPolls();
// An orderly exit would wait for whatever the GPU is still doing.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.on('message', (job: Job | 'stop') => (job === 'stop' ? stopping.abort() : void work(job)));
