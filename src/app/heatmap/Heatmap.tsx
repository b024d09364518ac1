import { useEffect, useRef, type JSX, type PointerEvent } from 'react';
import type { OutputView } from '../../verify/compare.ts';
import { paintMap, sizeOf, type MapKind } from './paint.ts';
import type { Bins } from './plane.ts';

interface Props {
  kind: MapKind;
  view: OutputView;
  bins: Bins;
  /** The bin to ring. */
  cursor: { row: number; column: number };
  /** Called with the element under the pointer, or null as it leaves. */
  onHover: (index: number | null) => void;
  onPick: (index: number) => void;
}

export function Heatmap({ kind, view, bins, cursor, onHover, onPick }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => paintMap(canvas.current!, view, bins, kind), [view, bins, kind]);

  function elementAt({ clientX, clientY, currentTarget }: PointerEvent): number | null {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const along = (share: number, count: number): number => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const row = along((clientY - top) / height, bins.rows);
    const column = along((clientX - left) / width, bins.columns);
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
          {...sizeOf(bins)}
          onPointerMove={(event) => onHover(elementAt(event))}
          onPointerLeave={() => onHover(null)}
          onPointerDown={(event) => {
            const index = elementAt(event);
            if (index !== null) onPick(index);
          }}
        />
        <span className="ring" style={ring} />
      </div>
    </figure>
  );
}
