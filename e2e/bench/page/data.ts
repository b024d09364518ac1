// Operands as the peers get them, and the changes of layout and type that are made for them off the clock.
import { elementCount } from '../../../src/tensor/shape.ts';

export const ARRAYS = { float32: Float32Array, int32: Int32Array, uint32: Uint32Array, uint8: Uint8Array };
export type Type = keyof typeof ARRAYS;

export interface Data {
  type: Type;
  shape: number[];
  values: InstanceType<(typeof ARRAYS)[Type]>;
}

/** A case: inputs by name, and dims and params by name. */
export interface Problem {
  inputs: Record<string, Data>;
  dims: Record<string, number>;
}

export function data(type: Type, shape: number[], values: ArrayLike<number>): Data {
  return { type, shape, values: new ARRAYS[type](values) };
}

export const cast = ({ shape, values }: Data, type: Type): Data => data(type, shape, values);
export const reshaped = (one: Data, ...shape: number[]): Data => ({ ...one, shape });

export function filled(type: Type, shape: number[], value: number): Data {
  return { type, shape, values: new ARRAYS[type](elementCount(shape)).fill(value) };
}

/** A dense copy whose axis `i` is the original's `axes[i]`. */
export function permuted<T extends { shape: number[]; values: Data['values'] | Float64Array }>(
  one: T,
  ...axes: number[]
): T {
  const shape = axes.map((axis) => one.shape[axis]!);
  const strides = axes.map((axis) => elementCount(one.shape.slice(axis + 1)));
  const values = one.values.slice();
  let at = 0;
  const copy = (axis: number, from: number): void => {
    for (let i = 0; i < shape[axis]!; i++, from += strides[axis]!) {
      if (axis === shape.length - 1) values[at++] = one.values[from]!;
      else copy(axis + 1, from);
    }
  };
  copy(0, 0);
  return { ...one, shape, values };
}

/** A long vector as rows of up to `most`, for a library that gives a whole row to one thread or workgroup. */
export function inRows(one: Data, most: number): Data {
  const { length } = one.values;
  let width = Math.min(most, length);
  while (length % width !== 0) width--;
  return reshaped(one, length / width, width);
}
