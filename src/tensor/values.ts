/**
 * A tensor's elements, in any typed array that holds them exactly. It is often a view of a buffer's bytes, so it is only
 * to be read. It has no `map`, which would round its results to the array's own type.
 */
export interface Values extends ArrayBufferView, Iterable<number> {
  readonly length: number;
  readonly [index: number]: number;
  every(test: Test): boolean;
  some(test: Test): boolean;
  find(test: Test): number | undefined;
  findIndex(test: Test): number;
  filter(test: Test): Values;
  includes(value: number): boolean;
  reduce(step: (total: number, value: number) => number, start: number): number;
  subarray(start?: number, end?: number): Values;
}

type Test = (value: number, index: number) => unknown;

/** `map`, in f64. */
export function mapValues(values: Values, change: (value: number, index: number) => number): Float64Array<ArrayBuffer> {
  const changed = new Float64Array(values.length);
  for (let i = 0; i < changed.length; i++) changed[i] = change(values[i]!, i);
  return changed;
}
