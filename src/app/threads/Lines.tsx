import { Check, TriangleAlert } from 'lucide-react';
import { memo, useEffect, useMemo, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { linesOf, MODEL, type LineCost, type SiteCost } from '../../threads/model.ts';
import type { Trace } from '../../threads/trace.ts';
import { link } from '../editor/link.ts';
import { useSession } from '../session/store.ts';
import { SourceLink } from '../ui/text.tsx';

const figure = (value: number): string => formatNumber(Math.round(100 * value) / 100);

function verdictOf({ units, fewest, worst }: LineCost, stored: boolean): string {
  if (units === fewest) return stored ? 'coalesced' : 'no conflict';
  if (stored) return units / fewest < 1.005 ? 'nearly coalesced' : `${figure(units / fewest)}× the sectors`;
  return `${units / fewest < worst ? 'up to ' : ''}${figure(worst)}-way conflict`;
}

interface Props {
  trace: Trace;
  costs: SiteCost[];
  phase: number | null;
  /** Edits may have moved the lines. */
  stale: boolean;
}

export const Lines = memo(function Lines({ trace, costs, phase, stale }: Props): JSX.Element {
  const current = useSession(({ lines: { pointer, cursor } }) => (stale ? null : (pointer ?? cursor)));
  const lines = useMemo(() => linesOf(trace, costs, phase), [trace, costs, phase]);
  useEffect(() => () => link('lit', null), [lines, stale]);
  const { warp, sectorBytes, banks, bankBytes } = MODEL;
  return (
    <>
      <p className="muted">
        Worked out from the addresses, and not measured. A request is one access by a warp of {warp} threads. Storage
        moves in sectors of {sectorBytes} bytes. Workgroup memory has {banks} banks of {bankBytes} bytes, each of which
        serves one word in a pass, to any number of threads. Your GPU may differ.
      </p>
      <table className="figures thread-table" aria-label="Modelled cost by line">
        <thead>
          <tr>
            <th>Line</th>
            <th>Access</th>
            <th className="number">Requests</th>
            <th className="number">Each takes</th>
            <th className="number">Fewest</th>
            <th>Model</th>
          </tr>
        </thead>
        <tbody onPointerLeave={() => link('lit', null)}>
          {lines.map((line, i) => {
            const { site, requests, units, fewest } = line;
            const { file, line: number } = site.span;
            const stored = trace.arrays[site.array]!.space === 'storage';
            const unit = stored ? ['sector', 'sectors'] : ['pass', 'passes'];
            return (
              <tr
                key={i}
                aria-current={(current?.file === file && current.line === number) || undefined}
                onPointerEnter={() => link('lit', stale ? null : { file, line: number })}
              >
                <td>
                  <SourceLink at={site.span} />
                </td>
                <td className="wraps">
                  <span className="muted">{site.mode}s</span> <code>{site.text}</code>
                </td>
                <td className="number">{formatNumber(requests)}</td>
                <td className="number">
                  {figure(units / requests)} {unit[Number(units !== requests)]}
                </td>
                <td className="number">{figure(fewest / requests)}</td>
                <td className={units === fewest ? 'good' : 'warn'}>
                  {units === fewest ? <Check /> : <TriangleAlert />} {verdictOf(line, stored)}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
});
