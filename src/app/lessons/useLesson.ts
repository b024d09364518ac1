import { useEffect, useState } from 'react';
import type { LessonOutline } from '../../lessons/lesson.ts';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { glanceAt } from '../workspace/glance.ts';
import { builtIn } from './course.ts';
import { recall, record } from './progress.ts';

/** The open lesson as it last resolved: null if it has not, and undefined until that is known. */
export function useLesson(): LessonOutline | null | undefined {
  // Asked again when a contract or the list of files changes, and not at each keystroke in a kernel.
  const glance = useSession(({ project }) => glanceAt(project));
  const answer = useJob({ query: 'lesson', args: [] }, { about: glance }).data;
  const [lesson, setLesson] = useState(answer);
  if (answer !== lesson && (answer || !lesson)) setLesson(answer);
  useWorkRecord(lesson?.id);
  return lesson;
}

/** Notes which saved work is the student's on this lesson. */
function useWorkRecord(id: string | undefined): void {
  const savedAs = useSession(({ savedAs }) => savedAs);
  const origin = useSession(({ origin }) => origin);
  useEffect(() => {
    // Somebody else's answer to a built-in lesson does not take the place of the student's own.
    if (!id || savedAs === null || (builtIn(id) && origin !== 'example')) return;
    record(id, 'work', savedAs);
    const { closed } = useSession.getState();
    return () => {
      // It is still open, and has become another lesson or none.
      if (!closed.aborted && recall(id, 'work') === savedAs) record(id, 'work', undefined);
    };
  }, [id, savedAs, origin]);
}
