// The safetensors format: the header's length in 8 bytes, the header as JSON, then the elements, little-endian and
// row-major. The header gives each tensor's dtype, shape and range of bytes.
import * as z from 'zod/mini';
import { elementCount, formatShape } from './shape.ts';
import { readElements, READERS, viewOf, type Archive, type Reader, type Reject, type StoredTensor } from './stored.ts';

/** The format's own limit. */
const LONGEST_HEADER = 100_000_000;

const COUNT = z.int().check(z.nonnegative());
const ENTRY = z.object({ dtype: z.string(), shape: z.array(COUNT), data_offsets: z.tuple([COUNT, COUNT]) });

const single = new DataView(new ArrayBuffer(4));

/** These two are the high bytes of an f32 and of an f16. */
const readBf16: Reader = (view, at) => (single.setUint16(0, view.getUint16(at, true)), single.getFloat32(0));
const readE5M2: Reader = (view, at) => (
  single.setUint16(0, view.getUint8(at) << 8),
  READERS.get('f2')!(single, 0, false)
);

/** It has no infinity, and one NaN of each sign. */
const readE4M3: Reader = (view, at) => {
  const bits = view.getUint8(at);
  const exponent = (bits >> 3) & 15;
  const size = exponent === 0 ? (bits & 7) * 2 ** -9 : (8 + (bits & 7)) * 2 ** (exponent - 10);
  return (bits & 127) === 127 ? NaN : bits >> 7 ? -size : size;
};

const LIKE_NUMPY = {
  BOOL: 'b1',
  U8: 'u1',
  I8: 'i1',
  U16: 'u2',
  I16: 'i2',
  U32: 'u4',
  I32: 'i4',
  U64: 'u8',
  I64: 'i8',
  F16: 'f2',
  F32: 'f4',
  F64: 'f8',
};

/** By dtype: its size in bytes, and its reader. */
const TYPES = new Map<string, [number, Reader]>([
  ...Object.entries(LIKE_NUMPY).map(([dtype, type]): [string, [number, Reader]] => [
    dtype,
    [Number(type[1]), READERS.get(type)!],
  ]),
  ['BF16', [2, readBf16]],
  ['F8_E5M2', [1, readE5M2]],
  ['F8_E4M3', [1, readE4M3]],
]);

function openTensor(entry: unknown, data: Uint8Array, reject: Reject): StoredTensor {
  const { dtype, shape, data_offsets } =
    ENTRY.safeParse(entry).data ?? reject('has no valid `dtype`, `shape` and `data_offsets`');
  const [size, read] = TYPES.get(dtype) ?? reject(`is of the dtype \`${dtype.slice(0, 20)}\`, which Assay cannot read`);
  const [start, end] = data_offsets;
  if (shape.length > 64) reject('has over 64 axes');
  if (end - start !== size * elementCount(shape))
    reject(
      `takes ${end - start} bytes, where ${dtype} in a shape of ${formatShape(shape)} takes ${size * elementCount(shape)}`,
    );
  if (end > data.length) reject('lies past its end, so the file is cut off');
  return { shape, read: () => readElements(data.subarray(start, end), read, size) };
}

export function openSafetensors(bytes: Uint8Array, reject: Reject): Archive {
  if (bytes.length < 10) reject('is cut off in its header');
  const length = Number(viewOf(bytes).getBigUint64(0, true));
  if (length > LONGEST_HEADER) reject("does not start with a header's length, so it is damaged or of another format");
  if (8 + length > bytes.length) reject('is cut off in its header');
  let header: unknown;
  try {
    header = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(8, 8 + length)));
  } catch {
    reject('has a damaged header, which is not JSON');
  }
  if (typeof header !== 'object' || !header || Array.isArray(header)) reject('has a header that is not a JSON object');
  const data = bytes.subarray(8 + length);
  const entries = Object.entries(header as object).filter(([name]) => name !== '__metadata__');
  return new Map(
    entries.map(([name, entry]) => [
      name,
      () => openTensor(entry, data, (cause) => reject(`has a tensor \`${name}\` that ${cause}`)),
    ]),
  );
}
