// Bytes, as each of WGSL's scalars, and the reading of whole values for listeners.
import { getFloat16 } from '@petamoriken/float16';
import { elementOf, lengthOf, roundUp, strideOf, type Scalar, type Type } from '../wgsl/sema/types.ts';
import { LIBRARY } from './library.ts';
import { MAX_SHOWN } from './listener.ts';
import type { Data } from './sites.ts';

export class Memory {
  readonly bytes: Uint8Array;
  readonly floats: Float32Array;
  readonly ints: Int32Array;
  readonly words: Uint32Array;
  readonly halves: Uint16Array;
  /** One for every two bytes. */
  readonly tags: Int32Array;

  constructor(size: number, tagged: boolean) {
    const buffer = new ArrayBuffer(roundUp(size, 4));
    this.bytes = new Uint8Array(buffer);
    this.floats = new Float32Array(buffer);
    this.ints = new Int32Array(buffer);
    this.words = new Uint32Array(buffer);
    this.halves = new Uint16Array(buffer);
    this.tags = new Int32Array(tagged ? this.halves.length : 0);
  }

  read(scalar: Scalar, at: number): number {
    if (scalar === 'f16') return LIBRARY.fromHalf(this.halves[at >> 1]!);
    return this.viewOf(scalar)[at >> 2]!;
  }

  write(scalar: Scalar, at: number, value: number): void {
    if (scalar === 'f16') this.halves[at >> 1] = LIBRARY.toHalf(value);
    else this.viewOf(scalar)[at >> 2] = value;
  }

  clear(start: number, end: number): void {
    this.bytes.fill(0, start, end);
    this.tags.fill(0, start >> 1, end >> 1);
  }

  private viewOf(scalar: Scalar): Float32Array | Int32Array | Uint32Array {
    return scalar === 'f32' ? this.floats : scalar === 'i32' ? this.ints : this.words;
  }
}

export function scalarIn(view: DataView, offset: number, scalar: Scalar): number | boolean {
  if (scalar === 'f16') return getFloat16(view, offset, true);
  if (scalar === 'f32') return view.getFloat32(offset, true);
  if (scalar === 'i32') return view.getInt32(offset, true);
  return scalar === 'bool' ? view.getUint32(offset, true) !== 0 : view.getUint32(offset, true);
}

/** `read` is asked for each scalar in order. Arrays are cut so that about `room` elements are shown in all. */
export function dataOf(
  type: Type,
  read: (scalar: Scalar, offset: number) => number,
  offset = 0,
  room = MAX_SHOWN,
): Data {
  if (type.kind === 'scalar' || type.kind === 'atomic') {
    const value = read(type.scalar, offset);
    return type.scalar === 'bool' ? value !== 0 : value;
  }
  if (type.kind === 'struct')
    return Object.fromEntries(type.members.map((one) => [one.name, dataOf(one.type, read, offset + one.offset, room)]));
  const whole = lengthOf(type) ?? 0;
  const length = type.kind === 'array' ? Math.min(whole, MAX_SHOWN, Math.ceil(room)) : whole;
  return Array.from({ length }, (_, i) =>
    dataOf(elementOf(type), read, offset + i * strideOf(type), (4 * room) / length),
  );
}
