// The worker's calls for a lesson.
import type { Progress } from '../../engine/types.ts';
import type { JudgeOptions, Ruling } from '../../lessons/grade.ts';
import { from, job } from './calls.ts';
import type { Turn } from './turn.ts';

export type LessonEvent = { kind: 'progress'; progress: Progress } | { kind: 'ruling'; ruling: Ruling | null };

async function judge(
  { engine, project, signal, stop, tell }: Turn<LessonEvent>,
  request: Pick<JudgeOptions, 'original' | 'solution'>,
): Promise<void> {
  const { judgeLesson } = await import('../../lessons/grade.ts');
  try {
    const ruling = await judgeLesson(engine, project, {
      ...request,
      signal: AbortSignal.any([signal, stop]),
      onProgress: (progress) => tell({ kind: 'progress', progress }),
    });
    tell({ kind: 'ruling', ruling });
  } catch (thrown) {
    if (!stop.aborted) throw thrown;
  }
}

export const lessonCalls = {
  lesson: from(() => import('../../lessons/lesson.ts'))(({ outlineLesson }) => outlineLesson),
  judgeLesson: job(judge),
};
