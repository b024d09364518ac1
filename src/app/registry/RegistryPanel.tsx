import './registry.css';
import { FolderOpen, ScrollText } from 'lucide-react';
import type { JSX } from 'react';
import { PickFiles } from '../files/PickFiles.tsx';
import { usePage } from '../session/page.ts';
import { useJob } from '../session/useJob.ts';
import { showView, VIEWS } from './browsing.tsx';
import { CoverageView } from './CoverageView.tsx';
import { LedgerView } from './LedgerView.tsx';
import { QueryView } from './QueryView.tsx';

export default function RegistryPanel(): JSX.Element {
  const view = usePage(({ registryView }) => registryView);
  const ledger = usePage(({ ledger }) => ledger);
  const coverage = useJob({ query: 'coverage', args: [ledger] }).data;
  const bare = coverage?.records === 0 && view !== 'Ledger';
  return (
    <>
      <div className="toolbar registry-bar">
        <div className="segments" role="group" aria-label="View">
          {VIEWS.map((name) => (
            <button key={name} aria-pressed={name === view} onClick={() => showView(name)}>
              {name}
            </button>
          ))}
        </div>
        <PickFiles folder className="button end">
          <FolderOpen />
          Open folder
        </PickFiles>
        <PickFiles accept=".json" className="button">
          <ScrollText />
          {ledger ? 'Change ledger' : 'Load ledger'}
        </PickFiles>
      </div>
      {!coverage && <p className="empty">Resolving the contracts…</p>}
      {bare && <p className="empty">No section has records. Drop contracts, or a folder of them, on this page.</p>}
      {coverage && !bare && view === 'Coverage' && <CoverageView coverage={coverage} records={coverage.records} />}
      {coverage && !bare && view === 'Query' && <QueryView coverage={coverage} />}
      {coverage && view === 'Ledger' && <LedgerView />}
    </>
  );
}
