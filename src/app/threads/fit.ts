// How large cells are drawn, and which part of a large board is in sight. Lengths are in rem.
import type { Board } from './board.ts';

export const CELL_SIZES = [0.35, 0.45, 0.55, 0.7, 0.85, 1, 1.25, 1.5, 2];
/** Round the cells of a board: labels, its caption, and the gap to the next. */
export const MARGIN = { left: 2.4, top: 1.1, caption: 1.6, gap: 0.8 };
/** A board of more rows than the first shows the second. */
const [MOST_ROWS, SOME_ROWS] = [64, 24];
/** About that of a caption. */
const LEAST_WIDTH = 14;

export interface Room {
  width: number;
  height: number;
}

export interface Port {
  top: number;
  left: number;
  rows: number;
  columns: number;
}

export function sightOf(board: Board, size: number, width: number): Pick<Port, 'rows' | 'columns'> {
  const columns = Math.max(1, Math.min(board.columns, Math.floor((width - MARGIN.left) / size)));
  return { rows: board.rows > MOST_ROWS ? SOME_ROWS : board.rows, columns };
}

/** An index into `CELL_SIZES`: the largest at which the boards, flowing like words, are all in the room and whole across. */
export function fittingSize(boards: Board[], room: Room): number {
  const fits = (size: number): boolean => {
    let x = 0;
    let y = 0;
    let line = 0;
    for (const board of boards) {
      const { rows, columns } = sightOf(board, size, room.width);
      if (columns < board.columns) return false;
      const width = Math.max(LEAST_WIDTH, MARGIN.left + columns * size);
      if (x + width > room.width) [x, y, line] = [0, y + line, 0];
      x += width + MARGIN.gap;
      line = Math.max(line, rows * size + MARGIN.top + MARGIN.caption + MARGIN.gap);
    }
    return y + line <= room.height;
  };
  // The least is too small to tell the marks apart well, and is only for whoever asks.
  return Math.max(1, CELL_SIZES.findLastIndex(fits));
}

/** Keeps the port on the board, and moves it to the first of `cells` if none of them is in it. */
export function portOn(board: Board, port: Port, cells: number[]): Port {
  const { rows, columns } = port;
  const at = (top: number, left: number): Port => ({
    ...port,
    top: Math.max(0, Math.min(top, board.rows - rows)),
    left: Math.max(0, Math.min(left, board.columns - columns)),
  });
  const place = (cell: number): [number, number] => [Math.floor(cell / board.columns), cell % board.columns];
  const kept = at(port.top, port.left);
  const beyond = (to: number, from: number, count: number): boolean => to < from || to >= from + count;
  const hidden = (cell: number): boolean =>
    beyond(place(cell)[0], kept.top, rows) || beyond(place(cell)[1], kept.left, columns);
  if (cells.length === 0 || !cells.every(hidden)) return kept;
  const [row, column] = place(cells.reduce((least, cell) => Math.min(least, cell)));
  const lead = (to: number, from: number, count: number): number =>
    beyond(to, from, count) ? to - Math.floor(count / 4) : from;
  return at(lead(row, kept.top, rows), lead(column, kept.left, columns));
}
