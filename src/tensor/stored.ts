// What the readers of data files have in common.
import { getFloat16 } from '@petamoriken/float16';
import { DTYPES } from './dtype.ts';
import type { Values } from './values.ts';

/** A tensor of a file. Its shape is known before its elements are read, or inflated. */
export interface StoredTensor {
  shape: number[];
  /** Row-major. */
  read(): Values;
}

/** Fails with a clause that reads on from the file's name: "is cut off". */
export type Reject = (cause: string) => never;

/** The tensors of a file, by name. A fault in one is found only when that one is opened. */
export type Archive = Map<string, () => StoredTensor>;

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export type Reader = (view: DataView, at: number, little: boolean) => number;

/** By NumPy's kind and size in bytes. */
export const READERS = new Map<string, Reader>([
  ['b1', (view, at) => Number(view.getUint8(at) !== 0)],
  ['i1', (view, at) => view.getInt8(at)],
  ['u1', (view, at) => view.getUint8(at)],
  ['i2', (view, at, little) => view.getInt16(at, little)],
  ['u2', (view, at, little) => view.getUint16(at, little)],
  ['i4', (view, at, little) => view.getInt32(at, little)],
  ['u4', (view, at, little) => view.getUint32(at, little)],
  ['i8', (view, at, little) => Number(view.getBigInt64(at, little))],
  ['u8', (view, at, little) => Number(view.getBigUint64(at, little))],
  ['f2', (view, at, little) => getFloat16(view, at, little)],
  ['f4', (view, at, little) => view.getFloat32(at, little)],
  ['f8', (view, at, little) => view.getFloat64(at, little)],
]);

/** The types that a dtype stores in the same way, so that a large file needs no copy. */
const NATIVE = new Map(
  Object.values(DTYPES).flatMap(({ npy, half, array }) =>
    half ? [] : [[READERS.get(npy!.slice(1))!, array] as const],
  ),
);

export function readElements(bytes: Uint8Array, read: Reader, size: number, little = true): Values {
  const native = little && bytes.byteOffset % size === 0 && NATIVE.get(read);
  if (native) return new native(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / size);
  const view = viewOf(bytes);
  const values = new (size <= 2 ? Float32Array : Float64Array)(bytes.length / size);
  for (let i = 0; i < values.length; i++) values[i] = read(view, i * size, little);
  return values;
}
