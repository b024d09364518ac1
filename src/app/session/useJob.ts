// How a component gets work from the worker: a job, which takes the device, or a query, which does not.
import { dequal } from 'dequal/lite';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { JobKind, JobRequest, JobValue } from '../worker/jobs.ts';
import type { Queries } from '../worker/worker.ts';
import { causeOf, notify } from './page.ts';
import { abandonJob, startIdleJob, startLongJob } from './runs.ts';
import { DEBOUNCE_MS, useSession, type Session } from './store.ts';
import { core, stopJob, type Ending, type JobName, type RunningJob } from './scheduler.ts';

/** Longer than the debounce, so that the worker gives a live run's verdict before it turns to a panel. */
const AFTER_EDIT_MS = DEBOUNCE_MS + 100;

type Query = { [Name in keyof Queries]: { query: Name; args: Parameters<Queries[Name]> } }[keyof Queries];
type Request = Query | JobRequest;

type DataOf<R> = R extends Query
  ? Awaited<ReturnType<Queries[R['query']]>>
  : R extends JobRequest
    ? JobValue<R['kind']>
    : never;
type EndingOf<R> = Ending<R extends JobRequest ? R['kind'] : JobKind>;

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
interface Sent<R> {
  request: R;
  about: unknown;
}

/** Requests are compared by value, and a null one asks nothing. A job that is left running on unmount is abandoned. */
export function useJob<const R extends Request>(wanted: R | null, options: Options<R> = {}): Job<R> {
  const about = useSession(({ project }) => ('about' in options ? options.about : project));
  const [request, setRequest] = useState(wanted);
  if (!dequal(request, wanted)) setRequest(wanted);
  const [held, setHeld] = useState<Sent<R> & { data: DataOf<R> }>();
  const [tried, setTried] = useState<Sent<R> & { id: number; trusted: boolean; ending?: EndingOf<R> }>();
  const progress = useSession(({ job }) => (job && job.id === tried?.id && !tried.ending ? job.progress : null));
  const isCurrent = (sent?: Sent<R>): boolean =>
    sent !== undefined && sent.about === about && dequal(sent.request, request);
  const stale = !isCurrent(held);

  const query = stale && request !== null && 'query' in request ? (request as R & Query) : null;
  const delay = held && held.about !== about ? AFTER_EDIT_MS : 0;
  useEffect(() => {
    if (!query) return;
    let isWanted = true;
    const timer = setTimeout(() => {
      const ask = core()[query.query] as unknown as (...args: unknown[]) => Promise<DataOf<R>>;
      ask(...query.args).then(
        (data) => isWanted && setHeld({ request: query, about, data }),
        (thrown) => notify({ key: 'panel', tone: 'error', text: `A fault in Assay itself (${causeOf(thrown)}).` }),
      );
    }, delay);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query, about, delay]);

  const latest = useRef<number>(undefined);
  function send(begin: typeof startIdleJob, change?: Partial<JobRequest>): number | undefined {
    // The text may have changed since this render, if the caller first waited for something.
    const { project, trusted } = useSession.getState();
    const sent = { request: request!, about: 'about' in options ? about : project, trusted };
    const id = begin({ ...request, ...change } as JobRequest, {
      onEnd(ending) {
        if (ending.status === 'done') setHeld({ ...sent, data: ending.value as DataOf<R> });
        setTried({ ...sent, id: id!, ending: ending as EndingOf<R> });
        options.onEnd?.(ending as EndingOf<R>);
      },
    });
    if (id !== undefined) setTried({ ...sent, id: (latest.current = id) });
    return id;
  }
  useEffect(() => () => void (latest.current !== undefined && abandonJob(latest.current)), []);

  // One that came to its end, with data or without, is not tried again unasked, until the project is trusted.
  const ended = isCurrent(tried) && tried?.ending !== undefined && tried.ending.status !== 'cancelled';
  const settledRun = useSession(({ phase, run, trusted }) => {
    const due = options.live && request !== null && !(ended && tried.trusted === trusted);
    return due && phase === 'done' ? run : null;
  });
  const startLive = useEffectEvent(() => send(startIdleJob));
  useEffect(() => {
    const id = settledRun === null ? undefined : startLive();
    return () => void (id !== undefined && abandonJob(id));
  }, [settledRun, request, about]);

  return {
    data: held?.data,
    answered: held?.request,
    stale,
    progress,
    ending: tried?.ending,
    start: (change) => void send(startLongJob, change),
    stop: stopJob,
  };
}

/** The job of this name, if the visitor asked for it and it has the device. A check or a tuning outlasts its panel. */
export function runningJob({ job }: Session, name: JobName): RunningJob | null {
  return job?.name === name && !job.live ? job : null;
}

export function useBusy(name: JobName): boolean {
  return useSession((session) => runningJob(session, name) !== null);
}
