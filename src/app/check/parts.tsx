import { Check, CircleHelp, Ellipsis, X } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { Claim } from '../../check/summary.ts';
import type { ReportStatus } from './verdict.ts';

export function ReportSection({ title, children }: { title: string; children: ReactNode }): JSX.Element {
  return (
    <section className="stack" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

type Name = ReportStatus['status'] | Claim['status'];

const ICONS: Partial<Record<Name, typeof Check>> = { clean: Check, held: Check, broken: X, checking: Ellipsis };

export function StatusBadge({ status, stale }: { status: Name; stale: boolean }): JSX.Element {
  const Icon = ICONS[status] ?? CircleHelp;
  return (
    <span className="check-status" data-status={status}>
      <Icon />
      <span>{status.replace('-', ' ')}</span>
      {stale && <span className="unseen">, out of date</span>}
    </span>
  );
}
