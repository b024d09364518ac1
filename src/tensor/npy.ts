// NumPy's .npy format: a magic string, a version, the header's length, a Python dict as text, then the elements.
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { DTYPES, encode, type Dtype } from './dtype.ts';
import { elementCount, formatShape } from './shape.ts';
import { readElements, READERS, viewOf, type Reject, type StoredTensor } from './stored.ts';
import { addressesOf } from './strided.ts';
import { mapValues, type Values } from './values.ts';

const MAGIC = '\x93NUMPY';
/** NumPy's own limit on a header that it does not trust. */
const LONGEST_HEADER = 10_000;

const UNREADABLE = new Map([
  ['O', 'pickled Python objects'],
  ['c', 'complex numbers'],
  ['U', 'text'],
  ['S', 'text'],
  ['M', 'dates'],
  ['m', 'durations'],
  ['V', 'raw bytes, which is how NumPy saves bfloat16'],
]);

interface Header {
  type: string;
  little: boolean;
  columnMajor: boolean;
  shape: number[];
  /** Where the elements start. */
  start: number;
}

function readHeader(bytes: Uint8Array, reject: Reject): Header {
  const view = viewOf(bytes);
  const text = (from: number, to: number): string => String.fromCharCode(...bytes.subarray(from, to));
  if (text(0, 2) === 'PK')
    reject('is a zip archive, as `numpy.savez` and `torch.save` write. Name it .npz, or use `numpy.save`');
  if (text(0, MAGIC.length) !== MAGIC) reject("does not start with NumPy's signature. Write it with `numpy.save`");
  if (bytes.length < 12) reject('is cut off in its header');
  const version = view.getUint8(6);
  if (version < 1 || version > 3) reject(`has format version ${version}; versions 1 to 3 can be read`);
  const [from, length] = version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (length > LONGEST_HEADER) reject(`has a header of more than ${LONGEST_HEADER} bytes`);
  if (from + length > bytes.length) reject('is cut off in its header');

  const dict = text(from, from + length).replaceAll('"', "'");
  if (/'descr'\s*:\s*\[/.test(dict)) reject('holds records with named fields, not plain numbers');
  const descr = /'descr'\s*:\s*'([<>|=]?)([^']*)'/.exec(dict);
  const order = /'fortran_order'\s*:\s*(True|False)/.exec(dict);
  const extents = /'shape'\s*:\s*\(([^)]*)\)/
    .exec(dict)?.[1]!
    .split(',')
    .map((extent) => extent.trim());
  if (extents?.at(-1) === '') extents.pop();
  // Python 2 wrote an L after a long integer.
  if (!descr || !order || !extents?.every((extent) => /^\d{1,15}L?$/.test(extent)))
    return reject('has a damaged header');
  return {
    type: descr[2]!,
    little: descr[1] !== '>',
    columnMajor: order[1] === 'True',
    shape: extents.map((extent) => parseInt(extent, 10)),
    start: from + length,
  };
}

function toRowMajor(columnMajor: Values, shape: number[]): Values {
  const strides = shape.map((_, axis) => elementCount(shape.slice(0, axis)));
  const addresses = addressesOf({ shape, strides, offset: 0 });
  return mapValues(columnMajor, (_, i) => columnMajor[addresses[i]!]!);
}

/** `first` gives the first so many of the file's `length` bytes. */
export function openNpy(length: number, first: (count: number) => Uint8Array, reject: Reject): StoredTensor {
  const { type, little, columnMajor, shape, start } = readHeader(first(Math.min(length, 12 + LONGEST_HEADER)), reject);
  const read =
    READERS.get(type) ??
    reject(
      `holds ${UNREADABLE.get(type.charAt(0)) ?? `the type \`${type}\``}; save booleans, integers or floats of at most 64 bits`,
    );
  if (shape.length > 64) reject('has more axes than NumPy allows');

  const size = Number(type.slice(1));
  const count = elementCount(shape);
  const held = length - start;
  if (held !== count * size) {
    const cause = held < count * size ? 'is cut off' : 'has more data than its header declares';
    reject(`${cause}: a shape of ${formatShape(shape)} takes ${count * size} bytes, and it holds ${held}`);
  }
  return {
    shape,
    read() {
      const values = readElements(first(length).subarray(start), read, size, little);
      return columnMajor ? toRowMajor(values, shape) : values;
    },
  };
}

/** The array in a file, row-major. `at` is where the contract names the file. */
export function readNpy(bytes: Uint8Array, at: Span): { shape: number[]; values: Values } {
  const reject: Reject = (cause) => fail('binding', `This .npy file ${cause}.`, at);
  const { shape, read } = openNpy(bytes.length, (count) => bytes.subarray(0, count), reject);
  return { shape, values: read() };
}

/** Row-major values, as `numpy.save` writes them: version 1, with the elements at a multiple of 64 bytes. */
export function writeNpy(dtype: Dtype, shape: number[], values: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  // F32 holds each value of a dtype that NumPy lacks.
  const saved = DTYPES[dtype].npy ? dtype : 'F32';
  const extents = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const dict = `{'descr': '${DTYPES[saved].npy}', 'fortran_order': False, 'shape': (${extents}), }`;
  const start = Math.ceil((dict.length + 11) / 64) * 64;
  const length = String.fromCharCode((start - 10) % 256, (start - 10) >> 8);
  const header = `${`${MAGIC}\x01\x00${length}${dict}`.padEnd(start - 1)}\n`;
  const elements = encode(saved, values);
  const bytes = new Uint8Array(start + elements.length);
  bytes.set(Array.from(header, (letter) => letter.charCodeAt(0)));
  bytes.set(elements, start);
  return bytes;
}
