import { Fragment, type JSX, type ReactNode } from 'react';
import type { Span } from '../../base/diagnostic.ts';
import { showSpan } from '../session/files.ts';

/** Text in which names in backticks are code. All of it stays text, whoever wrote it. */
export function Message({ text }: { text: string }): JSX.Element {
  return (
    <span className="message">
      {text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </span>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): JSX.Element {
  return (
    <dl className="facts">
      {facts.map(([name, value], index) => (
        <Fragment key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function SourceLink({ at }: { at: Span }): JSX.Element {
  return (
    <button className="link mono" onClick={() => showSpan(at)}>
      {at.file}:{at.line}
    </button>
  );
}
