import { useMemo, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { columnOf, envelopeOf } from '../../tensor/picture.ts';
import { roughly } from './Legend.tsx';
import { heightOf, oddOnes, pathOf, rangeOf } from './line.ts';
import type { LookProps } from './looks.ts';

const MAX_COLUMNS = 640;

function Key({ kind, text }: { kind: string; text: string }): JSX.Element {
  return (
    <li>
      <svg viewBox="0 0 20 10" aria-hidden>
        <path className={`trace ${kind}`} d={kind === 'wrong' ? 'M10 5h0' : 'M3 5h14'} />
      </svg>
      {text}
    </li>
  );
}

export function LineView({ view, shown, pointAt }: LookProps): JSX.Element {
  const count = view.got.length;
  const columns = Math.min(MAX_COLUMNS, count);
  const { range, odd, paths } = useMemo(() => {
    const got = envelopeOf(view.got, columns, view.status);
    const expected = view.want && envelopeOf(view.want, columns);
    // The right values set the scale, so that garbage cannot flatten them.
    const range = rangeOf(expected ?? got);
    const odd = oddOnes(view.got, view.status, columns, expected !== null);
    const dots = Array.from(odd, (index, column) =>
      index < 0 ? '' : `M${column + 0.5} ${heightOf(view.got[index]!, range)}h0`,
    );
    return {
      range,
      odd,
      paths: { expected: expected && pathOf(expected, range), got: pathOf(got, range), wrong: dots.join('') },
    };
  }, [view, columns]);

  function elementAt(_: number, column: number): number {
    // A dot is wider than a narrow column.
    const near = (columns > 100 ? [0, -1, 1, -2, 2] : [0]).map((by) => odd[column + by] ?? -1);
    return near.find((index) => index >= 0) ?? Math.ceil((column * count) / columns);
  }

  return (
    <>
      <div className="line-plot mono">
        <div className="line-axis">
          <span>{roughly(range[1])}</span>
          <span>{roughly(range[0])}</span>
        </div>
        <svg
          role="img"
          aria-label={`Line of ${view.name}`}
          viewBox={`0 -0.05 ${columns} 1.1`}
          preserveAspectRatio="none"
          {...pointAt({ rows: 1, columns }, elementAt)}
        >
          {Object.entries(paths).map(([kind, d]) => d && <path key={kind} className={`trace ${kind}`} d={d} />)}
          <path className="trace cursor" d={`M${columnOf(shown, count, columns) + 0.5} -0.05v1.1`} />
        </svg>
        <div className="line-axis">
          <span>0</span>
          <span>{formatNumber(count - 1)}</span>
        </div>
      </div>
      <ul className="legend" aria-label="Legend">
        <Key kind="got" text="got" />
        {view.want && <Key kind="expected" text="expected" />}
        {paths.wrong && <Key kind="wrong" text={view.want ? 'wrong or unwritten' : 'NaN, infinite or unwritten'} />}
        {columns < count && <li>Each column spans its least and greatest element.</li>}
      </ul>
    </>
  );
}
