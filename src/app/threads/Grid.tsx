import { useState, type JSX, type KeyboardEvent, type ReactNode } from 'react';
import { formatNumber } from '../../base/count.ts';
import { MARKS, type Marks } from '../../threads/marks.ts';
import { arrowOf, pointerHandlers } from '../ui/cells.ts';
import { rowLabel, type Board } from './board.ts';
import { Crossed, Ground, Marked } from './Cells.tsx';
import { MARGIN, portOn, sightOf, type Port } from './fit.ts';

interface Props {
  board: Board;
  note: string;
  /** The notes to keep room for, one to a line. */
  longest: string;
  marks: Marks;
  /** For the threads: how busy each is, which go out of bounds, and which are in question. */
  load?: Float32Array;
  straying?: Set<number>;
  chosen?: [number, number];
  /** The cell in question, if it is on this board. */
  cursor: number | null;
  /** Of a cell, and of the room for the board, in rem. */
  size: number;
  width: number;
  onHover: (cell: number | null) => void;
  onPick: (cell: number) => void;
  /** What is drawn below the cells. */
  children?: ReactNode;
}

/** The places, of `count` from `first`, that get a label: every power of two that leaves `room` cells for each. */
function ticksOf(first: number, count: number, room: number): number[] {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(room)));
  return Array.from({ length: count }, (_, i) => first + i).filter((at) => at % step === 0);
}

export function Grid(props: Props): JSX.Element {
  const { board, note, longest, marks, load, straying, chosen, cursor, size, width, onHover, onPick, children } = props;
  const [place, setPlace] = useState({ top: 0, left: 0, marks: null as Marks | null, size });
  const sight = { top: place.top, left: place.left, ...sightOf(board, size, width) };
  const whole = sight.rows === board.rows && sight.columns === board.columns;
  const moved = place.marks !== marks || place.size !== size;
  const wanted = (): number[] =>
    cursor !== null ? [cursor] : MARKS.flatMap((mark) => marks.of[mark].map(board.cellAt)).filter((cell) => cell >= 0);
  const port = portOn(board, sight, moved && !whole ? wanted() : []);
  const { top, left, rows, columns } = port;
  if (moved) setPlace({ top, left, marks, size });

  function cellAt(y: number, x: number): number | null {
    const cell = (top + y) * board.columns + left + x;
    return cell < board.cells ? cell : null;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const [down = 0, across = 0] = arrowOf(event) ?? [];
    const end = { Home: 0, End: board.cells - 1 }[event.key];
    if ((!down && !across && end === undefined) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const step = (down * board.columns + across) * (event.shiftKey ? 8 : 1);
    const to = end ?? (cursor === null ? top * board.columns + left : cursor + step);
    if (to >= 0 && to < board.cells) onPick(to);
  }

  const slider = (side: 'top' | 'left', along: keyof Port & keyof Board): JSX.Element | false =>
    port[along] < board[along] && (
      <label className="thread-pan">
        <input
          type="range"
          aria-label={`First of the ${along} in sight of ${board.name}`}
          max={board[along] - port[along]}
          value={port[side]}
          onChange={({ target }) => setPlace({ ...place, [side]: target.valueAsNumber })}
        />
        <small>
          {port[along]} of {formatNumber(board[along])} {along}
        </small>
      </label>
    );

  const at = (cells: number): string => `${cells * size}rem`;
  const ring = cursor !== null && { y: Math.floor(cursor / board.columns) - top, x: (cursor % board.columns) - left };
  const digits = String(left + columns - 1).length;
  return (
    <figure className="thread-grid" data-board={board.name}>
      <figcaption style={{ maxWidth: `${width}rem` }}>
        <b className="mono">{board.name}</b> <small data-longest={longest}>{note}</small>
      </figcaption>
      {board.cells > 0 && (
        <div className="thread-frame mono" style={{ margin: `${MARGIN.top}rem 0 0 ${MARGIN.left}rem` }}>
          <svg
            role="application"
            aria-label={`${board.name}. Arrow keys move between cells.`}
            tabIndex={0}
            viewBox={`0 0 ${columns} ${rows}`}
            style={{ width: at(columns), height: at(rows) }}
            onKeyDown={onKeyDown}
            {...pointerHandlers(port, cellAt, onHover, onPick)}
          >
            <Ground board={board} {...port} load={load} />
            <Marked board={board} {...port} marks={marks} chosen={chosen} />
            {straying && straying.size > 0 && <Crossed board={board} {...port} threads={straying} />}
            {ring && ring.x >= 0 && ring.x < columns && ring.y >= 0 && ring.y < rows && (
              <rect className="thread-ring" x={ring.x - 0.1} y={ring.y - 0.1} width={1.2} height={1.2} />
            )}
          </svg>
          <div aria-hidden>
            {ticksOf(left, columns, (0.5 * digits + 0.4) / size).map((column) => (
              <span key={column} className="thread-column" style={{ left: at(column - left + 0.5) }}>
                {column}
              </span>
            ))}
            {ticksOf(top, board.rows > 1 ? rows : 0, 0.95 / size).map((row) => (
              <span key={row} className="thread-row" style={{ top: at(row - top + 0.5) }}>
                {rowLabel(board, row)}
              </span>
            ))}
          </div>
        </div>
      )}
      {children}
      {slider('top', 'rows')}
      {slider('left', 'columns')}
    </figure>
  );
}
