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

/** Visits each row along the last axis, from the last row to the first, with its dense index and its address. */
function eachRow(
  layout: Layout,
  visit: (index: number, address: number, length: number, stride: number) => void,
): void {
  const { shape, strides } = layout;
  if (shape.includes(0)) return;
  const length = shape.at(-1) ?? 1;
  const starts = addressesOf({ ...layout, shape: shape.slice(0, -1) });
  for (let row = starts.length - 1; row >= 0; row--) visit(row * length, starts[row]!, length, strides.at(-1) ?? 1);
}

export function gather(dtype: Dtype, layout: Layout, stored: Uint8Array): Uint8Array {
  const size = elementCount(layout.shape) * DTYPES[dtype].bytes;
  if (isDense(layout)) return stored.length === size ? stored : stored.subarray(0, size);
  const dense = new Uint8Array(size);
  const from = wordsOf(dtype, stored);
  const to = wordsOf(dtype, dense);
  eachRow(layout, (index, address, length, stride) => {
    for (let i = 0; i < length; i++) to[index + i] = from[address + i * stride]!;
  });
  return dense;
}

/** Where elements coincide, the first counts. A number stands for those bits in every element. */
export function scatterInto(stored: Uint8Array, dtype: Dtype, layout: Layout, dense: Uint8Array | number): void {
  const from = typeof dense === 'number' ? null : wordsOf(dtype, dense);
  const to = wordsOf(dtype, stored);
  eachRow(layout, (index, address, length, stride) => {
    for (let i = length - 1; i >= 0; i--) to[address + i * stride] = from ? from[index + i]! : (dense as number);
  });
}

/** Gaps get the bits `gap`. */
export function scatter(dtype: Dtype, layout: Layout, dense: Uint8Array, gap = 0): Uint8Array {
  if (isDense(layout)) return dense;
  const stored = new Uint8Array(extentOf(layout) * DTYPES[dtype].bytes);
  wordsOf(dtype, stored).fill(gap);
  scatterInto(stored, dtype, layout, dense);
  return stored;
}
