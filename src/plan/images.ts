// An image file as the data of an operand.
import { fail } from '../base/outcome.ts';
import { evaluate } from '../contract/expr.ts';
import type { Data } from '../contract/kernel.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { openImage } from '../tensor/files.ts';
import { floatPixelsOf, imageFormOf, integerPixelsOf, PACKED_PIXELS, packedPixelsOf } from '../tensor/image.ts';
import type { Values } from '../tensor/values.ts';
import { extremesOf } from './texels.ts';
import type { Tensor, Workload } from './workload.ts';

/** For floats, what black and white become. For integers, the least and the greatest value that a level may have. */
export function imageRangeOf(tensor: Tensor, { kernel, scope }: Workload): [number, number] {
  const { name, dtype, texture } = tensor;
  const declared = [...kernel.inputs, ...kernel.outputs].find((operand) => operand.name === name)?.range;
  const range = declared?.map((end) => evaluate(end, scope));
  if (DTYPES[dtype].float) {
    const [lo = 0, hi = 1] = (!texture?.includes('unorm') && range) || [];
    return Number.isFinite(hi - lo) ? [lo, hi] : [0, 1];
  }
  const { least, most } = extremesOf(tensor);
  const [lo = least, hi = Infinity] = range ?? [];
  return [Math.max(least, Math.ceil(lo)), Math.min(most, Math.ceil(hi) - 1)];
}

export function readImage(
  bytes: Uint8Array,
  { file, tensor: selector, span }: Extract<Data, { kind: 'file' }>,
  { name, dtype, shape, texture }: Tensor,
  range: [number, number],
): Values {
  const { read, ...size } = openImage(bytes, file);
  const form = imageFormOf(size, shape, texture);
  if (String(form.shape) !== String(shape)) {
    const has = `\`${file.path}\` is ${size.width} by ${size.height} pixels, which makes [${form.shape.join(', ')}]`;
    fail('binding', `\`${name}\` has shape [${shape.join(', ')}], but ${has}.`, span);
  }
  if (selector === undefined)
    return DTYPES[dtype].float ? floatPixelsOf(read(), form, range, texture) : integerPixelsOf(read(), form, range);
  if (dtype !== 'U32' || form.channels > 1) {
    const is = `\`${name}\` is ${dtype} [${shape.join(', ')}]`;
    fail(
      'binding',
      `\`::${PACKED_PIXELS}\` makes one U32 of each pixel, and ${is}. Write \`${file.path}\` alone.`,
      span,
    );
  }
  return packedPixelsOf(read());
}
