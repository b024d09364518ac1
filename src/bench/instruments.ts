// What a benchmark asks of the engine, and the limit on how long it waits for that.
import type { Project } from '../base/project.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import type { Peaks, TuneOptions, TuneReport } from '../tune/types.ts';
import type { Progress, Result } from '../verify/result.ts';
import type { Selection } from '../verify/select.ts';

export interface RunOptions {
  selection?: Selection;
  live: boolean;
  timing?: boolean;
  signal: AbortSignal;
  onResult?(result: Result): void;
  onProgress?(progress: Progress): void;
}

export interface Instruments {
  adapter: AdapterDetails;
  /** The browser's user agent, or the build of Dawn. */
  runtime: string;
  isLost(): boolean;
  /** Null where the adapter cannot run the probes. */
  peaks(signal: AbortSignal): Promise<Peaks | null>;
  run(project: Project, options: RunOptions): Promise<{ results: Result[] }>;
  tune(project: Project, options: TuneOptions): Promise<TuneReport>;
}

/** In seconds. */
export const now = (): number => performance.now() / 1000;

/** Gives `work` a signal that aborts at `deadline`, or with `signal`. Undefined if it rejected for the deadline. */
export async function until<T>(
  deadline: number,
  signal: AbortSignal,
  work: (ending: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), Math.max(0, 1000 * (deadline - now())));
  try {
    return await work(AbortSignal.any([signal, late.signal]));
  } catch (thrown) {
    signal.throwIfAborted();
    if (late.signal.aborted) return undefined;
    throw thrown;
  } finally {
    clearTimeout(timer);
  }
}
