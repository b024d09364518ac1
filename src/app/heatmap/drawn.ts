// Fetches a result's outputs from the worker. That follows its verdict, and never holds it up.
import type { OutputView } from '../../verify/compare.ts';
import { subjectOf, type Subject } from '../../verify/result.ts';
import { core } from '../session/scheduler.ts';
import { useSession, type Row } from '../session/store.ts';

export interface Drawn extends Pick<Row, 'key' | 'run'> {
  subject: Subject;
  /** Null where the worker no longer has them: a run of several cases keeps those of the last alone. */
  views: OutputView[] | null;
}

let fetching: { key: string; run: number; closed: AbortSignal; done: Promise<void> } | undefined;

export function draw({ key, run }: Pick<Row, 'key' | 'run'>): Promise<void> {
  const { closed } = useSession.getState();
  if (fetching?.key !== key || fetching.run !== run || fetching.closed !== closed) {
    const subject = subjectOf(key);
    const done = core()
      .outputs(subject)
      .then((views) => {
        if (!closed.aborted) useSession.setState({ drawn: { key, run, subject, views } });
      });
    fetching = { key, run, closed, done };
  }
  return fetching.done;
}
