import { useMemo, useState, type JSX, type KeyboardEvent } from 'react';
import { formatNumber } from '../../base/count.ts';
import { columnOf, envelopeOf } from '../../tensor/picture.ts';
import type { OutputView } from '../../verify/compare.ts';
import { pointerHandlers } from '../ui/cells.ts';
import { roughly } from './Legend.tsx';
import { heightOf, oddOnes, pathOf, rangeOf } from './line.ts';
import { nextWrong } from './plane.ts';
import { Readout } from './Readout.tsx';

const MAX_COLUMNS = 640;

interface Props {
  /** Has a line's shape. */
  view: OutputView;
  cursor: number;
  onMove: (cursor: number) => void;
  /** Follows the thread that wrote an element. A scratch buffer has none. */
  onDebug?: (index: number) => void;
}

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

export function LineView({ view, cursor, onMove, onDebug }: Props): JSX.Element {
  const [hovered, setHovered] = useState<number | null>(null);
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
  const shown = Math.min(hovered ?? cursor, count - 1);

  function elementAt(_: number, column: number): number {
    // A dot is wider than a narrow column.
    const near = (columns > 100 ? [0, -1, 1, -2, 2] : [0]).map((by) => odd[column + by] ?? -1);
    return near.find((index) => index >= 0) ?? Math.ceil((column * count) / columns);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') onDebug?.(shown);
    const step = event.shiftKey ? Math.ceil(count / 16) : 1;
    const to = { ArrowLeft: shown - step, ArrowRight: shown + step, Home: 0, End: count - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    setHovered(null);
    onMove(Math.max(0, Math.min(count - 1, to)));
  }

  return (
    <>
      <div
        className="line-plot mono"
        role="application"
        aria-label="Line. Arrow keys move between elements, and with Shift in larger steps."
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div className="line-axis">
          <span>{roughly(range[1])}</span>
          <span>{roughly(range[0])}</span>
        </div>
        <svg
          role="img"
          aria-label={`Line of ${view.name}`}
          viewBox={`0 -0.05 ${columns} 1.1`}
          preserveAspectRatio="none"
          {...pointerHandlers(
            { rows: 1, columns },
            elementAt,
            setHovered,
            onMove,
            (index) => view.status[index] === 1 && onDebug?.(index),
          )}
        >
          {Object.entries(paths).map(([kind, d]) => d && <path key={kind} className={`trace ${kind}`} d={d} />)}
          <path className="trace cursor" d={`M${columnOf(shown, count, columns) + 0.5} -0.05v1.1`} />
        </svg>
        <div className="line-axis">
          <span>0</span>
          <span>{formatNumber(count - 1)}</span>
        </div>
      </div>
      <Readout view={view} index={shown} onDebug={onDebug} />
      <ul className="legend" aria-label="Legend">
        <Key kind="got" text="got" />
        {view.want && <Key kind="expected" text="expected" />}
        {paths.wrong && <Key kind="wrong" text={view.want ? 'wrong or unwritten' : 'NaN, infinite or unwritten'} />}
        {columns < count && <li>Each column spans its least and greatest element.</li>}
        {paths.wrong && view.worst !== null && (
          <li>
            <button className="link" onClick={() => onMove(nextWrong(view, cursor))}>
              Next wrong cell
            </button>
          </li>
        )}
      </ul>
    </>
  );
}
