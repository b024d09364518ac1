import { showStatus } from './terminal.ts';

/** npm hands on a signal that the terminal has sent here already. */
const ECHO_MS = 500;

/** Ctrl-C, and what `timeout` and CI runners send at a time limit. */
export const ENDING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** The first of these signals aborts the `stop` that `work` gets, and another ends the command. */
export async function stoppable<T>(signals: NodeJS.Signals[], work: (stop: AbortSignal) => Promise<T>): Promise<T> {
  const stopping = new AbortController();
  let first = Infinity;
  const interrupted = (): void => {
    if (performance.now() - first > ECHO_MS) process.exit(130);
    first = Math.min(first, performance.now());
    stopping.abort();
    showStatus('Stopping with what there is so far. Press Ctrl-C again to quit.');
  };
  for (const signal of signals) process.on(signal, interrupted);
  try {
    return await work(stopping.signal);
  } finally {
    // An echo must not end the command before it has printed.
    if (!stopping.signal.aborted) for (const signal of signals) process.off(signal, interrupted);
  }
}
