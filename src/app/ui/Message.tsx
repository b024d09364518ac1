import type { JSX } from 'react';

/** Text in which names in backticks are code. All of it stays text, whoever wrote it. */
export function Message({ text }: { text: string }): JSX.Element {
  return (
    <span className="message">
      {text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </span>
  );
}
