import { ArrowRight, Check, ChevronDown, ChevronRight } from 'lucide-react';
import type { JSX } from 'react';
import { builtIn, COURSE, openLesson, type BuiltIn } from './course.ts';
import { useProgress } from './progress.ts';
import type { Grader } from './useGrade.ts';

interface Props {
  /** Undefined while the lesson has not resolved. */
  id: string | undefined;
  grader: Grader;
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

export function LessonBar({ id, grader, folded, onFold }: Props): JSX.Element {
  const { fraction, stale } = grader;
  const solved = useProgress(id ?? '', 'solved');
  const grade = stale ? null : grader.grade;
  const inCourse = builtIn(id);
  const next = inCourse && COURSE[inCourse.number];
  const busy = fraction !== null;
  const status = grade
    ? grade.met
      ? 'Goal met'
      : 'Not yet'
    : solved
      ? 'Solved before'
      : grader.grade && 'Edited since';
  return (
    <div className="lesson-bar" role="group" aria-label="Lesson">
      <button ref={takeFocus} className="button quiet" aria-expanded={!folded} onClick={onFold}>
        {folded ? <ChevronRight /> : <ChevronDown />}
        <b>Lesson{inCourse && ` ${inCourse.number}`}</b>{' '}
        {inCourse && <span className="muted wide-only">of {COURSE.length}</span>}
      </button>
      <p role="status" className={grade?.met && !busy ? 'good' : 'muted'}>
        {!busy && (grade?.met ?? solved) && <Check />}
        <span className="clipped">{busy ? 'Grading' : status}</span>
      </p>
      {busy && <progress aria-label="Grading" value={fraction} />}
      {!folded && (
        <span className="narrow-only">
          <button className="button" onClick={onFold}>
            Edit
          </button>
        </span>
      )}
      {id !== undefined && (
        <button
          className={grade?.met || busy ? 'button' : 'button primary'}
          onClick={busy ? grader.stop : grader.start}
        >
          {busy ? 'Stop' : 'Grade'}
        </button>
      )}
      {next && (
        <button className={grade?.met ? 'button primary' : 'button'} title={next.title} onClick={() => leaveFor(next)}>
          <span className="wide-only">Next</span>
          <ArrowRight />
        </button>
      )}
    </div>
  );
}
