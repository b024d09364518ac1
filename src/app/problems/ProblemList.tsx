import { CircleX, Info, TriangleAlert } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import { Message, SourceLink } from '../ui/text.tsx';

/** More than anyone reads, and few enough to draw at every edit. */
const SHOWN = 200;

interface Props {
  diagnostics: Diagnostic[];
  /** More links for one problem. */
  extra?: (problem: Diagnostic) => ReactNode;
}

export function ProblemList({ diagnostics, extra }: Props): JSX.Element | null {
  if (diagnostics.length === 0) return null;
  return (
    <ul className="problem-list stack">
      {diagnostics.slice(0, SHOWN).map((problem, index) => (
        <li key={index}>
          {isError(problem) ? (
            <CircleX className="bad" role="img" aria-label="Error" />
          ) : problem.code === 'not-eligible' ? (
            <Info className="muted" role="img" aria-label="Note" />
          ) : (
            <TriangleAlert className="warn" role="img" aria-label="Warning" />
          )}
          <p>
            <span className="problem-code mono">{problem.code}</span> <Message text={problem.message} />{' '}
            <SourceLink at={problem} />{' '}
            {problem.related?.map((other, i) => (
              <span key={i} className="related">
                <Message text={other.message} /> <SourceLink at={other} />
              </span>
            ))}
            {problem.cause && (
              <span className="related" data-cause>
                <b>Cause:</b> <Message text={problem.cause.message} /> <SourceLink at={problem.cause} />
              </span>
            )}
            {extra?.(problem)}
          </p>
        </li>
      ))}
      {diagnostics.length > SHOWN && <li className="muted">and {diagnostics.length - SHOWN} more</li>}
    </ul>
  );
}
