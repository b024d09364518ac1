// A case's numbers, from the form in which the page carries them.
import type { Operand } from '../../runtime/choose.ts';
import { fromBf16, fromHalf } from '../../tensor/half.ts';

export type Bits = Uint8Array<ArrayBuffer> | Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

/** Uniform values from xoroshiro128+, as Assay draws them: `from + span * u`, kept within `least` and `most`. */
export interface Draw {
  state: number[];
  from: number;
  span: number;
  least: number;
  most: number;
}

/** Dense elements: drawn again, or in the page's data block of this index. */
export type Packed = { draw: Draw } | { block: number; deflated: boolean };

export function wordsIn(dtype: Operand['dtype'], buffer: ArrayBuffer): Bits {
  if (dtype.endsWith('32')) return new Uint32Array(buffer);
  return dtype.endsWith('16') ? new Uint16Array(buffer) : new Uint8Array(buffer);
}

export const elementsIn = ({ shape }: Operand): number => shape.reduce((count, extent) => count * extent, 1);

/** For F32 and the integers. */
export function redraw(operand: Operand, { state, from, span, least, most }: Draw): ArrayBuffer {
  let [aHigh = 0, aLow = 0, bHigh = 0, bLow = 0] = state;
  const next = (): number => {
    const sum = (aLow + bLow) | 0;
    const high = aHigh ^ bHigh;
    const low = aLow ^ bLow;
    const turned = (aLow << 24) ^ (aHigh >>> 8);
    aHigh = (aHigh << 24) ^ (aLow >>> 8) ^ high ^ ((high << 16) | (low >>> 16));
    aLow = turned ^ low ^ (low << 16);
    bLow = (high << 5) ^ (low >>> 27);
    bHigh = (low << 5) ^ (high >>> 27);
    return sum;
  };
  const float = operand.dtype === 'F32';
  const values = new (float ? Float32Array : operand.dtype.endsWith('8') ? Uint8Array : Uint32Array)(
    elementsIn(operand),
  );
  for (let i = 0; i < values.length; i++) {
    const step = span * ((next() & 0x3ffffff) * 2 ** -26 + (next() & 0x7ffffff) * 2 ** -53);
    values[i] = Math.min(most, Math.max(least, from + (float ? step : Math.floor(step))));
  }
  return values.buffer;
}

/** `blocks` are in base 64. */
export async function unpack(operand: Operand, packed: Packed, blocks: string[]): Promise<Bits> {
  if ('draw' in packed) return wordsIn(operand.dtype, redraw(operand, packed.draw));
  const text = atob(blocks[packed.block]!);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  if (!packed.deflated) return wordsIn(operand.dtype, bytes.buffer);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'));
  return wordsIn(operand.dtype, await new Response(inflated).arrayBuffer());
}

/** Where each element lies in its buffer, in row-major order. */
export function placesOf(operand: Operand): Int32Array {
  const { shape, strides, offset } = operand;
  const places = new Int32Array(elementsIn(operand)).fill(offset, 0, 1);
  for (let axis = shape.length - 1, filled = 1; axis >= 0; filled *= shape[axis--]!) {
    const end = Math.min(places.length, filled * shape[axis]!);
    for (let i = filled; i < end; i++) places[i] = places[i - filled]! + strides[axis]!;
  }
  return places;
}

const word = new DataView(new ArrayBuffer(4));

export function valueOf(dtype: Operand['dtype'], bits: number): number {
  if (dtype === 'U32' || dtype === 'U8') return bits;
  if (dtype === 'I32') return bits | 0;
  if (dtype === 'I8') return (bits << 24) >> 24;
  if (dtype !== 'F32') return dtype === 'F16' ? fromHalf(bits) : fromBf16(bits);
  word.setUint32(0, bits);
  return word.getFloat32(0);
}
