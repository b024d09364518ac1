import { useEffect, useEffectEvent, useState } from 'react';
import type { Project } from '../../base/project.ts';
import type { Grade } from '../../lessons/grade.ts';
import { causeOf } from '../session/page.ts';
import { trust } from '../session/runs.ts';
import type { JobEnding } from '../session/scheduler.ts';
import { useSession, type Session } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { fetchExample } from '../workspace/sources.ts';
import { builtIn } from './course.ts';

/** How long the device must have been free. A live check waits longer, so the grade comes first. */
const IDLE_MS = 300;

export interface Grader {
  /** Null unless grading is under way. */
  fraction: number | null;
  /** The latest. */
  grade: Grade | null;
  /** The text has changed since. */
  stale: boolean;
  /** Why the latest try gave no grade. */
  note: string | null;
}

function noteOn(ending: JobEnding<'grade'> | undefined): string | null {
  if (!ending || ending.status === 'cancelled') return null;
  if (ending.status === 'untrusted') return `Press Run to have this graded. ${ending.reason}`;
  if (ending.status !== 'done') return 'Grading was stopped before it ended.';
  return ending.value ? null : 'The contract has a mistake: see Problems.';
}

const originals = new Map<string, Project>();

/** The files that a built-in lesson came with. */
async function originalOf(id: string): Promise<Project | undefined> {
  const example = builtIn(id)?.example;
  if (example !== undefined && !originals.has(id)) originals.set(id, await fetchExample(example));
  return originals.get(id);
}

/** Code that does not compile has nothing to grade. */
function isGradable({ phase, job, rows }: Session): boolean {
  return phase === 'done' && !job && rows.length > 0 && rows.every(({ result }) => result.verdict !== 'error');
}

/** Grades the student's file after each run, whenever the device is free. `id` is undefined until the lesson resolves. */
export function useGrade(id: string | undefined): Grader {
  const [fetchNote, setFetchNote] = useState<string | null>(null);
  /** A try that came to its end is not made again until the text changes, or Run is pressed. */
  const [tried, setTried] = useState<Pick<Session, 'project' | 'run'>>();
  const job = useJob({ kind: 'grade' }, { onEnd: ({ status }) => status === 'cancelled' || noteTry() });
  const due = useSession((session) => {
    const again = tried?.project !== session.project || (!session.live && tried.run !== session.run);
    return again && isGradable(session);
  });

  function noteTry(): void {
    const { project, run } = useSession.getState();
    setTried({ project, run });
  }

  const start = useEffectEvent((original?: Project) => {
    setFetchNote(null);
    if (isGradable(useSession.getState())) job.start({ original, live: true });
  });
  const giveUp = useEffectEvent((thrown: unknown) => {
    setFetchNote(`The lesson’s own files could not be fetched (${causeOf(thrown)}). Press Run to try again.`);
    noteTry();
  });

  useEffect(() => {
    if (!due || id === undefined) return;
    let isWanted = true;
    const timer = setTimeout(
      () => void originalOf(id).then((original) => isWanted && start(original), giveUp),
      IDLE_MS,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [due, id]);

  const { progress, data = null, stale, ending } = job;
  return { fraction: progress?.fraction ?? null, grade: data, stale, note: fetchNote ?? noteOn(ending) };
}

/** For the author of a lesson, who asks for it. The solution earns no mark. */
export function useSolutionGrade(): Grader & { start(): void; stop(): void } {
  const { progress, data = null, stale, ending, start, stop } = useJob({ kind: 'grade', solution: true });
  function trustAndStart(): void {
    trust();
    start();
  }
  return { fraction: progress?.fraction ?? null, grade: data, stale, note: noteOn(ending), start: trustAndStart, stop };
}
