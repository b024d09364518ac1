import type { JSX } from 'react';
import type { LessonOutline } from '../../lessons/lesson.ts';
import { Prose } from '../about/Prose.tsx';
import { useSession } from '../session/store.ts';
import { builtIn, startOver } from './course.ts';
import { Goal } from './Goal.tsx';
import { recordProgress, useProgress } from './progress.ts';
import { switchRevealed } from './solution.ts';
import { useGrade } from './useGrade.ts';

const MOST_SHOWN = 20_000;

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

/** It is only shown here, so the student's file stays as it is. */
function Solution({ id, path }: { id: string; path: string }): JSX.Element {
  const text = useSession(({ project }) => project.get(path));
  const grader = useGrade(id, 'solution');
  if (typeof text !== 'string') return <p>The project has no file for the solution.</p>;
  return (
    <section ref={reveal} className="lesson-solution stack" aria-label="Solution">
      <pre className="mono code-block" tabIndex={0}>
        {text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text}
      </pre>
      <p>
        <button className="link" onClick={grader.fraction === null ? grader.start : grader.stop}>
          {grader.fraction === null ? 'Grade the solution' : 'Stop grading'}
        </button>{' '}
        <span role="status">{grader.note}</span>
      </p>
      {grader.grade && <Goal parts={[]} grader={grader} />}
    </section>
  );
}

export function Help({ lesson: { id, hints, solution } }: { lesson: LessonOutline }): JSX.Element {
  const shown = Math.min(useProgress(id, 'hints') ?? 0, hints.length);
  const revealed = useSession(({ revealed }) => revealed);
  const edited = useSession(({ savedAs }) => savedAs !== null);
  const inCourse = builtIn(id);
  const more = shown < hints.length;
  return (
    <>
      <ol className="lesson-hints" aria-label="Hints" aria-live="polite">
        {hints.slice(0, shown).map((hint, i) => (
          <li key={i}>
            <Prose text={hint} />
          </li>
        ))}
      </ol>
      <div className="lesson-actions buttons">
        {hints.length > 0 && (
          <button className="button" onClick={() => recordProgress(id, 'hints', more ? shown + 1 : undefined)}>
            {more ? `Hint ${shown + 1} of ${hints.length}` : 'Hide hints'}
          </button>
        )}
        {solution !== null && (
          <button className="button" aria-expanded={revealed} onClick={switchRevealed}>
            {revealed ? 'Hide solution' : 'Show solution'}
          </button>
        )}
        {inCourse && edited && (
          <button className="button quiet" onClick={() => void startOver(inCourse)}>
            Start over
          </button>
        )}
      </div>
      {revealed && solution !== null && <Solution id={id} path={solution} />}
    </>
  );
}
