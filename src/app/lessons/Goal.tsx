import { Check, CircleDashed, X } from 'lucide-react';
import type { JSX } from 'react';
import type { Part } from '../../lessons/goal.ts';
import { Message, SourceLink } from '../ui/text.tsx';
import type { Grader } from './useGrade.ts';

const MARKS = {
  met: { Icon: Check, word: 'met', className: 'good' },
  unmet: { Icon: X, word: 'not met', className: 'bad' },
  open: { Icon: CircleDashed, word: 'not graded', className: 'muted' },
};

/** `parts` stand in until there is a grade. */
export function Goal({ parts, grader: { grade, stale } }: { parts: Part[]; grader: Grader }): JSX.Element {
  return (
    <ul className="lesson-parts stack" data-stale={(grade !== null && stale) || undefined}>
      {(grade?.parts ?? parts).map(({ kind, title, status, reason, at }) => {
        const { Icon, word, className } = MARKS[status];
        return (
          <li key={kind} data-part={kind} data-status={status}>
            <Icon className={className} role="img" aria-label={word} />
            <p>
              <b>
                <Message text={title} />.
              </b>{' '}
              <span className="muted">
                <Message text={reason} />
              </span>{' '}
              {at && <SourceLink at={at} />}
            </p>
          </li>
        );
      })}
    </ul>
  );
}
