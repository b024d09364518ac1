// Layouts on the CPU.
import { DEFAULT_CLAMP, type Clamp, type Layout } from '../base/layout.ts';
import { elementCount } from './shape.ts';

/** Row-major, with no gaps. */
export function denseLayout(shape: number[], clamp: Clamp = DEFAULT_CLAMP): Layout {
  return { shape, strides: shape.map((_, axis) => elementCount(shape.slice(axis + 1))), offset: 0, clamp };
}

/** The least offset that keeps every element in the buffer. */
export function leastOffset(shape: readonly number[], strides: readonly number[]): number {
  return shape.includes(0)
    ? 0
    : shape.reduce((sum, extent, axis) => sum + (extent - 1) * Math.max(0, -strides[axis]!), 0);
}

/** How many elements the buffer needs, gaps included. */
export function extentOf({ shape, strides, offset }: Layout): number {
  if (shape.includes(0)) return 0;
  return shape.reduce((sum, extent, axis) => sum + (extent - 1) * Math.max(0, strides[axis]!), offset + 1);
}

export function addressOf({ strides, offset }: Layout, coordinates: readonly number[]): number {
  return coordinates.reduce((sum, coordinate, axis) => sum + coordinate * strides[axis]!, offset);
}

/** The coordinates that a read at `coordinates` goes to. Null where it reads nothing, and gives the clamp's value. */
export function clamped({ shape, clamp }: Layout, coordinates: readonly number[]): number[] | null {
  if (clamp.mode === 'undefined') return [...coordinates];
  if (shape.includes(0)) return null;
  const modulo = (value: number, period: number): number => ((value % period) + period) % period;
  const bent = coordinates.map((at, axis) => {
    const extent = shape[axis]!;
    if (clamp.mode === 'repeat') return modulo(at, extent);
    if (clamp.mode !== 'mirror') return Math.min(Math.max(at, 0), extent - 1);
    const turn = modulo(at, Math.max(1, 2 * extent - 2));
    return Math.min(turn, 2 * extent - 2 - turn);
  });
  return clamp.mode === 'constant' && bent.some((at, axis) => at !== coordinates[axis]) ? null : bent;
}
