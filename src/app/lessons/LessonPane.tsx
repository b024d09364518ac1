import { useDeferredValue, useEffect, useMemo, useRef, useState, type JSX } from 'react';
import { Panel, Separator } from 'react-resizable-panels';
import type { LessonOutline } from '../../lessons/lesson.ts';
import { Prose, proseOf } from '../about/Prose.tsx';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import '../ui/job.css';
import { JobNote } from '../ui/JobNote.tsx';
import { glanceAt } from '../workspace/glance.ts';
import { builtIn, resume } from './course.ts';
import { Goal } from './Goal.tsx';
import { Help } from './Help.tsx';
import { LessonBar } from './LessonBar.tsx';
import './lessons.css';
import { readProgress, recordProgress, useProgress } from './progress.ts';
import { useGrade } from './useGrade.ts';

/** The open lesson as it last resolved: null if it has not, and undefined until that is known. */
function useLesson(): LessonOutline | null | undefined {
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
    recordProgress(id, 'work', savedAs);
    const { closed } = useSession.getState();
    return () => {
      // It is still open, and has become another lesson or none.
      if (!closed.aborted && readProgress(id, 'work') === savedAs) recordProgress(id, 'work', undefined);
    };
  }, [id, savedAs, origin]);
}

/** A link opens on the starter every time. */
function EarlierWork({ id }: { id: string }): JSX.Element | null {
  const work = useProgress(id, 'work');
  const edited = useSession(({ savedAs }) => savedAs !== null);
  if (work === undefined || edited) return null;
  return (
    <p className="job-note">
      You have worked on this lesson before.{' '}
      <button className="link" onClick={() => void resume(id)}>
        Return to your work
      </button>
    </p>
  );
}

/** Its parts stand in the Group of `WithLesson`, above the editor. */
export default function LessonPane({ contract }: { contract: string }): JSX.Element {
  const text = useDeferredValue(useSession(({ project }) => project.get(contract)));
  const prose = useMemo(() => proseOf(text), [text]);
  const lesson = useLesson();
  const grader = useGrade(lesson?.id ?? '', 'student');
  const [folded, setFolded] = useState(false);
  const goal = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (grader.grade || grader.note) goal.current?.scrollIntoView({ block: 'nearest' });
  }, [grader.grade, grader.note]);

  // On a phone the lesson covers the editor, so it makes way for a line that is asked for.
  useEffect(
    () =>
      useSession.subscribe(({ target }, before) => {
        if (target && target !== before.target && !document.getElementById('files')?.offsetHeight) setFolded(true);
      }),
    [],
  );

  function start(): void {
    setFolded(false);
    grader.start();
  }

  return (
    <>
      <LessonBar id={lesson?.id} grader={{ ...grader, start }} folded={folded} onFold={() => setFolded(!folded)} />
      {!folded && (
        <>
          <Panel id="lesson" defaultSize="50%" minSize="10%">
            <section className="lesson stack" aria-label="Lesson text" tabIndex={0}>
              {lesson && <EarlierWork id={lesson.id} />}
              <Prose text={prose} />
              {lesson === null && <p className="bad">The contract has a mistake, so there is no goal: see Problems.</p>}
              {lesson && (
                <>
                  <div ref={goal} className="lesson-goal stack" role="group" aria-label="Goal">
                    <h2 className="caption">Goal</h2>
                    <Goal parts={lesson.parts} grader={grader} />
                    <JobNote note={grader.note} job="Grading" />
                  </div>
                  <Help lesson={lesson} />
                </>
              )}
            </section>
          </Panel>
          <Separator className="splitter lesson-splitter" aria-label="Resize the lesson" />
        </>
      )}
    </>
  );
}
