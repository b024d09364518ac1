import { useEffect, useMemo, useRef, useState, type JSX, type KeyboardEvent, type Ref } from 'react';
import { coordinatesOf, elementCount } from '../../tensor/shape.ts';
import type { OutputView } from '../../verify/compare.ts';
import { arrowOf, pointerHandlers } from '../ui/cells.ts';
import { Legend } from './Legend.tsx';
import { canvasSize, paintMap, type MapKind } from './paint.ts';
import { binAt, binsOf, nextWrong, planeOf, type Bins } from './plane.ts';
import { Readout } from './Readout.tsx';

interface MapProps {
  kind: MapKind;
  view: OutputView;
  bins: Bins;
  /** The bin to ring. */
  cursor: { row: number; column: number };
  /** Called with the element under the pointer, or null as it leaves. */
  onHover: (index: number | null) => void;
  onPick: (index: number) => void;
  onClick: (index: number) => void;
}

function Heatmap({ kind, view, bins, cursor, onHover, onPick, onClick }: MapProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => paintMap(canvas.current!, view, bins, kind), [view, bins, kind]);

  function elementAt(row: number, column: number): number | null {
    const index = bins.elements[row * bins.columns + column]!;
    return index < 0 ? null : index;
  }

  const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  const ring = {
    left: percent(cursor.column + 0.5, bins.columns),
    top: percent(cursor.row + 0.5, bins.rows),
    width: percent(1, bins.columns),
    height: percent(1, bins.rows),
  };
  return (
    <figure className="heatmap">
      <figcaption className="caption">{kind}</figcaption>
      <div className="heatmap-frame">
        <canvas
          ref={canvas}
          role="img"
          aria-label={`${kind} heatmap`}
          {...canvasSize(bins)}
          {...pointerHandlers(bins, elementAt, onHover, onPick, onClick)}
        />
        <span className="ring" style={ring} />
      </div>
    </figure>
  );
}

interface Props {
  /** Has at least one element. */
  view: OutputView;
  /** The index of the chosen element, which also says which slice is drawn. */
  cursor: number;
  onMove: (cursor: number) => void;
  /** Follows the thread that wrote an element. A scratch buffer has none. */
  onDebug?: (index: number) => void;
  /** The maps, which take the keyboard. */
  ref: Ref<HTMLDivElement>;
}

function Slicers({ view: { shape }, cursor, onMove }: Omit<Props, 'ref'>): JSX.Element[] {
  const coordinates = coordinatesOf(cursor, shape);
  return shape.slice(0, -2).map((extent, axis) => (
    <label key={axis} className="picker">
      <span>Axis {axis}</span>
      <input
        type="range"
        aria-label={`Axis ${axis}`}
        max={extent - 1}
        value={coordinates[axis]}
        onChange={({ target }) =>
          onMove(cursor + (target.valueAsNumber - coordinates[axis]!) * elementCount(shape.slice(axis + 1)))
        }
      />
      <b className="mono">{coordinates[axis]}</b>
    </label>
  ));
}

export function TensorView({ view, cursor, onMove, onDebug, ref }: Props): JSX.Element {
  const [hovered, setHovered] = useState<number | null>(null);
  const plane = useMemo(() => planeOf(view.shape), [view]);
  const start = cursor - (cursor % plane.count);
  const bins = useMemo(() => binsOf(view, plane, start), [view, plane, start]);
  const anyWrong = useMemo(() => nextWrong(view, 0) >= 0, [view]);
  const shown = hovered !== null && hovered >= start && hovered < start + plane.count ? hovered : cursor;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') onDebug?.(shown);
    const arrow = arrowOf(event);
    if (!arrow) return;
    event.preventDefault();
    const step = (at: number, by: number, extent: number): number =>
      Math.max(0, Math.min(extent - 1, at + by * (event.shiftKey ? Math.ceil(extent / 8) : 1)));
    const row = step(Math.floor((shown - start) / plane.columns), arrow[0], plane.rows);
    const column = step((shown - start) % plane.columns, arrow[1], plane.columns);
    setHovered(null);
    onMove(start + Math.min(plane.count - 1, row * plane.columns + column));
  }

  const kinds = view.want ? (['got', 'expected', 'error'] as const) : (['got'] as const);
  const notes = [
    view.shape.length === 1 && plane.rows > 1 && `Wrapped at ${plane.columns} a row.`,
    bins.rows * bins.columns < plane.rows * plane.columns && 'Each dot shows the worst of the elements under it.',
    plane.count > 1 && 'Hover, or use the arrow keys, to read a cell.',
    onDebug && view.status.includes(1) && 'Click a wrong one to debug it.',
  ];
  return (
    <>
      {view.shape.length > 2 && (
        <div className="output-bar">
          <Slicers view={view} cursor={cursor} onMove={onMove} />
        </div>
      )}
      <div
        ref={ref}
        className="heatmaps"
        data-ringed={shown > 0 || view.status[0] !== 0 || undefined}
        role="application"
        aria-label="Heatmaps. Arrow keys move between cells, and with Shift in larger steps."
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {kinds.map((kind) => (
          <Heatmap
            key={kind}
            kind={kind}
            view={view}
            bins={bins}
            cursor={binAt(plane, bins, shown - start)}
            onHover={setHovered}
            onPick={onMove}
            onClick={(index) => view.status[index] === 1 && onDebug?.(index)}
          />
        ))}
      </div>
      <Readout view={view} index={shown} onDebug={onDebug} />
      <Legend view={view} bins={bins} />
      <p className="footnote">
        {notes.filter(Boolean).join(' ')}{' '}
        {anyWrong && (
          <button className="link" onClick={() => onMove(nextWrong(view, cursor))}>
            Next wrong cell
          </button>
        )}
      </p>
    </>
  );
}
