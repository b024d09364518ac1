import { RotateCcw } from 'lucide-react';
import { useEffect, useRef, type JSX } from 'react';
import type { LessonOutline } from '../../lessons/lesson.ts';
import { Prose } from '../about/Prose.tsx';
import { showFile } from '../session/files.ts';
import { useSession } from '../session/store.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { builtIn, startOver } from './course.ts';
import { Goal } from './Goal.tsx';
import { recordProgress, useProgress } from './progress.ts';
import { useSolutionGrade } from './useGrade.ts';

const MOST_SHOWN = 20_000;

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

function AuthorActions({ path }: { path: string }): JSX.Element {
  const grader = useSolutionGrade();
  return (
    <>
      <p className="button-row">
        <button className="link" onClick={grader.fraction === null ? grader.start : grader.stop}>
          {grader.fraction === null ? 'Grade the solution' : 'Stop grading'}
        </button>
        <button className="link" onClick={() => showFile(path)}>
          Edit it
        </button>
      </p>
      <p role="status">{grader.note}</p>
      {grader.grade && (
        <div ref={reveal}>
          <Goal parts={[]} grader={grader} />
        </div>
      )}
    </>
  );
}

/** It is only shown here, so the student's file stays as it is. */
export function Solution({ id, path }: { id: string; path: string }): JSX.Element {
  const text = useSession(({ project }) => project.get(path));
  if (typeof text !== 'string') return <p>The project has no file for the solution.</p>;
  return (
    <section ref={reveal} className="lesson-solution stack" aria-label="Solution">
      <pre className="mono code-block" tabIndex={0}>
        {text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text}
      </pre>
      {!builtIn(id) && <AuthorActions path={path} />}
    </section>
  );
}

function useHintsShown({ id, hints }: LessonOutline): number {
  return Math.min(useProgress(id, 'hints') ?? 0, hints.length);
}

export function Hints({ lesson }: { lesson: LessonOutline }): JSX.Element {
  const shown = useHintsShown(lesson);
  const list = useRef<HTMLOListElement>(null);
  const before = useRef(shown);
  useEffect(() => {
    if (shown > before.current) reveal(list.current!.lastElementChild as HTMLElement);
    before.current = shown;
  }, [shown]);
  return (
    <ol ref={list} className="lesson-hints" aria-label="Hints" aria-live="polite">
      {lesson.hints.slice(0, shown).map((hint, i) => (
        <li key={i}>
          <Prose text={hint} />
        </li>
      ))}
    </ol>
  );
}

interface Props {
  lesson: LessonOutline;
  solutionShown: boolean;
  onSolution: () => void;
}

export function HelpButtons({ lesson, solutionShown, onSolution }: Props): JSX.Element {
  const { id, hints, solution } = lesson;
  const shown = useHintsShown(lesson);
  const saved = useSession(({ savedAs }) => savedAs !== null);
  const inCourse = builtIn(id);
  const more = shown < hints.length;
  return (
    <div className="lesson-actions buttons">
      {hints.length > 0 && (
        <button className="button" onClick={() => recordProgress(id, 'hints', more ? shown + 1 : undefined)}>
          {more ? `Hint ${shown + 1} of ${hints.length}` : 'Hide hints'}
        </button>
      )}
      {solution !== null && !EMBEDDED && (
        <button className="button" aria-expanded={solutionShown} onClick={onSolution}>
          Solution
        </button>
      )}
      {inCourse && saved && (
        <button className="button quiet" title="Start over" onClick={() => void startOver(inCourse)}>
          <RotateCcw />
          <span className="roomy-only">Start over</span>
        </button>
      )}
    </div>
  );
}
