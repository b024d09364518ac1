// The ways to draw an output, and the one that it opens in.
import type { DOMAttributes } from 'react';
import { framesOf } from '../../tensor/picture.ts';
import type { OutputView } from '../../verify/compare.ts';
import { isLine } from './line.ts';
import { planeOf, type Plane } from './plane.ts';

/** `Heatmap` is the output alone, and `Errors` has the expected output and the error beside it. */
export type Look = 'Numbers' | 'Picture' | 'Line' | 'Heatmap' | 'Errors';

/** What a look is given. */
export interface LookProps {
  view: OutputView;
  /** The element to mark: the one under the pointer, or else the chosen one. */
  shown: number;
  /** The handlers for a drawing of rows and columns, where `elementAt` gives the element of each. */
  pointAt(
    size: { rows: number; columns: number },
    elementAt: (row: number, column: number) => number | null,
  ): DOMAttributes<Element>;
}

/** A tensor of up to the first opens as numbers, and a slice of up to the second can be shown as numbers. */
const SMALL = 64;
const MOST_NUMBERS = 1024;

/** A vector's numbers are wrapped at this many, and a matrix of more columns than the second opens as a map. */
const NUMBERS_ACROSS = 8;
const MOST_ACROSS = 12;

/** A colour image has no shorter side, where nothing else says that it is one. */
const LEAST_SIDE = 8;

export function planeFor(look: Look, shape: number[]): Plane {
  const plane = planeOf(shape);
  if (look !== 'Numbers' || shape.length > 1) return plane;
  const columns = Math.min(plane.count, NUMBERS_ACROSS);
  return { rows: Math.ceil(plane.count / columns), columns, count: plane.count };
}

export function looksOf({ shape, texture, want }: OutputView): Look[] {
  const offered: [Look, boolean][] = [
    ['Numbers', planeOf(shape).count <= MOST_NUMBERS],
    ['Picture', framesOf(shape, texture) !== null],
    ['Line', isLine(shape)],
    ['Heatmap', true],
    ['Errors', want !== null],
  ];
  return offered.flatMap(([look, fits]) => (fits ? look : []));
}

/** `unit` says that the output declares `range: [0, 1]`. */
export function firstLook(view: OutputView, unit: boolean): Look {
  const { shape, texture, got, want, worst, status } = view;
  const frames = framesOf(shape, texture);
  if (frames && (texture || (unit && frames.channels > 1))) return 'Picture';
  if (got.length <= SMALL && planeFor('Numbers', shape).columns <= MOST_ACROSS) return 'Numbers';
  const isColoured = frames !== null && frames.channels > 1 && Math.min(frames.width, frames.height) >= LEAST_SIDE;
  if (frames && (unit || isColoured || !want)) return 'Picture';
  if (want && (worst !== null || status.some(Boolean))) return 'Errors';
  return isLine(shape) && !want ? 'Line' : 'Heatmap';
}
