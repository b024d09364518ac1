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

/** The axes along which there is somewhere to go. */
const moving = ({ shape }: Layout): number[] => [...shape.keys()].filter((axis) => shape[axis] !== 1);

/** Whether each element lies at its row-major index. */
export function isDense(layout: Layout): boolean {
  const { shape, strides, offset } = layout;
  const dense = (axis: number): boolean => strides[axis] === elementCount(shape.slice(axis + 1));
  return shape.includes(0) || (offset === 0 && moving(layout).every(dense));
}

/** Whether two elements may share an address: some stride does not step over all that the smaller ones reach. */
export function overlaps(layout: Layout): boolean {
  const { shape, strides } = layout;
  const size = (axis: number): number => Math.abs(strides[axis]!);
  let reach = 0;
  for (const axis of shape.includes(0) ? [] : moving(layout).sort((a, b) => size(a) - size(b))) {
    if (size(axis) <= reach) return true;
    reach += size(axis) * (shape[axis]! - 1);
  }
  return false;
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

/** The layout of the parts, where each element has `parts` of them. */
export function inParts({ shape, strides, offset, clamp }: Layout, parts: number): Layout {
  const outer = strides.map((stride) => parts * stride);
  return { shape: [...shape, parts], strides: [...outer, 1], offset: parts * offset, clamp };
}
