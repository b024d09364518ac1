import type { JSX } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import type { PrecisionFigures, Traffic as TrafficFigures } from '../../check/summary.ts';
import { Message } from '../ui/text.tsx';
import { ReportSection } from './parts.tsx';

const MEASURES = { max_ulp: 'ULP', max_relative: 'Relative', max_absolute: 'Absolute' };
const MOST_BARS = 10;

/** Joins neighbours where there are many. The exact elements keep a bar of their own. */
function barsOf([exact, ...bins]: PrecisionFigures['histogram']): PrecisionFigures['histogram'] {
  const size = Math.ceil(bins.length / (MOST_BARS - 1));
  const bars = exact ? [exact] : [];
  for (let i = 0; i < bins.length; i += size) {
    const some = bins.slice(i, i + size);
    bars.push({ from: some[0]!.from, to: some.at(-1)!.to, count: some.reduce((sum, { count }) => sum + count, 0) });
  }
  return bars;
}

function figure(value: number): string {
  if (Number.isInteger(value) && value < 1e10) return formatNumber(value);
  return value < 1e-3 || value >= 1e6 ? value.toExponential(2) : value.toPrecision(3);
}

export function PrecisionTable({ elements, measures, histogram }: PrecisionFigures): JSX.Element {
  const bars = barsOf(histogram);
  const most = Math.max(1, ...bars.map(({ count }) => count));
  return (
    <ReportSection title="Precision">
      <table className="figures" aria-label="Worst errors">
        <thead>
          <tr>
            <th>Error</th>
            <th className="number">Worst</th>
            <th className="number">Declared</th>
            <th>On</th>
          </tr>
        </thead>
        <tbody>
          {measures.map(({ name, worst, declared, at }) => (
            <tr key={name}>
              <th scope="row">{MEASURES[name]}</th>
              <td className="number">{figure(worst)}</td>
              <td className="number">{declared === null ? <span className="muted">none</span> : figure(declared)}</td>
              <td className="rest muted">
                {worst > 0 && <Message text={`\`${at.case}\` with the dtypes ${at.dtypes.join(', ')}`} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <table className="figures" aria-label="Elements by their error in ULP">
        <thead>
          <tr>
            <th className="number">ULP</th>
            <th colSpan={2}>Of {counted(elements, 'element')}</th>
          </tr>
        </thead>
        <tbody>
          {bars.map(({ from, to, count }) => (
            <tr key={from}>
              <th scope="row" className="number">
                {from === to ? figure(to) : `${figure(from)} to ${figure(to)}`}
              </th>
              <td className="number">{formatNumber(count)}</td>
              <td className="rest">
                {count > 0 && <span className="count-bar" style={{ width: `${(100 * count) / most}%` }} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </ReportSection>
  );
}

export function TrafficTable({ case: name, dtypes, declared, distinct, accessed }: TrafficFigures): JSX.Element {
  const rows = [
    ['Declared by `bytes_moved`', declared],
    ['Touched, each byte once', distinct],
    ['Touched, over all accesses', accessed],
  ] as const;
  return (
    <ReportSection title="Bytes">
      <table className="figures">
        <caption>
          <Message text={`On \`${name}\` with the dtypes ${dtypes.join(', ')}`} />
        </caption>
        <tbody>
          {rows.map(([label, bytes]) => (
            <tr key={label}>
              <th scope="row">
                <Message text={label} />
              </th>
              <td className="number">
                {bytes === null ? <span className="muted">none</span> : formatNumber(Math.round(bytes))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </ReportSection>
  );
}
