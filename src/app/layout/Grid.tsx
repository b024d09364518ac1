import type { CSSProperties, JSX, KeyboardEvent } from 'react';
import type { Layout } from '../../base/layout.ts';
import { extentOf } from '../../tensor/layout.ts';
import { arrowOf } from '../ui/cells.ts';
import { elided, readAt } from './memory.ts';

/** Two cells are the fewest that tell the clamp modes apart. */
export const BORDER = 2;

/** The axes that are drawn. Below rank 2, one that is missing is negative. */
export interface Axes {
  down: number;
  across: number;
}

/** A tint that deepens along the buffer, so that the order of memory shows at a glance. */
export function tintOf(address: number, extent: number): CSSProperties {
  return { '--depth': Math.max(0, Math.min(1, address / Math.max(1, extent - 1))) } as CSSProperties;
}

export function isInside({ shape }: Layout, at: number[]): boolean {
  return at.every((coordinate, axis) => coordinate >= 0 && coordinate < shape[axis]!);
}

interface Props {
  layout: Layout;
  axes: Axes;
  /** The chosen coordinates, which also say which slice is drawn. */
  at: number[];
  /** The address whose cells are marked. */
  marked: number | null;
  onMove: (at: number[]) => void;
}

/** Two axes, with the address that each coordinate reads. */
export function LayoutGrid({ layout, axes, at, marked, onMove }: Props): JSX.Element {
  const { shape, clamp } = layout;
  const extent = extentOf(layout);
  // The cells that are drawn at each end of a long axis: fewer where addresses are wide.
  const end = extent > 10_000 ? 3 : 4;
  const ticksOf = (axis: number): (number | null)[] => {
    const size = shape[axis];
    if (size === undefined) return [0];
    return elided([-BORDER, Math.min(end, size) - 1], [Math.max(0, size - end), size + BORDER - 1]);
  };

  function onKeyDown(event: KeyboardEvent): void {
    const [down = 0, across = 0] = arrowOf(event) ?? [];
    const by = down + across;
    const axis = down ? axes.down : axes.across;
    if (by === 0 || axis < 0) return;
    event.preventDefault();
    const ahead = ticksOf(axis).filter((tick) => tick !== null && (tick - at[axis]!) * by > 0);
    onMove(at.with(axis, ahead.at(by > 0 ? 0 : -1) ?? at[axis]!));
  }

  function cell(row: number | null, column: number | null, key: number): JSX.Element {
    if (row === null || column === null) {
      return (
        <td key={key} className="muted">
          {row !== null ? '⋯' : column !== null ? '⋮' : '⋱'}
        </td>
      );
    }
    const here = at.map((same, axis) => (axis === axes.down ? row : axis === axes.across ? column : same));
    const address = readAt(layout, here);
    const wild = address !== null && (address < 0 || address >= extent);
    return (
      <td
        key={key}
        className={`cell ${isInside(layout, here) ? '' : 'outside'} ${wild ? 'bad' : ''}`}
        style={address === null || wild ? undefined : tintOf(address, extent)}
        data-at={here.join()}
        data-marked={(address !== null && address === marked) || undefined}
        aria-current={String(here) === String(at) || undefined}
        onPointerMove={() => String(here) !== String(at) && onMove(here)}
        onPointerDown={() => onMove(here)}
      >
        {address === null ? `=${clamp.value}` : `${address}${wild ? '!' : ''}`}
      </td>
    );
  }

  const rows = ticksOf(axes.down);
  const columns = ticksOf(axes.across);
  return (
    <div
      className="layout-grid"
      role="application"
      aria-label="Addresses by coordinate. Arrow keys move between cells."
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <table className="mono">
        {shape.length > 0 && (
          <thead>
            <tr>
              {shape.length > 1 && <td />}
              {columns.map((column, key) => (column === null ? <td key={key} /> : <th key={key}>{column}</th>))}
            </tr>
          </thead>
        )}
        <tbody>
          {rows.map((row, key) => (
            <tr key={key}>
              {shape.length > 1 && (row === null ? <td /> : <th scope="row">{row}</th>)}
              {columns.map((column, key) => cell(row, column, key))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
