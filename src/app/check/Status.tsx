import { Check, CircleHelp, Ellipsis, X } from 'lucide-react';
import type { JSX } from 'react';
import type { Claim } from '../../check/summary.ts';
import type { Verdict } from './exam.ts';

type Name = Verdict['status'] | Claim['status'];

const ICONS: Partial<Record<Name, typeof Check>> = { clean: Check, held: Check, broken: X, checking: Ellipsis };

export function Status({ status, stale }: { status: Name; stale: boolean }): JSX.Element {
  const Icon = ICONS[status] ?? CircleHelp;
  return (
    <span className="standing" data-status={status}>
      <Icon />
      <span>{status.replace('-', ' ')}</span>
      {stale && <span className="unseen">, out of date</span>}
    </span>
  );
}
