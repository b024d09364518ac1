// The pointer and the arrow keys, on a drawing of rows and columns.
import type { DOMAttributes, KeyboardEvent, MouseEvent } from 'react';

const ARROWS: Record<string, [down: number, across: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** With Alt or Meta, an arrow is the browser's. */
export function arrowOf({ key, altKey, metaKey }: KeyboardEvent): [down: number, across: number] | undefined {
  return altKey || metaKey ? undefined : ARROWS[key];
}

/**
 * `cellAt` gives null where there is no cell, and `onHover` gets null there and as the pointer leaves. `onClick` follows `onPick`,
 * unless the pointer went down only to scroll.
 */
export function pointerHandlers(
  { rows, columns }: { rows: number; columns: number },
  cellAt: (row: number, column: number) => number | null,
  onHover: (cell: number | null) => void,
  onPick: (cell: number) => void,
  onClick?: (cell: number) => void,
): DOMAttributes<Element> {
  function cellUnder({ clientX, clientY, currentTarget }: MouseEvent): number | null {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const along = (share: number, count: number): number => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    return cellAt(along((clientY - top) / height, rows), along((clientX - left) / width, columns));
  }
  return {
    onPointerMove: (event) => onHover(cellUnder(event)),
    onPointerLeave: () => onHover(null),
    onPointerDown(event) {
      const cell = cellUnder(event);
      if (cell !== null) onPick(cell);
    },
    onClick(event) {
      const cell = cellUnder(event);
      if (cell !== null) onClick?.(cell);
    },
  };
}
