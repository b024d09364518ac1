import { useDeferredValue, useEffect, useMemo, useRef, useState, type JSX } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { LessonOutline } from '../../lessons/lesson.ts';
import { proseOf } from '../about/prose-text.ts';
import { Prose } from '../about/Prose.tsx';
import { usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { EMBEDDED } from '../share/link-state.ts';
import '../ui/job.css';
import { JobNote } from '../ui/JobNote.tsx';
import { glanceAt } from '../workspace/glance.ts';
import { builtIn } from './course.ts';
import { Goal } from './Goal.tsx';
import { HelpButtons, Hints, Solution } from './Help.tsx';
import { LessonBar } from './LessonBar.tsx';
import './lessons.css';
import { Notes, OriginalOffer } from './Notes.tsx';
import { useChangedFiles, useIsOwn } from './ownership.ts';
import { recordProgress } from './progress.ts';
import { useGrade } from './useGrade.ts';

/** The paragraph with which a lesson's text turns from explaining to asking. */
const TASK = /^(\*\*|#+ +)Your task/im;

/** The open lesson as it last resolved: null if it has not, and undefined until that is known. */
function useLesson(): { lesson: LessonOutline | null | undefined; stale: boolean } {
  // Not asked again at each keystroke in the student's file.
  const about = useSession(
    useShallow(({ project }) => [...project].flatMap((file) => (file[0] === glanceAt(project).start ? file[0] : file))),
  );
  const { data, stale } = useJob({ query: 'lesson', args: [] }, { about });
  const [lesson, setLesson] = useState(data);
  if (data !== lesson && (data || !lesson)) setLesson(data);
  return { lesson, stale };
}

function useProse(contract: string): [explanation: string, task: string] {
  const text = useDeferredValue(useSession(({ project }) => project.get(contract)));
  return useMemo(() => {
    const prose = proseOf(text);
    const at = TASK.exec(prose)?.index ?? prose.length;
    return [prose.slice(0, at), prose.slice(at)];
  }, [text]);
}

/** The lesson's column. The explanation gives up its room first, so that the task and the hints stay in sight. */
export default function LessonPane({ contract }: { contract: string }): JSX.Element {
  const [explanation, task] = useProse(contract);
  const { lesson, stale } = useLesson();
  const id = lesson?.id;
  const grader = useGrade(stale ? undefined : id);
  const edited = useSession(({ project, asOpened }) => project !== asOpened);
  const own = useIsOwn(id, edited);
  const changed = useChangedFiles(lesson, edited, own);
  const differs = !EMBEDDED && Boolean(changed?.length);
  const uncompared = !EMBEDDED && !own && changed === undefined;
  const offersOriginal = uncompared && grader.grade?.met === false;
  const [folded, setFolded] = useState(false);
  const [solutionShown, setSolutionShown] = useState(false);
  const column = useRef<HTMLDivElement>(null);
  const goal = useRef<HTMLDivElement>(null);

  const solved = grader.grade?.met && !grader.stale && !stale && own && !differs;
  useEffect(() => {
    if (id && solved) recordProgress(id, 'solved', true);
  }, [id, solved]);

  // A solution that the teacher had open must not come up on the projector.
  useEffect(
    () => usePage.subscribe((now, before) => now.presenting && !before.presenting && setSolutionShown(false)),
    [],
  );

  // Where an edit has made the answers right, only the goal says what is still wrong.
  const [right, ...others] = grader.grade?.parts ?? [];
  const lack = edited && right?.status === 'met' && others.find(({ status }) => status === 'unmet')?.kind;
  useEffect(() => {
    if (lack) goal.current?.querySelector(`[data-part="${lack}"]`)?.scrollIntoView({ block: 'nearest' });
  }, [lack]);

  // On a phone the lesson covers the editor, so it makes way for a line or a file that is asked for.
  useEffect(
    () =>
      useSession.subscribe((now, before) => {
        const asked = now.id === before.id && (now.target !== before.target || now.file !== before.file);
        if (asked && getComputedStyle(column.current!).position === 'absolute') setFolded(true);
      }),
    [],
  );

  return (
    <div ref={column} className="lesson" data-folded={folded}>
      <LessonBar {...{ id, grader, own, differs, uncompared, folded }} onFold={() => setFolded(!folded)} />
      {!folded && (
        <section className="lesson-body" aria-label="Lesson text">
          <div className="lesson-explanation stack" tabIndex={0}>
            {lesson && !EMBEDDED && <Notes lesson={lesson} grade={grader.grade} own={own} changed={changed} />}
            <Prose text={explanation} />
            {lesson && offersOriginal && <OriginalOffer lesson={lesson} />}
          </div>
          <div className="lesson-task stack" tabIndex={0}>
            {task && <Prose text={task} />}
            {lesson === null && <p className="bad">The contract has a mistake, so there is no goal: see Problems.</p>}
            {lesson && (
              <>
                <Hints lesson={lesson} />
                {solutionShown && lesson.solution !== null && <Solution id={lesson.id} path={lesson.solution} />}
                <div ref={goal} className="lesson-goal stack" role="group" aria-label="Goal">
                  <h2 className="caption clipped">Goal{!own && grader.grade?.met && !builtIn(id) && ` of ${id}`}</h2>
                  <Goal parts={lesson.parts} grader={grader} />
                  <JobNote note={grader.note} job="Grading" />
                </div>
              </>
            )}
          </div>
          {lesson && (
            <HelpButtons
              lesson={lesson}
              solutionShown={solutionShown}
              onSolution={() => setSolutionShown(!solutionShown)}
            />
          )}
        </section>
      )}
    </div>
  );
}
