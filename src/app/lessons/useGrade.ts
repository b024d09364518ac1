import { useState } from 'react';
import type { Project } from '../../base/project.ts';
import type { Grade } from '../../lessons/grade.ts';
import { causeOf } from '../session/page.ts';
import { trust } from '../session/runs.ts';
import type { JobEnding } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { fetchExample } from '../workspace/sources.ts';
import { builtIn } from './course.ts';
import { recordProgress } from './progress.ts';

export interface Grader {
  /** Null unless grading is under way. */
  fraction: number | null;
  /** The latest. */
  grade: Grade | null;
  /** The text has changed since. */
  stale: boolean;
  /** Why the latest try gave no grade. */
  note: string | null;
  start(): void;
  stop(): void;
}

function noteOn(ending: JobEnding<'grade'> | undefined): string | null {
  if (ending?.status !== 'done') return ending ? 'Grading was stopped before it ended.' : null;
  return ending.value ? null : 'The contract has a mistake: see Problems.';
}

/** Grades the student's file, or else the lesson's solution, which earns no mark. */
export function useGrade(id: string, whose: 'student' | 'solution'): Grader {
  const [fetchNote, setFetchNote] = useState<string | null>(null);
  const job = useJob(
    { kind: 'grade', solution: whose === 'solution' },
    {
      onEnd(ending) {
        if (ending.status === 'done' && ending.value?.met && whose === 'student') recordProgress(id, 'solved', true);
      },
    },
  );

  function grade(original?: Project): void {
    trust();
    job.start({ original });
  }

  function start(): void {
    setFetchNote(null);
    const example = builtIn(id)?.example;
    if (example === undefined) return grade();
    const { closed } = useSession.getState();
    fetchExample(example).then(
      (original) => closed.aborted || grade(original),
      (thrown) => setFetchNote(`The lesson’s own files could not be fetched (${causeOf(thrown)}).`),
    );
  }

  const { progress, data = null, stale, ending, stop } = job;
  return { fraction: progress?.fraction ?? null, grade: data, stale, note: fetchNote ?? noteOn(ending), start, stop };
}
