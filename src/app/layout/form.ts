// A layout as the text of its fields, and back.
import { counted } from '../../base/count.ts';
import { MAX_LAYOUT_RANK, type ClampMode, type Layout } from '../../base/layout.ts';
import { denseLayout, extentOf, leastOffset } from '../../tensor/layout.ts';

/** Coordinates and addresses are `i32` in WGSL. */
const MAX_EXTENT = 2 ** 31 - 1;

/** Empty `strides` are dense, and an empty `offset` is the least that fits. */
export interface LayoutFields {
  shape: string;
  strides: string;
  offset: string;
  mode: ClampMode;
  value: string;
}

/** Where the visitor is in the Layout panel. */
export interface LayoutPlace {
  operand: string | null;
  /** What was typed, and the operand and layout that it was typed over. It holds until the contract changes those. */
  trial: { form: LayoutFields; over: string } | null;
  /** The chosen coordinates. */
  cell: number[];
  /** The axes that were chosen to be drawn, for layouts of this rank. */
  axes: { rank: number; down: number; across: number } | null;
}

export function formOf({ shape, strides, offset, clamp }: Layout): LayoutFields {
  return {
    shape: shape.join(', '),
    strides: String(strides) === String(denseLayout(shape).strides) ? '' : strides.join(', '),
    offset: offset === leastOffset(shape, strides) ? '' : String(offset),
    mode: clamp.mode,
    value: String(clamp.value),
  };
}

function integersIn(text: string): number[] | null {
  const words = text.replaceAll('−', '-').match(/[^\s,x×[\]()]+/g) ?? [];
  const numbers = words.map((word) => (/^-?\d+$/.test(word) ? Number(word) : NaN));
  return numbers.every((number) => Math.abs(number) <= MAX_EXTENT) ? numbers : null;
}

/** The layout, or what is wrong with the form. */
export function parseLayoutFields(form: LayoutFields): Layout | string {
  const [shape, given, offsets] = [form.shape, form.strides, form.offset].map(integersIn);
  if (!shape || shape.some((extent) => extent < 0)) return 'A shape is whole numbers from 0 to 2³¹ − 1, such as 4, 6.';
  if (shape.length > MAX_LAYOUT_RANK) return `A layout has at most ${MAX_LAYOUT_RANK} axes.`;
  if (!given || (given.length > 0 && given.length !== shape.length))
    return `This shape needs ${counted(shape.length, 'whole stride')}, or none for a dense layout.`;
  const strides = given.length > 0 ? given : denseLayout(shape).strides;
  const least = leastOffset(shape, strides);
  if (!offsets || offsets.length > 1) return 'An offset is one whole number, or none for the least that fits.';
  const [offset = least] = offsets;
  if (offset < least) return `An offset below ${least} puts an element before the start of the buffer.`;
  const value = form.mode === 'constant' ? Number(form.value) : 0;
  if (Number.isNaN(value) && form.value !== 'NaN') return 'The constant is a number.';
  const layout = { shape, strides, offset, clamp: { mode: form.mode, value } };
  return extentOf(layout) > MAX_EXTENT ? 'This layout reaches past address 2³¹ − 1, the last in an i32.' : layout;
}
