// Keeps a recording true to the text and the choices, for as long as the panel is open.
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Project } from '../../base/project.ts';
import type { ThreadsReport, ThreadsRequest } from '../../threads/record.ts';
import { cancelJob, stopJob, type Job } from '../runs/jobs.ts';
import { startIdleJob, startLongJob, trust } from '../runs/runner.ts';
import { useSession } from '../session/store.ts';

type Recorded = Extract<ThreadsReport['outcome'], { ok: true }>['value'];

/** What a recording is of. */
interface Topic {
  project: Project;
  /** The request, as JSON. */
  asked: string;
}

interface Held extends Topic {
  report: ThreadsReport;
  /** The last that worked, which stays on show through a typing mistake. */
  recorded: Recorded;
}

export interface Recording {
  report: ThreadsReport | null;
  recorded: Recorded;
  /** The report is not of the text and the choices as they are. */
  stale: boolean;
  busy: boolean;
  /** As pressed by the visitor. */
  record(): void;
  stop(): void;
}

const isOn = (topic: Topic | null, project: Project, asked: string): boolean =>
  topic?.project === project && topic.asked === asked;

export function useRecording(request: ThreadsRequest | null): Recording {
  const project = useSession(({ project }) => project);
  const trusted = useSession(({ trusted }) => trusted);
  const settledRun = useSession(({ phase, run }) => (phase === 'done' ? run : null));
  const [held, setHeld] = useState<Held | null>(null);
  /** The last job that came to its end, with a report or without. It is not tried again unasked. */
  const [ended, setEnded] = useState<(Topic & { trusted: boolean }) | null>(null);
  const [busy, setBusy] = useState(false);
  const running = useRef<'live' | 'asked' | null>(null);
  const asked = JSON.stringify(request);

  function jobFor(live: boolean): Job<ThreadsReport> {
    // An edit cancels the job, so this is the text that it has.
    const { project, trusted } = useSession.getState();
    return {
      name: 'recording',
      start(core, id) {
        running.current = live ? 'live' : 'asked';
        setBusy(true);
        return core.recordThreads(id, { ...request!, live, trusted });
      },
      onEvent(report) {
        const { outcome } = report;
        setHeld((old) => {
          const kept = old?.asked === asked ? old.recorded : null;
          return { project, asked, report, recorded: outcome.ok ? outcome.value : kept };
        });
      },
      end(how) {
        running.current = null;
        setBusy(false);
        if (how !== 'cancelled') setEnded({ project, asked, trusted });
      },
    };
  }

  const stale = !isOn(held, project, asked);
  const due = request !== null && !(isOn(ended, project, asked) && ended!.trusted === trusted);
  const startLive = useEffectEvent(() => startIdleJob(jobFor(true)));
  useEffect(() => {
    if (!due || settledRun === null) return;
    startLive();
    // An idle job is nobody else's business, so one that is no longer wanted just goes.
    return () => void (running.current === 'live' && cancelJob());
  }, [due, settledRun, asked, project]);

  return {
    report: held?.report ?? null,
    recorded: held?.recorded ?? null,
    stale,
    busy,
    record() {
      trust();
      startLongJob(jobFor(false));
    },
    stop: stopJob,
  };
}
