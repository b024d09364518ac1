// PNG files. A library decodes them, once their chunks are known to be whole and to inflate to the image's size.
import { decode } from 'fast-png';
import { Unzlib } from 'fflate';
import type { Image, StoredImage } from './image.ts';
import { viewOf, type Reject } from './stored.ts';

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const FRAME_BYTES = 12;
/** Others hold no pixels, and some would be inflated. */
const NEEDED = ['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND'];
/** By the colour type. */
const CHANNELS = [1, undefined, 3, 1, 2, undefined, 4];
const INDEXED = 3;
/** Adam7: where each pass starts, and its steps. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
] as const;
/** At most about a thousand times this is inflated past the image's size. */
const PIECE_BYTES = 2 ** 13;

interface Chunk {
  type: string;
  whole: Uint8Array;
  data: Uint8Array;
}

function chunksOf(bytes: Uint8Array, reject: Reject): Chunk[] {
  const chunks: Chunk[] = [];
  const view = viewOf(bytes);
  for (let at = SIGNATURE_BYTES; chunks.at(-1)?.type !== 'IEND';) {
    const end = at + FRAME_BYTES + (at + FRAME_BYTES <= bytes.length ? view.getUint32(at) : 0);
    if (end > bytes.length) reject('is cut off');
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (NEEDED.includes(type))
      chunks.push({ type, whole: bytes.subarray(at, end), data: bytes.subarray(at + 8, end - 4) });
    at = end;
  }
  return chunks;
}

/** It stops once it is past `most`. */
function inflatedSize(chunks: Chunk[], most: number): number {
  let size = 0;
  const inflater = new Unzlib((piece) => (size += piece.length));
  for (const { data } of chunks.filter(({ type }) => type === 'IDAT'))
    for (let at = 0; at < data.length && size <= most; at += PIECE_BYTES)
      inflater.push(data.subarray(at, at + PIECE_BYTES));
  if (size <= most) inflater.push(new Uint8Array(), true);
  return size;
}

function joined(signature: Uint8Array, chunks: Chunk[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((sum, { whole }) => sum + whole.length, signature.length));
  let at = 0;
  for (const part of [signature, ...chunks.map(({ whole }) => whole)]) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

function pixelsOf(
  { width, height, data, depth, channels, palette, transparency }: ReturnType<typeof decode>,
  indexed: boolean,
): Image {
  const rgba = new (depth === 16 ? Uint16Array : Uint8Array)(4 * width * height);
  const most = depth === 16 ? 65535 : 255;
  const top = 2 ** depth - 1;
  const rowBits = 8 * Math.ceil((width * depth) / 8);
  const sample = (pixel: number, channel: number): number => {
    if (depth >= 8) return data[pixel * channels + channel]!;
    const bit = Math.floor(pixel / width) * rowBits + (pixel % width) * depth;
    return (data[bit >> 3]! >> (8 - depth - (bit & 7))) & top;
  };
  const colours = channels >= 3 ? 3 : 1;
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (indexed) {
      const [red, green, blue, alpha = 255] = palette?.[sample(pixel, 0)] ?? [];
      if (red === undefined) throw new Error('a pixel has no colour in the palette');
      rgba.set([red, green!, blue!, alpha], 4 * pixel);
      continue;
    }
    for (let channel = 0; channel < 3; channel++)
      rgba[4 * pixel + channel] = (sample(pixel, channel % colours) * most) / top;
    const isClear = transparency?.every((level, channel) => level === sample(pixel, channel));
    rgba[4 * pixel + 3] = channels > colours ? sample(pixel, colours) : isClear ? 0 : most;
  }
  return { width, height, rgba };
}

/** Its `read` throws on damaged pixels. */
export function openPng(bytes: Uint8Array, reject: Reject): StoredImage {
  const chunks = chunksOf(bytes, reject);
  const { type, data: header } = chunks[0]!;
  const [depth = 0, colourType = 0, , , interlaced] = header.subarray(8);
  const channels = CHANNELS[colourType];
  if (type !== 'IHDR' || header.length !== 13 || !channels || (depth < 8 && channels > 1))
    reject('has a damaged header');
  if (interlaced && depth < 8)
    reject(`is interlaced at ${depth} bits a pixel, which Assay cannot read. Save it without interlacing`);
  const [width, height] = [0, 4].map((at) => viewOf(header).getUint32(at)) as [number, number];
  const passes = interlaced ? PASSES : ([[0, 0, 1, 1]] as const);
  const size = passes.reduce((sum, [left, top, across, down]) => {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    return columns > 0 ? sum + rows * (1 + Math.ceil((columns * channels * depth) / 8)) : sum;
  }, 0);
  const read = (): Image => {
    if (inflatedSize(chunks, size) !== size) throw new Error('its pixels do not fit its size');
    return pixelsOf(
      decode(joined(bytes.subarray(0, SIGNATURE_BYTES), chunks), { checkCrc: true }),
      colourType === INDEXED,
    );
  };
  return { width, height, read };
}
