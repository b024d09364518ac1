import { useState, type JSX } from 'react';
import { counted } from '../../base/count.ts';
import type { CheckResult } from '../../check/types.ts';
import { LongTable } from '../ui/LongTable.tsx';

function cells({ case: name, generated, dtypes, config, verdict, findings, untested }: CheckResult): JSX.Element {
  const codes = [
    ...new Set(findings.map(({ code }) => code)),
    ...Object.keys(untested).map((code) => `${code} not tested`),
  ];
  const under = [...dtypes, ...Object.entries(config).map(([name, value]) => `${name}=${value}`)];
  return (
    <>
      <td className="wraps">
        <code>{name}</code> {!generated && <small>written</small>}
      </td>
      <td className="wraps">{under.join(' ')}</td>
      <td className="wraps">
        <span className={verdict === 'fail' || verdict === 'error' ? 'bad' : undefined}>{verdict}</span>{' '}
        <small>{codes.join(', ')}</small>
      </td>
    </>
  );
}

export function Cases({ results }: { results: CheckResult[] }): JSX.Element {
  const [open, setOpen] = useState(false);
  const generated = results.filter(({ generated }) => generated).length;
  const head = (
    <>
      <th style={{ width: '45%' }}>Case</th>
      <th>With</th>
      <th>Verdict</th>
    </>
  );
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {counted(generated, 'generated case')}, and {results.length - generated} written
      </summary>
      {open && <LongTable label="Cases" className="" head={head} rows={results} cells={cells} focusable />}
    </details>
  );
}
