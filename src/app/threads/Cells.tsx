import { memo, type JSX } from 'react';
import { MARKS, type Mark, type Marks } from '../../threads/marks.ts';
import type { Board } from './board.ts';
import type { Port } from './fit.ts';

// Each mark has a shape of its own, and they show through each other.

/** Paths from the top left corner of a cell of side 1. */
const GLYPHS: Record<Mark | 'outside', string> = {
  write: 'm.06.06h.88v.88h-.88z',
  through: 'm0 1v-.3l.7-.7h.3v.3l-.7.7z',
  read: 'm.18.5a.32.32 0 1 0 .64 0a.32.32 0 1 0-.64 0z',
  outside: 'm.15.15l.7.7m0-.7l-.7.7',
};

export function Glyph({ mark }: { mark: keyof typeof GLYPHS }): JSX.Element {
  return (
    <svg className="thread-glyph" viewBox="0 0 1 1" aria-hidden>
      <path data-mark={mark} d={`M0 0${GLYPHS[mark]}`} />
    </svg>
  );
}

const SQUARE = 'h1v1h-1z';

interface Props extends Port {
  board: Board;
}

/** A path with a piece for each cell in the port, where `piece` gives one. */
function pathOf({ board, top, left, rows, columns }: Props, piece: (cell: number) => string | false): string {
  let path = '';
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      const cell = (top + y) * board.columns + left + x;
      const drawn = cell < board.cells && piece(cell);
      if (drawn) path += `M${x} ${y}${drawn}`;
    }
  }
  return path;
}

/** What the pointer does not change. `load` is from 0 to 1, by address. */
export const Ground = memo(function Ground(props: Props & { load?: Float32Array }): JSX.Element {
  const { board, load } = props;
  const { zoneAt, addressAt, columns } = board;
  const bar = (share: number): string | false => share > 0 && `m.1 1h.8v-${(0.15 + 0.75 * share).toFixed(2)}h-.8z`;
  const fence = (cell: number): string =>
    (cell % columns > 0 && zoneAt(cell - 1) !== zoneAt(cell) ? 'v1m0-1' : '') +
    (cell >= columns && zoneAt(cell - columns) !== zoneAt(cell) ? 'h1' : '');
  return (
    <>
      <path className="thread-ground" d={pathOf(props, () => SQUARE)} />
      {load && <path className="thread-load" d={pathOf(props, (cell) => bar(load[addressAt(cell)]!))} />}
      <path className="thread-fence" d={pathOf(props, fence)} />
    </>
  );
});

/** Crosses the threads that go out of bounds, whichever are in question. */
export const Crossed = memo(function Crossed(props: Props & { threads: Set<number> }): JSX.Element {
  const { board, threads } = props;
  return <path data-mark="outside" d={pathOf(props, (cell) => threads.has(board.addressAt(cell)) && GLYPHS.outside)} />;
});

/** A writer that also passed its own value on is drawn only as the writer, which is what one looks for. */
function shows(marks: Marks, address: number, mark: Mark): boolean {
  return marks.has(address, mark) && !(mark === 'through' && marks.has(address, 'write'));
}

/** `chosen` are addresses to tint, from the first up to the second. */
export const Marked = memo(function Marked(props: Props & { marks: Marks; chosen?: [number, number] }): JSX.Element {
  const { board, marks, chosen } = props;
  const within = (address: number): boolean => address >= chosen![0] && address < chosen![1];
  return (
    <>
      {chosen && (
        <path className="thread-chosen" d={pathOf(props, (cell) => within(board.addressAt(cell)) && SQUARE)} />
      )}
      {MARKS.filter((mark) => marks.of[mark].length > 0).map((mark) => (
        <path
          key={mark}
          data-mark={mark}
          d={pathOf(props, (cell) => shows(marks, board.addressAt(cell), mark) && GLYPHS[mark])}
        />
      ))}
    </>
  );
});
