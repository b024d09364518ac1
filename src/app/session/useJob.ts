// How a component gets work from the worker: a job, which takes the device, or a query, which does not.
import { dequal } from 'dequal/lite';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { JobKind, JobRequest, JobValue } from '../worker/jobs.ts';
import type { Queries } from '../worker/worker.ts';
import { faultText, notify } from './page.ts';
import { abandonJob, requestJob } from './runs.ts';
import { core, runningJob, stopJob, type JobEnding, type JobName, type RunningJob } from './scheduler.ts';
import { isStale, type Basis } from './stale.ts';
import { DEBOUNCE_MS, useSession } from './store.ts';

/** Longer than the debounce, so that the worker gives a live run's verdict before it turns to a panel. */
const AFTER_EDIT_MS = DEBOUNCE_MS + 100;

type Query = { [Name in keyof Queries]: { query: Name; args: Parameters<Queries[Name]> } }[keyof Queries];
type Request = Query | JobRequest;

type DataOf<R> = R extends Query
  ? Awaited<ReturnType<Queries[R['query']]>>
  : R extends JobRequest
    ? JobValue<R['kind']>
    : never;
type EndingOf<R> = JobEnding<R extends JobRequest ? R['kind'] : JobKind>;

interface Options<R> {
  /** What the data depends on beside the request, compared by identity. It is the project's text unless given. */
  about?: unknown;
  /** A job also starts unasked, whenever its data is stale and a run has left the device free. A query always does. */
  live?: boolean;
  onEnd?(ending: EndingOf<R>): void;
}

interface Job<R> {
  /** The latest that came. It stays while the next is made. */
  data: DataOf<R> | undefined;
  /** The request that `data` answers. */
  answered: R | undefined;
  /** `data` is not of the request and the text as they are now. */
  stale: boolean;
  /** Null unless the job has the device. */
  progress: RunningJob['progress'] | null;
  /** How the latest job ended. It is undefined before the first, and while one goes on. */
  ending: EndingOf<R> | undefined;
  /** Takes the device, for the request or for a changed one. */
  start(change?: Partial<JobRequest>): void;
  /** Ends the job early, with what it has. */
  stop(): void;
}

/** A request, and what it was about when it was sent. */
type Sent<R> = Basis & { request: R };

/** Requests are compared by value, and a null one asks nothing. A job that is left running on unmount is abandoned. */
export function useJob<const R extends Request>(wanted: R | null, options: Options<R> = {}): Job<R> {
  const about = useSession(({ project }) => ('about' in options ? options.about : project));
  const [request, setRequest] = useState(wanted);
  if (!dequal(request, wanted)) setRequest(wanted);
  const [held, setHeld] = useState<Sent<R> & { data: DataOf<R> }>();
  const [tried, setTried] = useState<Sent<R> & { id: number; ending?: EndingOf<R> }>();
  const progress = useSession(({ job }) => (job && job.id === tried?.id && !tried.ending ? job.progress : null));
  const stale = isStale(held, { request, about });

  const query = stale && request !== null && 'query' in request ? (request as R & Query) : null;
  const delay = held && held.about !== about ? AFTER_EDIT_MS : 0;
  useEffect(() => {
    if (!query) return;
    let isWanted = true;
    const timer = setTimeout(() => {
      const ask = core()[query.query] as unknown as (...args: unknown[]) => Promise<DataOf<R>>;
      ask(...query.args).then(
        (data) => isWanted && setHeld({ request: query, about, data }),
        (thrown) => notify({ key: 'panel', tone: 'error', text: faultText(thrown) }),
      );
    }, delay);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query, about, delay]);

  const latest = useRef<number>(undefined);
  function send(change?: Partial<JobRequest>): number | undefined {
    // The text may have changed since this render, if the caller first waited for something.
    const { project, trusted } = useSession.getState();
    const sent = { request: request!, about: 'about' in options ? about : project };
    const id = requestJob({ ...request, ...change } as JobRequest, {
      onEnd(ending) {
        if (ending.status === 'done') setHeld({ ...sent, data: ending.value as DataOf<R> });
        setTried({ ...sent, trusted, id: id!, ending: ending as EndingOf<R> });
        options.onEnd?.(ending as EndingOf<R>);
      },
    });
    if (id !== undefined) setTried({ ...sent, trusted, id: (latest.current = id) });
    return id;
  }
  useEffect(() => () => void (latest.current !== undefined && abandonJob(latest.current)), []);

  // One that came to its end, with data or without, is not tried again unasked, until the project is trusted.
  const ended = tried?.ending !== undefined && tried.ending.status !== 'cancelled';
  const settledRun = useSession(({ phase, run, trusted }) => {
    const due = options.live && request !== null && (!ended || isStale(tried, { request, about, trusted }));
    return due && phase === 'done' ? run : null;
  });
  const startLive = useEffectEvent(() => send({ live: true }));
  useEffect(() => {
    const id = settledRun === null ? undefined : startLive();
    return () => void (id !== undefined && abandonJob(id));
  }, [settledRun, request, about]);

  const start = (change?: Partial<JobRequest>): void => void send(change);
  return { data: held?.data, answered: held?.request, stale, progress, ending: tried?.ending, start, stop: stopJob };
}

export function useBusy(name: JobName): boolean {
  return useSession((session) => runningJob(session, name) !== null);
}
