import { useMemo, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { Tally } from '../../threads/marks.ts';
import type { TracedArray } from '../../threads/trace.ts';

interface Props {
  arrays: TracedArray[];
  tallies: Tally[];
  /** Those in question. */
  threads: [number, number] | null;
}

const KINDS = ['read', 'write'] as const;

const sum = (counts: Uint32Array): number => counts.reduce((total, count) => total + count, 0);

function spread(counts: Uint32Array): string {
  const [least, most] = [Math.min, Math.max].map((pick) => counts.reduce((a, b) => pick(a, b)));
  return least === most ? formatNumber(least!) : `${formatNumber(least!)}–${formatNumber(most!)}`;
}

export function Counts({ arrays, tallies, threads }: Props): JSX.Element {
  const overall = useMemo(
    () =>
      tallies.map((tally) => [
        ...KINDS.map((kind) => spread(tally[kind])),
        ...KINDS.map((kind) => formatNumber(sum(tally[kind]))),
      ]),
    [tallies],
  );
  const picked = (tally: Tally): string[] =>
    KINDS.map((kind) => (threads ? formatNumber(sum(tally[kind].subarray(...threads))) : '–'));
  const groups = [
    threads && threads[1] - threads[0] > 1 ? 'These threads' : 'This thread',
    'Each thread',
    'All threads',
  ];
  return (
    <table className="figures thread-table" aria-label="Reads and writes">
      <thead>
        <tr>
          <th rowSpan={2}>Array</th>
          {groups.map((text, i) => (
            <th key={i} colSpan={2} className="number">
              {text}
            </th>
          ))}
        </tr>
        <tr>
          {groups.flatMap((_, i) =>
            KINDS.map((kind) => (
              <th key={kind + i} className="number">
                {kind}s
              </th>
            )),
          )}
        </tr>
      </thead>
      <tbody>
        {arrays.map(({ name }, array) => (
          <tr key={array}>
            <th scope="row" className="mono">
              {name}
            </th>
            {[...picked(tallies[array]!), ...overall[array]!].map((text, i) => (
              <td key={i} className="number">
                {text}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
