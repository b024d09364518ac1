import type { JSX } from 'react';
import type { Span } from '../../base/diagnostic.ts';
import { showSpan } from '../session/files.ts';

export function SourceLink({ at }: { at: Span }): JSX.Element {
  return (
    <button className="link mono" onClick={() => showSpan(at)}>
      {at.file}:{at.line}
    </button>
  );
}
