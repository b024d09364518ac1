// Between a tensor's elements in dense order and the buffer in which a layout puts them. Bits are kept as they are.
import type { Layout } from '../base/layout.ts';
import { DTYPES, type Dtype } from './dtype.ts';
import { extentOf, isDense } from './layout.ts';
import { elementCount } from './shape.ts';

const WORDS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };

/** The bits of each element. */
export function wordsOf(
  dtype: Dtype,
  { buffer, byteOffset, length }: Uint8Array,
): Uint8Array | Uint16Array | Uint32Array {
  const { bytes } = DTYPES[dtype];
  return new WORDS[bytes](buffer as ArrayBuffer, byteOffset, length / bytes);
}

/** The address of each element, in row-major order. */
export function addressesOf({ shape, strides, offset }: Omit<Layout, 'clamp'>): Int32Array {
  const addresses = new Int32Array(elementCount(shape));
  if (addresses.length === 0) return addresses;
  addresses[0] = offset;
  for (let axis = shape.length - 1, filled = 1; axis >= 0; filled *= shape[axis--]!) {
    const [stride, end] = [strides[axis]!, filled * shape[axis]!];
    for (let i = filled; i < end; i++) addresses[i] = addresses[i - filled]! + stride;
  }
  return addresses;
}

export function gather(dtype: Dtype, layout: Layout, stored: Uint8Array): Uint8Array {
  if (isDense(layout)) return stored;
  const addresses = addressesOf(layout);
  const dense = new Uint8Array(addresses.length * DTYPES[dtype].bytes);
  const [from, to] = [wordsOf(dtype, stored), wordsOf(dtype, dense)];
  for (let i = 0; i < addresses.length; i++) to[i] = from[addresses[i]!]!;
  return dense;
}

/** Where elements coincide, the first counts. Gaps get the bits `gap`. */
export function scatter(dtype: Dtype, layout: Layout, dense: Uint8Array, gap = 0): Uint8Array {
  if (isDense(layout)) return dense;
  const addresses = addressesOf(layout);
  const stored = new Uint8Array(extentOf(layout) * DTYPES[dtype].bytes);
  const [from, to] = [wordsOf(dtype, dense), wordsOf(dtype, stored).fill(gap)];
  for (let i = addresses.length - 1; i >= 0; i--) to[addresses[i]!] = from[i]!;
  return stored;
}
