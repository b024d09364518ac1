// The worker's calls for a lesson.
import type { Progress } from '../../engine/types.ts';
import type { Grade, GradeOptions } from '../../lessons/grade.ts';
import { from, job } from './calls.ts';
import type { Turn } from './turn.ts';

export type LessonEvent = { kind: 'progress'; progress: Progress } | { kind: 'ruling'; grade: Grade | null };

async function runGrader(
  { engine, project, signal, stop, emit }: Turn<LessonEvent>,
  request: Pick<GradeOptions, 'original' | 'solution'>,
): Promise<void> {
  try {
    const grade = await engine.grade(project, {
      ...request,
      signal: AbortSignal.any([signal, stop]),
      onProgress: (progress) => emit({ kind: 'progress', progress }),
    });
    emit({ kind: 'ruling', grade });
  } catch (thrown) {
    if (!stop.aborted) throw thrown;
  }
}

export const lessonCalls = {
  lesson: from(() => import('../../lessons/lesson.ts'))(({ outlineLesson }) => outlineLesson),
  gradeLesson: job(runGrader),
};
