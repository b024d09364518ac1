// How a tensor of any size is reduced for drawing: to pictures, a pixel for each element, or to the envelope of a line.
import type { Values } from './values.ts';
import { TEXTURE_FORMATS, texelShapeOf, type TextureFormat } from './texture.ts';

export const MAX_PICTURES = 16;

/** A larger picture skips elements. */
const MAX_SIDE = 512;

/** For NaN, infinite and unwritten elements: a check of two colours that no smooth picture has. */
const ODD = [
  [255, 95, 210, 255],
  [51, 0, 31, 255],
];

interface Frames {
  /** Null where no axis counts pictures. */
  count: number | null;
  height: number;
  width: number;
  channels: number;
}

export interface Pictures extends Frames {
  /** The values that are black and white. */
  range: [number, number];
  /** Each element is a word of RGBA, red in its low byte, and `range` does not apply. */
  packed: boolean;
  /** The first `MAX_PICTURES`, as RGBA. */
  images: { width: number; height: number; data: Uint8ClampedArray<ArrayBuffer> }[];
}

/** `[h, w]` is grey and `[h, w, 3 or 4]` is colour. One more axis in front counts pictures. Null for any other shape but a texture's. */
export function framesOf(shape: number[], texture?: TextureFormat): Frames | null {
  if (texture) {
    const [width = 0, height = 1, count = null] = texelShapeOf(texture, shape).toReversed();
    return shape.includes(0) ? null : { count, height, width, channels: TEXTURE_FORMATS[texture].channels };
  }
  const coloured = shape.length >= 3 && [3, 4].includes(shape.at(-1)!);
  const [width = 0, height = 0, count = null, ...more] = (coloured ? shape.slice(0, -1) : shape).toReversed();
  if (more.length > 0 || width < 2 || height < 2 || count === 0) return null;
  return { count, height, width, channels: coloured ? shape.at(-1)! : 1 };
}

/** What an unwritten element holds is junk, which would flatten the rest. */
function finiteRange(values: Values, status?: Uint8Array): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index]!;
    if (!Number.isFinite(value) || status?.[index] === 2) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 0];
}

/** Most words that have an alpha byte are opaque, and not all of those could be small negative numbers or sentinels. */
function holdsPackedPixels(values: Values, status?: Uint8Array): boolean {
  const counts = { covered: 0, opaque: 0, coloured: 0 };
  for (let index = 0; index < values.length; index++) {
    const word = values[index]!;
    if (!(word >= 2 ** 24) || status?.[index] === 2) continue;
    if (word >= 2 ** 32) return false;
    counts.covered++;
    if (word >= 0xff000000) counts.opaque++;
    if (word >= 0xff000000 && word < 0xffff0000) counts.coloured++;
  }
  return counts.coloured > 0 && 2 * counts.opaque >= counts.covered;
}

/** `shape` is a picture's. `status` marks unwritten elements with 2. */
export function picturesOf(
  values: Values,
  shape: number[],
  given?: [number, number],
  status?: Uint8Array,
  texture?: TextureFormat,
): Pictures {
  const frames = framesOf(shape, texture)!;
  const { channels } = frames;
  const step = Math.ceil(Math.max(frames.width, frames.height) / MAX_SIDE);
  const width = Math.ceil(frames.width / step);
  const height = Math.ceil(frames.height / step);
  const { normalized, least } = TEXTURE_FORMATS[texture ?? 'r32float'].channel;
  const range: Pictures['range'] = given ?? (normalized ? [least, 1] : finiteRange(values, status));
  const [low, high] = range;
  // A fourth channel that is the same everywhere is padding, or opaque on a scale of its own.
  const opaque = channels === 4 && values.every((value, index) => index % 4 !== 3 || value === values[3]);
  const packed = channels === 1 && holdsPackedPixels(values, status);
  const images = Array.from({ length: Math.min(frames.count ?? 1, MAX_PICTURES) }, (_, frame) => {
    const data = new Uint8ClampedArray(4 * width * height).fill(255);
    for (let pixel = 0; pixel < width * height; pixel++) {
      const row = Math.floor(pixel / width);
      const column = pixel % width;
      const first = ((frame * frames.height + row * step) * frames.width + column * step) * channels;
      for (let channel = 0; channel < (packed ? 4 : Math.max(3, channels)); channel++) {
        const index = first + (channel % channels);
        if (!Number.isFinite(values[index]) || status?.[index] === 2) {
          data.set(ODD[(row + column) % 2]!, 4 * pixel);
          break;
        }
        if (channel === 3 && opaque) break;
        const scaled = high > low ? (255 * (values[index]! - low)) / (high - low) : 128;
        const level = packed ? (values[index]! >>> (8 * channel)) & 255 : scaled;
        // Two channels are red and green.
        data[4 * pixel + channel] = channels === 2 && channel === 2 ? 0 : level;
      }
    }
    return { width, height, data };
  });
  return { ...frames, range, packed, images };
}

/** A picture in square cells of `side` pixels, few enough to be seen. */
export interface WrongCells {
  rows: number;
  columns: number;
  side: number;
  /** For each cell, the first of its elements that is wrong or unwritten, or -1. */
  firsts: Int32Array;
}

const MOST_CELLS = 64;

export function wrongCellsOf(status: Uint8Array, { width, height, channels }: Frames, frame: number): WrongCells {
  const side = Math.ceil(Math.max(width, height) / MOST_CELLS);
  const [rows, columns] = [Math.ceil(height / side), Math.ceil(width / side)];
  const firsts = new Int32Array(rows * columns).fill(-1);
  const start = frame * height * width * channels;
  for (let at = height * width * channels - 1; at >= 0; at--) {
    if (status[start + at] === 0) continue;
    const pixel = Math.floor(at / channels);
    firsts[Math.floor(pixel / width / side) * columns + Math.floor((pixel % width) / side)] = start + at;
  }
  return { rows, columns, side, firsts };
}

/** Each column has the least and the greatest of its elements, so that one spike among millions still shows. */
export interface Envelope {
  /** For each column. Where it has no finite value, the low is above the high. */
  lows: Float64Array;
  highs: Float64Array;
}

export const columnOf = (index: number, count: number, columns: number): number =>
  Math.floor((index * columns) / count);

/** Leaves out what is not finite, and what `status` marks as unwritten. */
export function envelopeOf(values: Values, most: number, status?: Uint8Array): Envelope {
  const columns = Math.min(most, values.length);
  const lows = new Float64Array(columns).fill(Infinity);
  const highs = new Float64Array(columns).fill(-Infinity);
  for (let index = 0; index < values.length; index++) {
    const value = values[index]!;
    if (!Number.isFinite(value) || status?.[index] === 2) continue;
    const column = columnOf(index, values.length, columns);
    if (value < lows[column]!) lows[column] = value;
    if (value > highs[column]!) highs[column] = value;
  }
  return { lows, highs };
}
