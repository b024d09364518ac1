import { Plus } from 'lucide-react';
import type { JSX } from 'react';
import { listed } from '../../base/suggest.ts';
import type { Counterexample } from '../../check/summary.ts';
import { keyOf } from '../../verify/result.ts';
import { DebugLink } from '../debug/DebugLink.tsx';
import { showPanel } from '../session/page.ts';
import { isStale } from '../session/stale.ts';
import { useSession } from '../session/store.ts';
import { Message } from '../ui/text.tsx';
import { keep } from './control.ts';
import type { VariantReport } from './verdict.ts';

/** A run does not look for these. */
const CHECK_ONLY = [
  'race',
  'out-of-bounds',
  'not-deterministic',
  'order-dependent',
  'subgroup-size',
  'undefined-value',
];

function howToSee({ signature, findings, set }: Counterexample, keyed: boolean): string {
  const codes = new Set(findings.map(({ code }) => code));
  const values = Object.entries(set).map(([name, value]) => `${name}=${value}`);
  return [
    `It fails with ${listed(codes)}${keyed ? `, under \`${signature}\`` : ''}.`,
    values.length > 0 && `It needs ${listed(values)}, which a run picks only if each is first in its \`tune\` list.`,
    [...codes].every((code) => CHECK_ONLY.includes(code)) && 'Only Check looks for that, so Run may pass it.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function Shrunk({ report, found }: { report: VariantReport; found: Counterexample }): JSX.Element {
  const { kernel, variant } = report;
  const outline = useSession(({ outline }) => outline?.kernels.find(({ name }) => name === kernel));
  const name = useSession(({ check }) => check.added.get(found.text));
  const key = name && keyOf({ kernel, variant, case: name, dtypes: found.from.dtypes });
  const ran = useSession((now) => now.rows.find((row) => row.key === key && !isStale(row, now))?.result.verdict);
  return (
    <div className="shrunk">
      <code className="case-text">{found.text}</code>
      <p>
        <Message text={howToSee(found, outline?.keys.length !== 1)} />{' '}
        <DebugLink
          finding={found.findings[0]!}
          on={{ kernel, variant, ...found.from, config: found.config, written: found.case }}
        />
      </p>
      {name && outline?.cases.includes(name) ? (
        <p>
          <Message text={`Added as \`${name}\`.`} />{' '}
          {ran && (
            <button className="link" onClick={() => showPanel('Results')}>
              Its run says: {ran}
            </button>
          )}
        </p>
      ) : (
        <button className="button" onClick={() => void keep(kernel, found)}>
          <Plus />
          Add to the contract
        </button>
      )}
    </div>
  );
}
