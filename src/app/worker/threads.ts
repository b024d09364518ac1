// The worker's job for the Threads panel.
import type { ThreadsReport, ThreadsRequest } from '../../threads/record.ts';
import { job } from './calls.ts';
import type { Turn } from './turn.ts';

async function record(
  { engine, project, signal, stop, emit }: Turn<ThreadsReport>,
  request: ThreadsRequest,
): Promise<void> {
  try {
    emit(await engine.threads(project, request, AbortSignal.any([signal, stop])));
  } catch (thrown) {
    if (!stop.aborted) throw thrown;
  }
}

export const threadCalls = { recordThreads: job(record) };
