import { useEffect, useRef, useState, type JSX, type KeyboardEvent } from 'react';
import { formatNumber } from '../../base/count.ts';
import { arrowOf } from '../ui/cells.ts';

/** How many cells are drawn at once. A slider reaches the rest. */
const MOST_CELLS = 1024;

export interface NumberCell {
  text: string;
  /** What it is, in full. */
  title: string;
  /** `blank` has no value, `fresh` has a new one, and `current` is the one in question. */
  look?: 'blank' | 'fresh';
  current?: boolean;
  pick?: () => void;
}

/** Few enough digits for a table. */
export function shortText(value: number | boolean): string {
  if (typeof value === 'boolean' || !Number.isFinite(value)) return String(value);
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 32) return String(value);
  const size = Math.abs(value);
  return size >= 1e6 || size < 1e-3 ? value.toExponential(1) : String(Number(value.toPrecision(size < 1 ? 3 : 4)));
}

interface Props {
  label: string;
  cells: number;
  columns: number;
  rowLabel: (row: number) => string;
  cellAt: (cell: number) => NumberCell;
  /** The cell to keep among those that are drawn. */
  around: number;
}

/** A table of values with one stop for the Tab key. Arrow keys move in it, and Enter picks. */
export function NumberGrid({ label, cells, columns, rowLabel, cellAt, around }: Props): JSX.Element {
  const [moved, setMoved] = useState<{ around: number; cell: number }>();
  const cursor = Math.max(0, Math.min(cells - 1, moved?.around === around ? moved.cell : around));
  const rows = Math.ceil(cells / columns);
  const page = Math.max(1, Math.floor(MOST_CELLS / columns));
  const top = page * Math.floor(cursor / columns / page);
  const count = (length: number): number[] => Array.from({ length }, (_, i) => i);
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Sideways only, since the panel must stay where it is.
    const { left, right, width } = frame.current!.getBoundingClientRect();
    const cell = frame.current!.querySelector('td[tabindex="0"]')?.getBoundingClientRect();
    if (cell && (cell.left < left + cell.width || cell.right > right))
      frame.current!.scrollLeft += cell.left - left - width / 2;
  }, [cursor]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const [down = 0, across = 0] = arrowOf(event) ?? [];
    const cell = cursor + down * columns + across;
    if (event.key === 'Enter') cellAt(cursor).pick?.();
    if (cell === cursor || cell < 0 || cell >= cells) return;
    event.preventDefault();
    setMoved({ around, cell });
    const { currentTarget } = event;
    requestAnimationFrame(() => currentTarget.querySelector<HTMLElement>('td[tabindex="0"]')?.focus());
  }

  function draw(cell: number): JSX.Element {
    const { text, title, look, current, pick } = cellAt(cell);
    return (
      <td
        key={cell}
        tabIndex={cell === cursor ? 0 : -1}
        title={title}
        aria-current={current || undefined}
        data-look={look}
        data-pickable={pick && ''}
        onClick={pick}
      >
        {text}
      </td>
    );
  }

  return (
    <>
      <div className="debug-grid mono" ref={frame}>
        <table role="grid" aria-label={label} onKeyDown={onKeyDown}>
          <thead>
            <tr>
              <td />
              {count(columns).map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {count(Math.min(page, rows - top)).map((row) => {
              const first = (top + row) * columns;
              return (
                <tr key={row}>
                  <th scope="row">{rowLabel(top + row)}</th>
                  {count(Math.min(columns, cells - first)).map((column) => draw(first + column))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {rows > page && (
        <label className="debug-slider">
          <span>Rows</span>
          <input
            type="range"
            aria-label={`Rows of ${label}`}
            max={Math.ceil(rows / page) - 1}
            value={top / page}
            onChange={({ target }) => setMoved({ around, cell: target.valueAsNumber * page * columns })}
          />
          <span>
            from {formatNumber(top)}, of {formatNumber(rows)}
          </span>
        </label>
      )}
    </>
  );
}
