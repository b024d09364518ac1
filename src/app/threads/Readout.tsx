import type { JSX } from 'react';
import { Message } from '../ui/Message.tsx';
import { SourceLink } from '../ui/SourceLink.tsx';
import { Glyph } from './glyphs.tsx';
import type { Answer } from './question.ts';

/** The answer in words, which is the legend of its marks too. */
export function Readout({ answer, phase }: { answer: Answer; phase: number | null }): JSX.Element {
  const { headline, at, rows } = answer;
  return (
    <div className="thread-readout" role="status" aria-label="In question">
      <p className="clipped">
        <b>
          <Message text={headline} />
        </b>{' '}
        {at && <SourceLink at={at} />} {phase !== null && <small>Showing phase {phase + 1} alone.</small>}
      </p>
      {rows.map(({ mark, label, text }) => (
        <p key={mark} className="clipped" title={text.replaceAll('`', '')}>
          <Glyph mark={mark} /> <span className="muted">{label}:</span> <Message text={text} />
        </p>
      ))}
    </div>
  );
}
