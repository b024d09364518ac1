import { useState } from 'react';
import type { Project } from '../../base/project.ts';
import type { Grade } from '../../lessons/grade.ts';
import { stopJob } from '../runs/jobs.ts';
import { startLongJob, trust } from '../runs/runner.ts';
import { causeOf } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import type { LessonEvent } from '../worker/lesson.ts';
import { fetchExample } from '../workspace/sources.ts';
import { builtIn } from './course.ts';
import { record } from './progress.ts';

export interface Judging {
  /** Null unless it is under way. */
  fraction: number | null;
  /** The latest, and the text that it is about. */
  last: { grade: Grade; project: Project } | null;
  /** Why the latest try gave no ruling. */
  note: string | null;
}

export interface Grader extends Judging {
  start(): void;
  stop(): void;
}

/** Judges the student's file, or else the lesson's solution, which earns no mark. */
export function useGrade(id: string, whose: 'student' | 'solution'): Grader {
  const [judging, setJudging] = useState<Judging>({ fraction: null, last: null, note: null });
  const change = (part: Partial<Judging>): void => setJudging((before) => ({ ...before, ...part }));

  function runGrader(original: Project | undefined): void {
    // An edit cancels the job, so this is the text that it has.
    const { project } = useSession.getState();
    let note: string | null = 'Judging was stopped before it ended.';
    trust();
    startLongJob<LessonEvent>({
      name: 'judging',
      start: (core, job) => core.gradeLesson(job, { original, solution: whose === 'solution' }),
      onEvent(event) {
        if (event.kind === 'progress') return change({ fraction: event.progress.fraction });
        const { grade } = event;
        note = grade ? null : 'The contract has a mistake: see Problems.';
        change({ last: grade && { grade, project } });
        if (grade?.met && whose === 'student') record(id, 'solved', true);
      },
      end: () => change({ fraction: null, note }),
    });
    change({ fraction: 0, note: null });
  }

  function start(): void {
    const example = builtIn(id)?.example;
    if (example === undefined) return runGrader(undefined);
    const { closed } = useSession.getState();
    fetchExample(example).then(
      (original) => !closed.aborted && runGrader(original),
      (thrown) => change({ note: `The lesson’s own files could not be fetched (${causeOf(thrown)}).` }),
    );
  }

  return { ...judging, start, stop: stopJob };
}
