import { interpolateViridis, interpolateYlOrRd } from 'd3-scale-chromatic';
import type { OutputView } from '../../verify/compare.ts';
import { errorAt, type Bins } from './plane.ts';

export type MapKind = 'got' | 'expected' | 'error';

const WIDTH = 384;

/** A wrong bin is drawn at least this many pixels wide on the error map. */
const LEAST_MARK = 7;

/** From 0 to 1. Right cells are all dark and wrong ones all bright, so they differ without colour too. */
export const SCALES = {
  value: interpolateViridis,
  right: (t: number): string => `rgb(${30 + 42 * t} ${37 + 48 * t} ${47 + 55 * t})`,
  wrong: (t: number): string => interpolateYlOrRd(0.25 + 0.45 * t),
};

/** Cells that have no place on a scale. Each has a pattern as well as a colour. */
export const SPECIALS = {
  unwritten: { ground: '#ffffff', ink: '#59636f', inked: (x: number, y: number) => (x + y) % 8 < 3 },
  NaN: { ground: '#ff5fd2', ink: '#33001f', inked: (x: number, y: number) => x % 8 < 3 && y % 8 < 3 },
  '+∞': { ground: '#9ff3ff', ink: '#00394a', inked: (x: number) => x % 8 < 3 },
  '−∞': { ground: '#c9c2ff', ink: '#221466', inked: (_: number, y: number) => y % 8 < 3 },
};

export type Special = keyof typeof SPECIALS;

export function specialAt(view: OutputView, kind: MapKind, index: number): Special | undefined {
  if (kind !== 'expected' && view.status[index] === 2) return 'unwritten';
  // On the error map, a NaN or an infinity that should be there is just a right cell.
  if (kind === 'error' && view.status[index] === 0) return undefined;
  const value = (kind === 'expected' ? view.want! : view.got)[index]!;
  if (Number.isFinite(value)) return undefined;
  return Number.isNaN(value) ? 'NaN' : value > 0 ? '+∞' : '−∞';
}

function patternOf(context: CanvasRenderingContext2D, special: Special): CanvasPattern {
  const { ground, ink, inked } = SPECIALS[special];
  const tile = new OffscreenCanvas(8, 8).getContext('2d')!;
  for (let pixel = 0; pixel < 64; pixel++) {
    const x = pixel % 8;
    const y = pixel >> 3;
    tile.fillStyle = inked(x, y) ? ink : ground;
    tile.fillRect(x, y, 1, 1);
  }
  return context.createPattern(tile.canvas, 'repeat')!;
}

export function paintSwatch(canvas: HTMLCanvasElement, special: Special): void {
  const context = canvas.getContext('2d')!;
  context.fillStyle = patternOf(context, special);
  context.fillRect(0, 0, canvas.width, canvas.height);
}

function share(value: number, low: number, high: number, flat: number): number {
  return high > low ? Math.min(1, Math.max(0, (value - low) / (high - low))) : flat;
}

function colourAt(view: OutputView, bins: Bins, kind: MapKind, index: number): string {
  const { low, high, rightError, wrongError } = bins;
  if (kind !== 'error') {
    const value = (kind === 'expected' ? view.want! : view.got)[index]!;
    return SCALES.value(share(value, low, high, (Math.sign(value - low) + 1) / 2));
  }
  const error = errorAt(view, index);
  return view.status[index]
    ? SCALES.wrong(share(error, 0, wrongError, 1))
    : SCALES.right(share(error, 0, rightError, 0));
}

/** Cells are square where that makes a picture that is neither a sliver nor taller than it is wide. */
export function canvasSize({ rows, columns }: Bins): { width: number; height: number } {
  const cell = Math.min(WIDTH / columns, 64);
  return { width: WIDTH, height: Math.round(Math.min(WIDTH, Math.max(48, rows * cell))) };
}

export function paintMap(canvas: HTMLCanvasElement, view: OutputView, bins: Bins, kind: MapKind): void {
  const context = canvas.getContext('2d')!;
  const width = canvas.width / bins.columns;
  const height = canvas.height / bins.rows;
  const patterns: Partial<Record<Special, CanvasPattern>> = {};

  function paintBin(index: number, bin: number, least: number): void {
    const special = specialAt(view, kind, index);
    context.fillStyle = special
      ? (patterns[special] ??= patternOf(context, special))
      : colourAt(view, bins, kind, index);
    const column = bin % bins.columns;
    const row = Math.floor(bin / bins.columns);
    const x = Math.round(column * width);
    const y = Math.round(row * height);
    const w = Math.max(least, Math.round((column + 1) * width) - x);
    const h = Math.max(least, Math.round((row + 1) * height) - y);
    context.fillRect(Math.min(x, canvas.width - w), Math.min(y, canvas.height - h), w, h);
  }

  context.clearRect(0, 0, canvas.width, canvas.height);
  const wrong: number[] = [];
  bins.elements.forEach((index, bin) => {
    if (index < 0) return;
    paintBin(index, bin, 0);
    if (kind === 'error' && view.status[index]) wrong.push(bin);
  });
  // Where many are wrong they show by themselves, and larger marks would blur their pattern.
  if (wrong.length <= 64) for (const bin of wrong) paintBin(bins.elements[bin]!, bin, LEAST_MARK);
}
