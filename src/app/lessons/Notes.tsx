import { useState, type JSX } from 'react';
import { listed } from '../../base/suggest.ts';
import type { Grade } from '../../lessons/grade.ts';
import type { LessonOutline } from '../../lessons/lesson.ts';
import { showDialog } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { Message } from '../ui/text.tsx';
import { builtIn, resume } from './course.ts';
import { claimAnswer } from './ownership.ts';
import { recordProgress, useProgress } from './progress.ts';

interface Props {
  lesson: LessonOutline;
  grade: Grade | null;
  own: boolean;
  /** The files that differ from the lesson that this browser knows. Undefined if it knows none. */
  changed: string[] | undefined;
}

/** A copy that does not meet the goal may as well be the handout, in a student's hands, so this note is a quiet one. */
export function OriginalOffer({ lesson: { id, fingerprint } }: { lesson: LessonOutline }): JSX.Element {
  return (
    <p className="lesson-original muted">
      For the teacher: hand-ins cannot be compared until this browser has the copy that you handed out.{' '}
      <button className="link" onClick={() => recordProgress(id, 'fingerprint', fingerprint)}>
        Keep this as the original
      </button>
    </p>
  );
}

/** What is to be said of whose answer this is, and whose lesson. */
export function Notes({ lesson, grade, own, changed }: Props): JSX.Element {
  const { id, fingerprint } = lesson;
  const work = useProgress(id, 'work');
  const savedAs = useSession(({ savedAs }) => savedAs);
  // A handout may have a name of its own.
  const [cameAs] = useState(useSession.getState().name);
  const isUnsigned = useSession(({ origin, name }) => (origin === 'link' || origin === 'zip') && name === cameAs);
  const setAside = grade?.setAside ?? [];
  return (
    <div className="lesson-notes stack" aria-live="polite">
      {changed !== undefined && changed.length > 0 && (
        <p className="job-note" data-tone="warn">
          <Message text={`This copy differs from the lesson that you have, in ${listed(changed)}.`} />{' '}
          <button className="link" onClick={() => recordProgress(id, 'fingerprint', fingerprint)}>
            Accept this version
          </button>
        </p>
      )}
      {!own && changed === undefined && grade?.met && (
        <p className="job-note" data-tone="warn">
          This copy could not be compared with the teacher’s, so its goal may have been changed. To compare, open the
          copy that you handed out, press <i>Keep this as the original</i>, and open this one again.
        </p>
      )}
      {setAside.length > 0 && (
        <p className="job-note" data-tone="warn">
          <Message
            text={`This lesson is graded as it came, without the changes to ${listed(setAside)}. To make it a lesson of your own, change its \`id\`.`}
          />
        </p>
      )}
      {!own && grade?.met && !changed?.length && (
        <p className="job-note">
          This answer came from elsewhere, so it is not in your progress.{' '}
          <button className="link" onClick={claimAnswer}>
            Count it as mine
          </button>
        </p>
      )}
      {own && isUnsigned && grade?.met && !builtIn(id) && !changed?.length && (
        <p className="job-note">
          To hand this in,{' '}
          <button className="link" onClick={() => showDialog('rename')}>
            put your name on it
          </button>{' '}
          and press <i>Share</i>.
        </p>
      )}
      {work !== undefined && work !== savedAs && (
        <p className="job-note">
          You have another answer to this lesson.{' '}
          <button className="link" onClick={() => void resume(id)}>
            Return to your work
          </button>
        </p>
      )}
    </div>
  );
}
