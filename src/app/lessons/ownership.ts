// Whether the open project is the learner's own answer, and whether its lesson is the one that this browser knows.
import { useEffect, useRef } from 'react';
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
 * The files in which a teacher's lesson differs from the teacher's own copy, or for a learner's answer from the lesson as
 * it came. Undefined where there is nothing to compare it with. A built-in lesson is graded as it came.
 */
export function useChangedFiles(
  lesson: LessonOutline | null | undefined,
  edited: boolean,
  own: boolean,
): string[] | undefined {
  const { id = '', fingerprint } = lesson ?? {};
  const original = useProgress(id, 'fingerprint');
  const started = useProgress(id, 'started');
  const isAuthor = useSession(({ origin, served }) => origin === 'new' || origin === 'example' || (served && edited));
  const served = useSession(({ served }) => served);
  // The first edit may itself be to the contract.
  const asOpened = useRef<LessonOutline>(undefined);
  useEffect(() => {
    if (!lesson || builtIn(id)) return;
    if (!edited || asOpened.current?.id !== id) asOpened.current = lesson;
    if (isAuthor || (served && readProgress(id, 'fingerprint') === undefined))
      recordProgress(id, 'fingerprint', lesson.fingerprint);
    else if (edited && readProgress(id, 'started') === undefined)
      recordProgress(id, 'started', asOpened.current.fingerprint);
  }, [id, lesson, isAuthor, served, edited]);
  if (isAuthor || builtIn(id) || fingerprint === undefined) return [];
  const known = original ?? (own ? started : undefined);
  return known === undefined ? undefined : changedFiles(known, fingerprint);
}
