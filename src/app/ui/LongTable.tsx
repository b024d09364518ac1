import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type JSX, type ReactNode } from 'react';
import './long-table.css';

interface Props<Row> {
  label: string;
  className?: string;
  /** The cells of the heading row. Their widths are the columns'. */
  head: ReactNode;
  rows: Row[];
  cells: (row: Row, index: number) => ReactNode;
  /** The index of the row to mark and keep in view. */
  current?: number;
  /** For rows with no link or button, which the keyboard could not otherwise scroll. */
  focusable?: boolean;
}

export type ColumnHead = [title: string, width?: string, figure?: boolean];

export function heads(...columns: ColumnHead[]): JSX.Element[] {
  return columns.map(([title, width, figure]) => (
    <th key={title} scope="col" className={figure ? 'number' : undefined} style={{ width }}>
      {title}
    </th>
  ));
}

/** A table that draws only the rows in view, so that thousands scroll as smoothly as ten. */
export function LongTable<Row>(props: Props<Row>): JSX.Element {
  const { label, className = '', head, rows, cells, current = -1, focusable } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- a note for the React Compiler, which is not in use
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 28,
    overscan: 8,
    // The heading row lies over the first of those in view.
    scrollPaddingEnd: 32,
  });
  useEffect(() => {
    if (current >= 0) virtual.scrollToIndex(current);
  }, [virtual, current]);

  const shown = virtual.getVirtualItems();
  const above = shown[0]?.start ?? 0;
  const below = virtual.getTotalSize() - (shown.at(-1)?.end ?? 0);
  return (
    <div ref={scroller} className={`scroll long-table ${className}`} tabIndex={focusable ? 0 : undefined}>
      <table aria-label={label} aria-rowcount={rows.length + 1}>
        <thead>
          <tr aria-rowindex={1}>{head}</tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: above }} />
          {shown.map(({ index }) => (
            <tr
              key={index}
              ref={virtual.measureElement}
              data-index={index}
              aria-rowindex={index + 2}
              aria-current={index === current || undefined}
            >
              {cells(rows[index]!, index)}
            </tr>
          ))}
          <tr aria-hidden style={{ height: below }} />
        </tbody>
      </table>
      {rows.length === 0 && <p className="empty">Nothing matches.</p>}
    </div>
  );
}
