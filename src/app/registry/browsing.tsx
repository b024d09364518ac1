// Where the visitor is in the Resolved and Registry panels, which unmount when another is shown.
import type { JSX } from 'react';
import type { CoverageCell, RankingForm } from '../../engine/queries/registry.ts';
import { showPanel, usePage } from '../session/page.ts';
import { update, useSession } from '../session/store.ts';
import { SourceLink } from '../ui/text.tsx';

/** A record. Edits move its section's line, so the name is kept too. */
export interface RecordPlace {
  file: string;
  line: number;
  section: string;
  index: number;
}

export const VIEWS = ['Coverage', 'Query', 'Ledger'] as const;

export type RegistryView = (typeof VIEWS)[number];

export interface Browsing {
  search: string;
  cell: CoverageCell | null;
  op: Pick<CoverageCell, 'kind' | 'op'> | null;
  form: RankingForm;
  record: RecordPlace | null;
}

export function fill(changes: Partial<RankingForm>): void {
  update('browsing', ({ form }) => ({ form: { ...form, ...changes } }));
}

/** Layouts and shapes are of one op's inputs, and mean nothing to the next. */
export function askAbout({ kind, op }: Pick<CoverageCell, 'kind' | 'op'>, dtypes: string[] = []): void {
  const same = useSession.getState().browsing.op?.op === op;
  usePage.setState({ registryView: 'Query' });
  update('browsing', { op: { kind, op } });
  fill(same ? { dtypes } : { dtypes, layouts: {}, shapes: {} });
}

export function showRecord({ file, line, section, index }: RecordPlace): void {
  update('browsing', { record: { file, line, section, index } });
  showPanel('Resolved');
}

export function showView(registryView: RegistryView): void {
  usePage.setState({ registryView });
  showPanel('Registry');
}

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
