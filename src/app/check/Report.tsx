import { memo, useMemo, useState, type JSX } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import type { Claim } from '../../check/summary.ts';
import type { CheckResult } from '../../check/types.ts';
import { DebugLink } from '../debug/DebugLink.tsx';
import { ProblemList } from '../problems/ProblemList.tsx';
import { useSession } from '../session/store.ts';
import { useBusy } from '../session/useJob.ts';
import { heads, LongTable } from '../ui/LongTable.tsx';
import { Message, SourceLink } from '../ui/text.tsx';
import { startCheck } from './control.ts';
import { PrecisionTable, TrafficTable } from './Figures.tsx';
import { ReportSection, StatusBadge } from './parts.tsx';
import { Prints } from './Prints.tsx';
import { Shrunk } from './Shrunk.tsx';
import { followed, follower, type Follow } from './since.ts';
import { foundIn, gapsIn, type VariantReport } from './verdict.ts';

const LEFT_OUT_LIVE =
  'Large sizes, and the cases and dtypes that the run did not have. This check followed a run by itself, and the Check button tries those too.';

function Claims({ claims, stale, follow }: { claims: Claim[]; stale: boolean; follow: Follow }): JSX.Element {
  return (
    <ReportSection title="Claims">
      <ul className="claims">
        {claims.map(({ kind, title, status, detail, span }) => (
          <li key={kind} data-claim={kind} data-status={status} data-stale={stale || undefined}>
            <StatusBadge status={status} stale={stale} />
            <p>
              <Message text={title} />
              <small>
                <Message text={detail} />
              </small>
            </p>
            <SourceLink at={follow(span) ?? span} />
          </li>
        ))}
      </ul>
    </ReportSection>
  );
}

function Findings({ report, follow }: { report: VariantReport; follow: Follow }): JSX.Element | null {
  const found = new Map(foundIn(report).map((one) => [followed(one.finding, follow), one]));
  if (found.size === 0) return null;
  return (
    <ReportSection title="Findings">
      <ProblemList
        diagnostics={[...found.keys()]}
        extra={(finding) => {
          const { on, count } = found.get(finding)!;
          const more = count > 1 ? `, and ${formatNumber(count - 1)} more` : '';
          return (
            <>
              <DebugLink finding={finding} on={on} />
              <small className="witness">
                <Message text={`On \`${on.case}\` with the dtypes ${on.dtypes.join(', ')}${more}.`} />
              </small>
            </>
          );
        }}
      />
    </ReportSection>
  );
}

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

function Cases({ results }: { results: CheckResult[] }): JSX.Element {
  const [open, setOpen] = useState(false);
  const generated = results.filter(({ generated }) => generated).length;
  const head = heads(['Case', '45%'], ['With'], ['Verdict']);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {counted(generated, 'generated case')}, and {results.length - generated} written
      </summary>
      {open && <LongTable label="Cases" head={head} rows={results} cells={cells} focusable />}
    </details>
  );
}

export const ReportView = memo(function Report({
  report,
  stale,
}: {
  report: VariantReport;
  stale: boolean;
}): JSX.Element {
  const busy = useBusy('check');
  const { kernel, variant, revision, summary, selection } = report;
  const project = useSession(({ project }) => project);
  const follow = useMemo(() => follower(report.project, project), [report.project, project]);
  const gaps = gapsIn(report);
  if (report.live) gaps.unshift(LEFT_OUT_LIVE);
  else if (selection.case !== undefined)
    gaps.unshift(`Any written case but \`${selection.case}\`: it alone was chosen.`);
  return (
    <>
      <header>
        <h2 className="mono">
          {kernel} · {variant}
        </h2>
        <small>
          {stale && <b>Out of date: edited since </b>}revision <span className="mono">{revision.slice(0, 8)}</span>
        </small>
        {!busy && (
          <button className="link" onClick={() => startCheck(variant)}>
            Check this variant
          </button>
        )}
      </header>
      <div className="parts-of-check stack" data-stale={stale || undefined}>
        <Findings report={report} follow={follow} />
        {summary && summary.counterexamples.length > 0 && (
          <ReportSection title="Shrunk cases">
            {summary.counterexamples.map((found, i) => (
              <Shrunk key={i} report={report} found={found} />
            ))}
          </ReportSection>
        )}
        {gaps.length > 0 && (
          <ReportSection title="Not tested">
            {gaps.map((gap) => (
              <p key={gap}>
                <Message text={gap} />
              </p>
            ))}
          </ReportSection>
        )}
        {summary && <Prints report={report} follow={follow} />}
        {summary && <Claims claims={summary.claims} stale={stale} follow={follow} />}
        {summary?.precision && <PrecisionTable {...summary.precision} />}
        {summary?.traffic && <TrafficTable {...summary.traffic} />}
        {summary && summary.portability.length > 0 && (
          <ReportSection title="Portability">
            <ProblemList diagnostics={summary.portability.map((warning) => followed(warning, follow))} />
          </ReportSection>
        )}
        {report.results.length > 0 && <Cases results={report.results} />}
      </div>
    </>
  );
});
