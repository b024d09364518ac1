// Whether the open project is the learner's own answer, and whether its lesson is the one that this browser knows.
import { useEffect } from 'react';
import { kindOf } from '../../base/project.ts';
import type { LessonOutline } from '../../lessons/lesson.ts';
import { useSession } from '../session/store.ts';
import { builtIn } from './course.ts';
import { readProgress, recordProgress, useProgress } from './progress.ts';

/** An edit that changes nothing, which saves the project and makes it the learner's answer. */
export function claimAnswer(): void {
  useSession.setState(({ project }) => ({ project: new Map(project) }));
}

/** An answer from a link or a zip is somebody else's until it is edited here. The last one edited is the latest answer. */
export function useIsOwn(id: string | undefined, edited: boolean): boolean {
  const savedAs = useSession(({ savedAs }) => savedAs);
  const startedHere = useSession(({ origin }) => origin === 'example' || origin === 'new');
  const work = useProgress(id ?? '', 'work');
  useEffect(() => {
    if (!id || savedAs === null || !edited) return;
    recordProgress(id, 'work', savedAs);
    const { closed } = useSession.getState();
    const stop = useSession.subscribe(({ project }, before) => {
      // Another tab may have been working on another answer meanwhile.
      if (!closed.aborted && project !== before.project && readProgress(id, 'work') !== savedAs)
        recordProgress(id, 'work', savedAs);
    });
    return () => {
      stop();
      // It is still open, and has become another lesson or none.
      if (!closed.aborted && readProgress(id, 'work') === savedAs) recordProgress(id, 'work', undefined);
    };
  }, [id, savedAs, edited]);
  return startedHere || edited || work === savedAs;
}

/** The files of `known` that `open` has changed or lacks, and the contracts that it adds. Both are fingerprints. */
function changedFiles(known: string, open: string): string[] {
  const pathsOnlyIn = (one: string, other: string): string[] => {
    const lines = new Set(other.split('\n'));
    return one.split('\n').flatMap((line) => (lines.has(line) ? [] : line.slice(line.indexOf(' ') + 1)));
  };
  const added = pathsOnlyIn(open, known).filter((path) => kindOf(path) === 'contract');
  return [...new Set([...pathsOnlyIn(known, open), ...added])];
}

/**
 * The files in which a teacher's lesson differs from the one that this browser knows: its author's copy, or else the
 * first that was edited or came from a folder. Undefined where it knows none. A built-in lesson is graded as it came.
 */
export function useChangedFiles(lesson: LessonOutline | null | undefined, edited: boolean): string[] | undefined {
  const { id = '', fingerprint } = lesson ?? {};
  const known = useProgress(id, 'fingerprint');
  const isAuthor = useSession(({ origin, served }) => origin === 'new' || origin === 'example' || (served && edited));
  const isKept = useSession(({ origin }) => origin === 'folder') || edited;
  useEffect(() => {
    if (!id || builtIn(id)) return;
    if (isAuthor || (isKept && readProgress(id, 'fingerprint') === undefined))
      recordProgress(id, 'fingerprint', fingerprint);
  }, [id, fingerprint, isAuthor, isKept]);
  if (isAuthor || builtIn(id) || fingerprint === undefined) return [];
  return known === undefined ? undefined : changedFiles(known, fingerprint);
}
