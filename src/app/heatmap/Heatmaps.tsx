import { useEffect, useMemo, useRef, type JSX } from 'react';
import { Fitted, Ring } from './Fitted.tsx';
import { Legend } from './Legend.tsx';
import type { LookProps } from './looks.ts';
import { canvasSize, paintMap, type MapKind } from './paint.ts';
import { binAt, binsOf, planeOf, type Bins } from './plane.ts';

function Heatmap({ kind, view, bins, pointAt }: Omit<LookProps, 'shown'> & { kind: MapKind; bins: Bins }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => paintMap(canvas.current!, view, bins, kind), [view, bins, kind]);

  function elementAt(row: number, column: number): number | null {
    const index = bins.elements[row * bins.columns + column]!;
    return index < 0 ? null : index;
  }

  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label={`${kind} heatmap`}
      {...canvasSize(bins)}
      {...pointAt(bins, elementAt)}
    />
  );
}

/** One slice of the output, and if it is `compared`, of the expected output and the error too. */
export function Heatmaps({ view, shown, pointAt, compared }: LookProps & { compared: boolean }): JSX.Element {
  const plane = useMemo(() => planeOf(view.shape), [view]);
  const start = shown - (shown % plane.count);
  const bins = useMemo(() => binsOf(view, plane, start), [view, plane, start]);
  const kinds: MapKind[] = compared ? ['got', 'expected', 'error'] : ['got'];
  const { width, height } = canvasSize(bins);
  const notes = [
    view.shape.length === 1 && plane.rows > 1 && `Wrapped at ${plane.columns} a row.`,
    bins.rows * bins.columns < plane.rows * plane.columns && 'Each dot is the worst element under it.',
  ];
  return (
    <>
      <Fitted count={kinds.length} aspect={width / height} captioned={compared}>
        {kinds.map((kind) => (
          <figure key={kind} data-alone={!compared || undefined}>
            {compared && <figcaption className="caption">{kind}</figcaption>}
            <div className="figure-frame">
              <Heatmap kind={kind} view={view} bins={bins} pointAt={pointAt} />
              <Ring {...binAt(plane, bins, shown - start)} rows={bins.rows} columns={bins.columns} />
            </div>
          </figure>
        ))}
      </Fitted>
      <Legend view={view} bins={bins} compared={compared} note={notes.filter(Boolean).join(' ')} />
    </>
  );
}
