import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useEffect, useId, useRef, type JSX, type KeyboardEvent } from 'react';
import { counted } from '../../base/count.ts';
import { showSpan } from '../session/files.ts';
import type { TreeRow } from './tree.ts';

const PAGE = 15;

interface Props {
  rows: TreeRow[];
  /** An index into `rows`, or -1. */
  current: number;
  onSelect: (row: TreeRow) => void;
  onOpen: (row: TreeRow, open: boolean) => void;
}

function Cells({ row: { site, leaf, open } }: { row: TreeRow }): JSX.Element {
  if (!leaf) {
    return (
      <>
        <b className="mono site">
          {open ? <ChevronDown /> : <ChevronRight />}
          <span className="clipped">{site.key}</span>
        </b>{' '}
        <span className="muted">{counted(site.leaves.length, 'request')}</span>
      </>
    );
  }
  const { type, kind, arrayIndices, familyType } = leaf.request;
  return (
    <>
      <span className="mono clipped type">{type}</span> <span className="clipped">{kind}</span>{' '}
      <span className="mono clipped">{arrayIndices.map((index) => `[${index}]`).join('')}</span>{' '}
      <span className="mono clipped muted">{familyType}</span>
    </>
  );
}

/** Draws only the rows in view. The keyboard stays on the tree, since a row may be gone with the next scroll. */
export function RequestTree({ rows, current, onSelect, onOpen }: Props): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  // eslint-disable-next-line react-hooks/incompatible-library -- a note for the React Compiler, which is not in use
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 26,
    overscan: 8,
  });
  useEffect(() => {
    if (current >= 0) virtual.scrollToIndex(current);
  }, [virtual, current]);

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[current];
    const go = (index: number): void => onSelect(rows[Math.max(0, Math.min(rows.length - 1, index))]!);
    const action = {
      ArrowDown: () => go(current + 1),
      ArrowUp: () => go(current - 1),
      PageDown: () => go(current + PAGE),
      PageUp: () => go(current - PAGE),
      Home: () => go(0),
      End: () => go(Infinity),
      ArrowRight: () => (row && !row.open ? onOpen(row, true) : row?.leaf || go(current + 1)),
      ArrowLeft: () => row && (row.leaf ? go(current - row.place[0]) : onOpen(row, false)),
      Enter: () => row && showSpan(row.site.span),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  const shown = virtual.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="scroll request-tree"
      role="tree"
      aria-label="Specialization requests"
      aria-activedescendant={shown.some(({ index }) => index === current) ? `${id}${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: virtual.getTotalSize() }} />
      {shown.map(({ index, start }) => {
        const row = rows[index]!;
        return (
          <div
            key={index}
            ref={virtual.measureElement}
            id={`${id}${index}`}
            data-index={index}
            className="request-row"
            style={{ top: start }}
            role="treeitem"
            aria-level={row.leaf ? 2 : 1}
            aria-posinset={row.place[0]}
            aria-setsize={row.place[1]}
            aria-expanded={row.leaf ? undefined : row.open}
            aria-selected={index === current}
            onClick={({ target }) => {
              onSelect(row);
              // A first click on an open site only selects it, unless it is on the arrow.
              const toggles = !row.open || index === current || (target as Element).closest('svg');
              if (!row.leaf && toggles) onOpen(row, !row.open);
            }}
          >
            <Cells row={row} />
          </div>
        );
      })}
    </div>
  );
}
