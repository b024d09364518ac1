import { useState, type JSX } from 'react';
import { counted } from '../../base/count.ts';
import type { SectionSummary } from '../../engine/queries/sections.ts';
import { showRecord, type RecordPlace } from '../registry/browsing.tsx';
import '../registry/registry.css';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { heads, LongTable } from '../ui/LongTable.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';
import './resolved.css';
import { outcomeOf, SectionView } from './SectionView.tsx';

/** Edits move a section's line and change its name, but seldom both at once. */
function find(sections: SectionSummary[], place: RecordPlace | null): SectionSummary | undefined {
  const near = sections.filter(({ file }) => file === place?.file);
  const named = near.filter(({ kernel }) => kernel === place!.section);
  const atLine = ({ line }: SectionSummary): boolean => line === place!.line;
  return named.find(atLine) ?? named[0] ?? near.find(atLine);
}

function SectionList({ sections, chosen }: { sections: SectionSummary[]; chosen: SectionSummary }): JSX.Element {
  const [search, setSearch] = useState('');
  const matches = matcher(search);
  const rows = sections.filter(({ kernel, op, backend, file, outcome }) => matches(kernel, op, backend, file, outcome));
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search sections" value={search} onChange={setSearch} />
        <span className="muted">
          {search && `${rows.length} of `}
          {counted(sections.length, 'section')}
        </span>
      </div>
      <LongTable
        label="Sections"
        className="section-list"
        rows={rows}
        current={rows.indexOf(chosen)}
        head={heads(['kernel'], ['backend', '7rem'], ['outcome', '7rem'], ['file'])}
        cells={(one) => (
          <>
            <td>
              <button className="link mono" onClick={() => showRecord({ ...one, section: one.kernel, index: 0 })}>
                {one.kernel || 'unnamed'}
              </button>
            </td>
            <td>{one.backend}</td>
            <td className={one.outcome === 'rejected' ? 'bad' : 'muted'}>{outcomeOf(one)}</td>
            <td className="muted" title={one.file}>
              {one.file}
            </td>
          </>
        )}
      />
    </>
  );
}

/** Shows the section that was picked, or else the first of the file in the editor. */
export default function ResolvedPanel(): JSX.Element {
  const open = useSession(({ file }) => file);
  const place = useSession(({ browsing }) => browsing.record);
  const { data: sections, stale } = useJob({ query: 'sections', args: [] });
  if (!sections) return <p className="empty">Resolving the contracts…</p>;
  const picked = find(sections, place);
  const chosen = picked ?? sections.find(({ file }) => file === open) ?? sections[0];
  if (!chosen) return <p className="empty">No contract has a section.</p>;
  return (
    <>
      {sections.length > 1 && <SectionList sections={sections} chosen={chosen} />}
      <SectionView section={chosen} index={picked ? place!.index : 0} stale={stale} />
    </>
  );
}
