import type { JSX } from 'react';
import { SourceLink } from '../ui/SourceLink.tsx';
import { showRecord, type RecordPlace } from './store.ts';

export function RecordLink({ place, name }: { place: RecordPlace; name: string }): JSX.Element {
  return (
    <button className="link mono" title="Show this record's fields" onClick={() => showRecord(place)}>
      {name}
    </button>
  );
}

export function FenceLink({ at: { file, line } }: { at: { file: string; line: number } }): JSX.Element {
  return <SourceLink at={{ file, line, column: 1, endLine: line, endColumn: 1 }} />;
}
