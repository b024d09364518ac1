import { useMemo, useState, type JSX } from 'react';
import { counted } from '../../base/count.ts';
import { peek } from '../editor/link.ts';
import { useShown } from '../lowered/side.ts';
import { NotLowered, SidePickers } from '../lowered/SidePickers.tsx';
import { update, useSession } from '../session/store.ts';
import { SearchBox } from '../ui/search.tsx';
import { SourceLink } from '../ui/text.tsx';
import { RequestTree } from './RequestTree.tsx';
import './specializations.css';
import { declarationOf, matching, rowsOf, sitesOf, type RequestSite, type TreeRow } from './tree.ts';

const SAMPLE = `struct Tile<E, N> { v: array<E, N> }

// One request, for Tile<f32, 4>.
var<private> tile: Tile<f32, 2 * 2>;

// A family: three requests, for Tile<f32, 8>, 4 and 2.
var<private> levels: array<Tile<f32, (8 >> #0)>, 3>;`;

function NoRequests({ variant }: { variant: string }): JSX.Element {
  return (
    <div className="scroll padded">
      <h2>
        <code>{variant}</code> uses no generic struct or function
      </h2>
      <p className="muted">
        Each use of one is a request. Assay emits each distinct specialization once, and lists the requests here by the
        place that made them. A kernel that uses these variables would make four:
      </p>
      <pre className="mono emitted">{SAMPLE}</pre>
    </div>
  );
}

function Emitted({ row }: { row: TreeRow | undefined }): JSX.Element {
  const leaf = row?.leaf ?? (row?.site.leaves.length === 1 ? row.site.leaves[0] : undefined);
  const declaration = leaf && declarationOf(leaf);
  return (
    <section className="request-detail padded" aria-label="Emitted code" tabIndex={0}>
      {leaf ? (
        <p>
          <code>{leaf.request.type}</code>, at <SourceLink at={leaf.request.site} />,{' '}
          {declaration ? 'is emitted as' : 'is not emitted, since nothing that this variant runs uses it.'}
        </p>
      ) : (
        <p className="muted">
          Select a request to see its site in the editor, and its code here. Arrows move, and Enter goes to the site.
        </p>
      )}
      {declaration && <pre className="mono emitted">{declaration}</pre>}
    </section>
  );
}

function Requests({ sites, search, stale }: { sites: RequestSite[]; search: string; stale: boolean }): JSX.Element {
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [selected, setSelected] = useState<string>();
  const rows = useMemo(() => rowsOf(matching(sites, search), opened), [sites, search, opened]);
  const current = rows.findIndex(({ key }) => key === selected);
  if (rows.length === 0) return <p className="empty">Nothing matches.</p>;
  return (
    <div className="pane-body" data-stale={stale || undefined}>
      <div className="request-row caption" aria-hidden>
        <span>Site and specialization</span>
        <span>Kind</span>
        <span>Indices</span>
        <span>Family</span>
      </div>
      <RequestTree
        rows={rows}
        current={current}
        onSelect={({ key, site }) => {
          setSelected(key);
          peek(site.span);
        }}
        onOpen={({ key }, open) => setOpened(new Map(opened).set(key, open))}
      />
      <Emitted row={rows[current]} />
    </div>
  );
}

/** The generic structs and functions that one variant asks for, in all its steps. */
export default function SpecializationsPanel(): JSX.Element {
  const shown = useShown(useSession(({ sides }) => sides.main));
  const [search, setSearch] = useState('');
  const { variant, lowering } = shown;
  const steps = lowering?.value.steps;
  const sites = useMemo(() => sitesOf(steps ?? []), [steps]);
  const counts = useMemo(() => {
    const types = sites.flatMap(({ leaves }) => leaves.map(({ request }) => request.type));
    return `${counted(types.length, 'request')} for ${counted(new Set(types).size, 'specialization')}`;
  }, [sites]);
  if (!variant) return <p className="empty">There is no kernel to lower.</p>;
  return (
    <>
      <div className="toolbar">
        <SidePickers shown={shown} onPick={(main) => update('sides', { main })} />
        {sites.length > 0 && (
          <>
            <SearchBox label="Filter requests" value={search} onChange={setSearch} />
            <span className="muted">{counts}</span>
          </>
        )}
      </div>
      {steps?.length === 0 && <NotLowered variant={variant.name} lowering={lowering!.value} />}
      {steps?.[0] && sites.length === 0 && <NoRequests variant={variant.name} />}
      {sites.length > 0 && <Requests sites={sites} search={search} stale={lowering!.stale} />}
    </>
  );
}
