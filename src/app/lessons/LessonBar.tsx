import { ArrowRight, Check, ChevronDown, ChevronRight, TriangleAlert } from 'lucide-react';
import type { JSX } from 'react';
import { EMBEDDED } from '../share/link-state.ts';
import { builtIn, COURSE, openLesson, type BuiltIn } from './course.ts';
import { useProgress } from './progress.ts';
import type { Grader } from './useGrade.ts';

interface Props {
  /** Undefined while the lesson has not resolved. */
  id: string | undefined;
  grader: Grader;
  /** Whether the answer is the learner's. */
  own: boolean;
  /** Whether the lesson differs from the one that this browser knows, so that its grade says little. */
  differs: boolean;
  /** Whether it is somebody else's, and this browser has no original to compare its lesson with. */
  uncompared: boolean;
  folded: boolean;
  onFold: () => void;
}

/** Next takes its own button away, so the bar that follows takes the focus. */
let focusNext = false;

function takeFocus(button: HTMLButtonElement | null): void {
  if (!button || !focusNext) return;
  focusNext = false;
  button.focus();
}

function leaveFor(next: BuiltIn): void {
  focusNext = true;
  void openLesson(next);
}

function Status({ id, grader, own, differs, uncompared }: Omit<Props, 'folded' | 'onFold'>): JSX.Element {
  const solved = useProgress(id ?? '', 'solved') && own;
  const grade = grader.stale ? null : grader.grade;
  const say = (className: string, text: string, icon?: JSX.Element): JSX.Element => (
    <p role="status" className={className} title={text}>
      {icon}
      <span className="clipped">{text}</span>
    </p>
  );
  if (differs) return say('warn', 'Lesson differs', <TriangleAlert />);
  if (uncompared && grade?.met) return say('warn', 'Met, not compared', <TriangleAlert />);
  if (grade) return grade.met ? say('good', 'Goal met', <Check />) : say('muted', 'Not yet');
  return say('muted', grader.fraction !== null ? 'Grading' : solved ? 'Solved before' : '');
}

export function LessonBar({ folded, onFold, ...status }: Props): JSX.Element {
  const { grade, stale, fraction } = status.grader;
  const inCourse = EMBEDDED ? undefined : builtIn(status.id);
  const next = inCourse && COURSE[inCourse.number];
  return (
    <div className="lesson-bar" role="group" aria-label="Lesson">
      <button ref={takeFocus} className="button quiet" aria-expanded={!folded} onClick={onFold}>
        {folded ? <ChevronRight /> : <ChevronDown />}
        <b>Lesson{inCourse && ` ${inCourse.number}`}</b>{' '}
        {inCourse && <span className="muted roomy-only">of {COURSE.length}</span>}
      </button>
      <Status {...status} />
      {fraction !== null && <progress aria-label="Grading" value={fraction} />}
      {!folded && (
        <button className="button lesson-edit" onClick={onFold}>
          Edit
        </button>
      )}
      {next && (
        <button
          className={grade?.met && !stale ? 'button primary' : 'button'}
          title={next.title}
          onClick={() => leaveFor(next)}
        >
          <span className="roomy-only">Next</span>
          <ArrowRight />
        </button>
      )}
    </div>
  );
}
