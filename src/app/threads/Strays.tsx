import { useMemo, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { strayCountsOf, type StrayCount } from '../../threads/marks.ts';
import type { Trace } from '../../threads/trace.ts';
import { VERBS } from '../../verify/sanitizers/findings.ts';
import { SourceLink } from '../ui/text.tsx';
import { indicesText } from './board.ts';

interface Props {
  trace: Trace;
  /** Indices into the trace's `strays`. */
  among: number[];
  onFollow: (count: StrayCount) => void;
}

/** The accesses out of bounds, counted by their place in the code. */
export function Strays({ trace, among, onFollow }: Props): JSX.Element {
  const counts = useMemo(() => strayCountsOf(trace, among), [trace, among]);
  return (
    <table className="figures thread-table" aria-label="Out of bounds">
      <thead>
        <tr>
          <th>Line</th>
          <th>Access</th>
          <th className="number">Times</th>
          <th className="number">Threads</th>
          <th>Index</th>
          <th className="number">Length</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {counts.map((count, i) => {
          const { site, accesses, threads, indices } = count;
          return (
            <tr key={i}>
              <td>
                <SourceLink at={site.span} />
              </td>
              <td className="wraps">
                <span className="muted">{VERBS[site.mode]}</span> <code>{site.text}</code>
              </td>
              <td className="number">{formatNumber(accesses)}</td>
              <td className="number">{formatNumber(threads.length)}</td>
              <td>{indicesText(indices)}</td>
              <td className="number">{formatNumber(site.length)}</td>
              <td>
                <button className="link" onClick={() => onFollow(count)}>
                  Debug
                </button>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
