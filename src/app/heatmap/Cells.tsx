// One tensor in any look. The cursor, the keys and the readout are the same in each, so a look only draws.
import { useMemo, useState, type JSX, type KeyboardEvent, type ReactNode, type Ref } from 'react';
import { framesOf } from '../../tensor/picture.ts';
import { coordinatesOf, elementCount } from '../../tensor/shape.ts';
import type { OutputView } from '../../verify/compare.ts';
import type { Subject } from '../../verify/result.ts';
import { arrowOf, pointerHandlers } from '../ui/cells.ts';
import { Heatmaps } from './Heatmaps.tsx';
import { LineView } from './LineView.tsx';
import { planeFor, type Look, type LookProps } from './looks.ts';
import { Numbers } from './Numbers.tsx';
import { PictureView } from './PictureView.tsx';
import { nextWrong } from './plane.ts';
import { Readout } from './Readout.tsx';

interface Props {
  subject: Subject;
  /** Has at least one element. */
  view: OutputView;
  look: Look;
  /** The output declares `range: [0, 1]`. */
  unit: boolean;
  /** The index of the chosen element, which also says which slice is drawn. */
  cursor: number;
  onMove: (cursor: number) => void;
  /** Follows the thread that wrote an element. A scratch buffer has none. */
  onDebug?: (index: number) => void;
  /** The drawing, which takes the keyboard. */
  ref: Ref<HTMLDivElement>;
  /** More links for the readout. */
  children: ReactNode;
}

function Slicers({ view: { shape }, cursor, onMove }: Pick<Props, 'view' | 'cursor' | 'onMove'>): JSX.Element {
  const coordinates = coordinatesOf(cursor, shape);
  return (
    <div className="slicers">
      {shape.slice(0, -2).map((extent, axis) => (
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
      ))}
    </div>
  );
}

/** The rows and columns that the arrow keys move in, and how many elements one cell of them has. */
function gridOf(look: Look, { shape, texture, got }: OutputView): { rows: number; columns: number; depth: number } {
  if (look === 'Line') return { rows: 1, columns: got.length, depth: 1 };
  if (look !== 'Picture') return { ...planeFor(look, shape), depth: 1 };
  const { height, width, channels } = framesOf(shape, texture)!;
  return { rows: height, columns: width, depth: channels };
}

export function Cells({ subject, view, look, unit, cursor, onMove, onDebug, ref, children }: Props): JSX.Element {
  const [hovered, setHovered] = useState<number | null>(null);
  const anyWrong = useMemo(() => nextWrong(view, 0) >= 0, [view]);
  const { rows, columns, depth } = gridOf(look, view);
  const size = rows * columns * depth;
  const isSliced = look !== 'Picture' && look !== 'Line';
  const isOnShow = (index: number): boolean =>
    index < view.got.length && (!isSliced || Math.floor(index / size) === Math.floor(cursor / size));
  const shown = hovered !== null && isOnShow(hovered) ? hovered : cursor;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') onDebug?.(shown);
    const arrow = arrowOf(event) ?? { Home: [0, -Infinity], End: [0, Infinity] }[event.key];
    if (!arrow) return;
    event.preventDefault();
    const step = (at: number, by: number, extent: number): number =>
      Math.max(0, Math.min(extent - 1, at + by * (event.shiftKey ? Math.ceil(extent / 8) : 1)));
    const cell = Math.floor((shown % size) / depth);
    const to = step(Math.floor(cell / columns), arrow[0]!, rows) * columns + step(cell % columns, arrow[1]!, columns);
    setHovered(null);
    onMove(Math.min(view.got.length - 1, shown + (to - cell) * depth));
  }

  const debugWrong = (index: number): unknown => view.status[index] === 1 && onDebug?.(index);
  const props: LookProps = {
    view,
    shown,
    pointAt: (size, elementAt) => pointerHandlers(size, elementAt, setHovered, onMove, debugWrong),
  };
  return (
    <>
      {isSliced && view.shape.length > 2 && <Slicers view={view} cursor={cursor} onMove={onMove} />}
      <div
        ref={ref}
        className="cells"
        data-ringed={shown > 0 || view.status[0] !== 0 || undefined}
        role="application"
        aria-label={`${look}. Arrow keys move between cells, with Shift in larger steps, and Enter debugs one.`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {look === 'Numbers' && <Numbers {...props} />}
        {look === 'Picture' && <PictureView {...props} subject={subject} unit={unit} />}
        {look === 'Line' && <LineView {...props} />}
        {(look === 'Heatmap' || look === 'Errors') && <Heatmaps {...props} compared={look === 'Errors'} />}
      </div>
      <Readout
        view={view}
        index={shown}
        onDebug={onDebug}
        onNextWrong={anyWrong ? () => onMove(nextWrong(view, cursor)) : undefined}
      >
        {children}
      </Readout>
    </>
  );
}
