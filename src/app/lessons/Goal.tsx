import { Check, CircleDashed, X } from 'lucide-react';
import type { JSX } from 'react';
import { listed } from '../../base/suggest.ts';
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
  const setAside = grade?.setAside ?? [];
  return (
    <>
      <ul className="lesson-parts stack" data-stale={(grade !== null && stale) || undefined}>
        {(grade?.parts ?? parts).map(({ kind, title, status, reason, at }) => {
          const { Icon, word, className } = MARKS[status];
          return (
            <li key={kind} data-part={kind} data-status={status}>
              <Icon className={className} />
              <p>
                <b>
                  <Message text={title} />:
                </b>{' '}
                <span className={className}>{word}.</span> <Message text={reason} /> {at && <SourceLink at={at} />}
              </p>
            </li>
          );
        })}
      </ul>
      {setAside.length > 0 && (
        <p className="muted">
          <Message
            text={`This lesson is graded as it came, without your changes to ${listed(setAside)}. To make it a lesson of your own, change its \`id\`.`}
          />
        </p>
      )}
    </>
  );
}
