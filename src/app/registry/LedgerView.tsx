import { useState, type JSX } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import type { Standing } from '../../contract/fuel/registry/backing.ts';
import type { LedgerFile } from '../../engine/queries/registry.ts';
import { usePage } from '../session/page.ts';
import { useJob } from '../session/useJob.ts';
import { heads, LongTable } from '../ui/LongTable.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';
import { Message } from '../ui/text.tsx';
import { RecordLink } from './browsing.tsx';

const MEANINGS: Record<Standing, string> = {
  backed: 'Every claim of these records has a pass at their present revision.',
  stale:
    'The ledger has these at another revision only. Its labels are loose, so load all the contracts that it covers.',
  unbacked: 'A claim of each has no pass, so the query takes them for unaudited.',
  'no claims': 'These claim neither bit-stability nor a bound.',
};
const STANDINGS = Object.keys(MEANINGS) as Standing[];

function LedgerRecords({ ledger }: { ledger: LedgerFile }): JSX.Element | null {
  const [standing, setStanding] = useState<Standing>('backed');
  const [search, setSearch] = useState('');
  const answer = useJob({ query: 'ledgerRecords', args: [ledger] });
  if (!answer.data) return null;
  const { records, measurements, unmatched } = answer.data;
  const matches = matcher(search);
  const found = records.filter(({ name, backend, dtypes, file }) => matches(name, backend, file, ...dtypes));
  const having = (wanted: Standing): typeof records => found.filter((one) => one.standing === wanted);
  return (
    <>
      <div className="toolbar">
        <span>
          <code>{ledger.name}</code> has {counted(measurements, 'measurement')}
          {unmatched > 0 && `; ${formatNumber(unmatched)} of them match no record here`}.
        </span>
        <button className="link end" onClick={() => usePage.setState({ ledger: null })}>
          Remove ledger
        </button>
      </div>
      <div className="toolbar">
        <div className="segments" role="group" aria-label="Standing">
          {STANDINGS.map((one) => (
            <button key={one} aria-pressed={one === standing} onClick={() => setStanding(one)}>
              {formatNumber(having(one).length)} {one}
            </button>
          ))}
        </div>
        <SearchBox label="Search records" value={search} onChange={setSearch} />
      </div>
      <LongTable
        key={standing}
        label="Records in the ledger"
        className="ledger-records"
        rows={having(standing)}
        head={heads(['record', '38%'], ['the ledger says'])}
        cells={(one) => (
          <>
            <td>
              <RecordLink place={one} name={one.name} />
              <small>
                {one.backend} · {one.dtypes.join(', ')}
              </small>
            </td>
            <td>
              <Message text={one.backing!} />
            </td>
          </>
        )}
      />
      <p className="hint">{MEANINGS[standing]}</p>
    </>
  );
}

export function LedgerView(): JSX.Element {
  const ledger = usePage(({ ledger }) => ledger);
  if (ledger) return <LedgerRecords ledger={ledger} />;
  return (
    <p className="empty">
      A ledger is Fuel’s JSON list of measurements. Drop one on this page to see which precision claims it backs and
      which records have changed since. The query then counts only the claims that are backed.
    </p>
  );
}
