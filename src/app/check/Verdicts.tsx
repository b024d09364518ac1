import './check.css';
import type { JSX } from 'react';
import { useIsStale } from '../session/stale.ts';
import { kernelOf, useSession } from '../session/store.ts';
import { chooseVariant, chosenVariant } from '../session/variant.ts';
import { Message } from '../ui/text.tsx';
import { useKept } from '../ui/useKept.ts';
import { StatusBadge } from './parts.tsx';
import { verdictOf, type VariantReport } from './verdict.ts';

/** The chosen kernel's variants and reports. A half-typed contract has no kernel, and what was found stays meanwhile. */
export function useReports(): { variants: string[]; reports: VariantReport[]; chosen: string | undefined } {
  const kernel = useKept(useSession(kernelOf));
  const chosen = useKept(useSession((session) => chosenVariant(session)?.name));
  const reports = useSession(({ check }) => check.reports).filter((report) => report.kernel === kernel?.name);
  return { variants: kernel?.variants.map(({ name }) => name) ?? [], reports, chosen };
}

/** What Check makes of each variant. It stands in the place of the results while the Check panel is open. */
export default function Verdicts(): JSX.Element {
  const { variants, reports, chosen } = useReports();
  const isStale = useIsStale();
  return (
    <ul className="verdict-list" aria-label="Verdicts">
      {variants.map((variant) => {
        const report = reports.find((one) => one.variant === variant);
        const verdict = report && verdictOf(report);
        const stale = report !== undefined && isStale(report);
        return (
          <li
            key={variant}
            data-checked={report?.variant}
            data-status={verdict?.status}
            data-stale={stale || undefined}
          >
            <button aria-pressed={variant === chosen} onClick={() => chooseVariant(variant)}>
              {verdict ? (
                <StatusBadge status={verdict.status} stale={stale} />
              ) : (
                <span className="muted">not checked</span>
              )}{' '}
              <b className="mono clipped" title={variant}>
                {variant}
              </b>{' '}
              <Message text={verdict?.text ?? ''} />
            </button>
          </li>
        );
      })}
    </ul>
  );
}
