import { X } from 'lucide-react';
import { useMemo, type JSX } from 'react';
import { counted } from '../../base/count.ts';
import type { CoverageRow, OpCoverage } from '../../contract/fuel/registry/coverage.ts';
import type { CoverageCell } from '../../engine/queries/registry.ts';
import { usePage } from '../session/page.ts';
import { update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { heads, LongTable } from '../ui/LongTable.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';
import { askAbout, FenceLink, RecordLink } from './browsing.tsx';
import { PortLink } from './port.tsx';

function CellRecords({ cell }: { cell: CoverageCell }): JSX.Element {
  const ledger = usePage(({ ledger }) => ledger);
  const answer = useJob({ query: 'recordsIn', args: [ledger, cell] });
  return (
    <section
      className="cell-records"
      aria-label="Records of the cell"
      data-stale={(answer.data && answer.stale) || undefined}
    >
      <header>
        <h2 className="clipped">
          {cell.op} on {cell.backend}
          {cell.dtype && ` with ${cell.dtype}`}
        </h2>
        <button className="button quiet icon" title="Close" onClick={() => update('browsing', { cell: null })}>
          <X />
        </button>
      </header>
      {answer.data && (
        <LongTable
          label="Records"
          className="cell-table"
          rows={answer.data}
          head={heads(['record', '32%'], ['dtypes'], ['source', '32%'], ['actions', '10.5rem'])}
          cells={(one) => (
            <>
              <td>
                <RecordLink place={one} name={one.name} />
              </td>
              <td className="mono">{one.dtypes.join(', ')}</td>
              <td>
                <FenceLink at={one} />
              </td>
              <td>
                <button className="link" onClick={() => askAbout(cell, one.dtypes)}>
                  Rank rivals
                </button>
                <PortLink {...one} />
              </td>
            </>
          )}
        />
      )}
    </section>
  );
}

export function CoverageView({ coverage, records }: { coverage: OpCoverage; records: number }): JSX.Element {
  const search = useSession(({ browsing }) => browsing.search);
  const cell = useSession(({ browsing }) => browsing.cell);
  const rows = useMemo(() => {
    const matches = matcher(search);
    return coverage.rows.filter((row) =>
      matches(row.op, row.backend, row.kind, ...Object.keys(row.counts), row.sections.join(' ')),
    );
  }, [coverage, search]);
  const dtypes = coverage.dtypes.filter((dtype) => rows.some(({ counts }) => dtype in counts));
  const isChosen = ({ kind, op, backend }: CoverageRow): boolean =>
    cell?.op === op && cell.kind === kind && cell.backend === backend;
  const ops = new Set(coverage.rows.map(({ kind, op }) => `${kind} ${op}`)).size;

  function cells(row: CoverageRow, index: number): JSX.Element {
    const { kind, op, backend, counts } = row;
    const choose = (dtype: string | null): void => update('browsing', { cell: { kind, op, backend, dtype } });
    return (
      <>
        <th scope="row" className="mono" title={op} data-repeat={rows[index - 1]?.op === op || undefined}>
          {op} {kind === 'fused' && <small>fused</small>}
        </th>
        <td>
          <button className="link" aria-label={`${op} on ${backend}`} onClick={() => choose(null)}>
            {backend}
          </button>
        </td>
        {dtypes.map((dtype) => (
          <td key={dtype} className="count">
            {counts[dtype] && (
              <button
                aria-label={`${op} on ${backend} with ${dtype}: ${counted(counts[dtype], 'record')}`}
                aria-pressed={isChosen(row) && cell?.dtype === dtype}
                onClick={() => choose(dtype)}
              >
                {counts[dtype]}
              </button>
            )}
          </td>
        ))}
      </>
    );
  }

  return (
    <>
      <div className="toolbar">
        <SearchBox
          label="Search ops, kernels, backends, dtypes"
          value={search}
          onChange={(search) => update('browsing', { search })}
        />
        <span className="muted">
          {counted(ops, 'op')}, {counted(records, 'record')}
        </span>
      </div>
      <LongTable
        label="Coverage"
        className="coverage"
        rows={rows}
        current={rows.findIndex(isChosen)}
        cells={cells}
        head={
          <>
            <th>op</th>
            <th>backend</th>
            {dtypes.map((dtype) => (
              <th key={dtype} className="count" data-wide={dtype.length > 4 || undefined}>
                {dtype}
              </th>
            ))}
            <th aria-hidden />
          </>
        }
      />
      {cell ? (
        <CellRecords cell={cell} />
      ) : (
        <p className="hint">
          Each number counts the records that take or give that dtype: select one to see them. To browse other
          contracts, drop them or their folder on this page.
        </p>
      )}
    </>
  );
}
