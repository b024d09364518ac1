import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startOf } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { readNpy, writeNpy } from './npy.ts';
import { coordinatesOf, elementCount } from './shape.ts';

function npy(descr, shape, data, { order = 'False', version = 1 } = {}) {
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }`.padEnd(117) + '\n';
  const length = version === 1 ? [header.length, 0] : [header.length, 0, 0, 0];
  return Buffer.from([...Buffer.from('\x93NUMPY', 'latin1'), version, 0, ...length, ...Buffer.from(header), ...data]);
}

const read = (bytes) =>
  capture(() => {
    const { shape, values } = readNpy(bytes, startOf('c'));
    return { shape, values: [...values] };
  });

test.each([
  ['b1', [1], 1],
  ['i1', [0xfe], -2],
  ['u1', [0xfe], 254],
  ['i2', [0xff, 0xfe], -2],
  ['u2', [0xff, 0xfe], 65534],
  ['i4', [0xff, 0xff, 0xff, 0xfe], -2],
  ['u4', [0x80, 0, 0, 1], 2 ** 31 + 1],
  ['i8', [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0], -(2 ** 32)],
  ['u8', [0x80, 0, 0, 0, 0, 0, 0, 0], 2 ** 63],
  ['f2', [0x3e, 0], 1.5],
  ['f4', [0x3f, 0xc0, 0, 0], 1.5],
  ['f8', [0x3f, 0xf8, 0, 0, 0, 0, 0, 0], 1.5],
])('a scalar %s, in either byte order and every version', (type, bigEndian, value) => {
  const expected = { shape: [], values: [value] };
  for (const version of [1, 2, 3]) {
    expect(read(npy(`'>${type}'`, '()', bigEndian, { version })).value).toEqual(expected);
    expect(read(npy(`'<${type}'`, '()', bigEndian.toReversed(), { version })).value).toEqual(expected);
  }
});

test('column-major data comes back row-major', () => {
  const holds = (shape) => {
    const indices = Array.from({ length: elementCount(shape) }, (_, i) => i);
    const rowMajor = (i) =>
      coordinatesOf(i, shape.toReversed()).reduceRight((index, c, k) => index * shape.at(-1 - k) + c, 0);
    const { value } = read(npy("'|u1'", `(${shape},)`, indices.map(rowMajor), { order: 'True' }));
    expect(value).toEqual({ shape, values: indices });
  };
  fc.assert(fc.property(fc.array(fc.nat(4), { minLength: 1, maxLength: 4 }), holds), { seed: 1 });
});

test.each([
  [Buffer.from('PK\x03\x04'), 'zip archive'],
  [Buffer.from('1,2,3'), "NumPy's signature"],
  [npy("'|u1'", '()', [1], { version: 4 }), 'format version 4'],
  [npy("'|u1'", '()', [1]).subarray(0, 50), 'cut off in its header'],
  [npy("'|u1'", '(-1,)', []), 'damaged header'],
  [npy("'<f4'", '(100000, 100000)', [0]), 'takes 40000000000 bytes, and it holds 1'],
  [npy("'|u1'", '(1,)', [1, 2]), 'more data'],
  [npy("'|O'", '(1,)', []), 'pickled'],
  [npy("'<c8'", '(1,)', []), 'complex'],
  [npy("[('a', '<f4')]", '(1,)', []), 'named fields'],
])('refusal %# names its cause', (bytes, cause) => {
  expect(read(bytes).diagnostics).toMatchObject([{ code: 'binding', message: expect.stringContaining(cause) }]);
});

test('a damaged file is refused, or read to the size of its shape', () => {
  const whole = npy("'<i2'", '(2, 3)', Array(12).fill(1));
  const holds = (edits, cut) => {
    const outcome = read(Object.assign(Uint8Array.from(whole), Object.fromEntries(edits)).subarray(0, cut));
    return outcome.ok
      ? outcome.value.values.length === elementCount(outcome.value.shape)
      : outcome.diagnostics.length === 1;
  };
  const edits = fc.array(fc.tuple(fc.nat(75), fc.nat(255)), { maxLength: 2 });
  fc.assert(fc.property(edits, fc.option(fc.nat(whole.length), { nil: undefined, freq: 2 }), holds), {
    seed: 1,
    numRuns: 2000,
  });
});

test('a written file has the layout of the format, and reads back', () => {
  expect(Buffer.from(writeNpy('I32', [1], [-2]))).toEqual(npy("'<i4'", '(1,)', [0xfe, 0xff, 0xff, 0xff]));
  const holds = (dtype, shape) => {
    const values = Array.from({ length: elementCount(shape) }, (_, i) => i);
    expect(read(writeNpy(dtype, shape, values)).value).toEqual({ shape, values });
  };
  const dtypes = fc.constantFrom('F32', 'F16', 'I32', 'U32', 'U8');
  fc.assert(fc.property(dtypes, fc.array(fc.nat(3), { maxLength: 5 }), holds), { seed: 1 });
});
