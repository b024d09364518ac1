// What a reference's arrays, and `Math`, can do.
import { functionEntry, type SymbolInfo } from '../types.ts';

function members(rows: Record<string, string>): SymbolInfo[] {
  return Object.entries(rows).map(([code, help]) => ({
    ...functionEntry(code, help),
    kind: code.includes('(') ? 'function' : 'field',
  }));
}

const TEST = 'test: (value, index) => boolean';

export const ARRAY_MEMBERS = members({
  'length: number': 'How many elements it has.',
  'fill(value, start?, end?): Float64Array': 'Writes one value throughout, or from `start` up to `end`.',
  'set(values, offset?): void': 'Copies values into it. This is how to hand back a whole output.',
  'subarray(start?, end?): Float64Array': 'A view of part of it. Writing to the view writes to the array.',
  'slice(start?, end?): Float64Array': 'A copy of part of it.',
  'forEach(visit: (value, index) => void): void': 'Calls a function on each element.',
  'map(change: (value, index) => number): Float64Array':
    'A new array of changed elements. Put it in an output with `set`.',
  'reduce(step: (total, value, index) => total, start?)':
    'Folds it to one value, from first to last. An empty array needs `start`.',
  'reduceRight(step: (total, value, index) => total, start?)': 'Folds it to one value, from last to first.',
  'at(index): number': 'An element. A negative index counts from the end.',
  [`filter(${TEST}): Float64Array`]: 'A new array of the elements that pass.',
  [`every(${TEST}): boolean`]: 'Whether all elements pass.',
  [`some(${TEST}): boolean`]: 'Whether any element passes.',
  [`find(${TEST}): number`]: 'The first element that passes, or `undefined`.',
  [`findLast(${TEST}): number`]: 'The last element that passes, or `undefined`.',
  [`findIndex(${TEST}): number`]: 'The index of the first element that passes, or -1.',
  [`findLastIndex(${TEST}): number`]: 'The index of the last element that passes, or -1.',
  'indexOf(value): number': 'Where a value first is, or -1. It never finds NaN.',
  'lastIndexOf(value): number': 'Where a value last is, or -1.',
  'includes(value): boolean': 'Whether it holds a value.',
  'sort(compare?): Float64Array': 'Sorts it in place, least first.',
  'toSorted(compare?): Float64Array': 'A sorted copy.',
  'reverse(): Float64Array': 'Reverses it in place.',
  'toReversed(): Float64Array': 'A reversed copy.',
  'with(index, value): Float64Array': 'A copy with one element changed.',
  'copyWithin(target, start, end?): Float64Array': 'Copies part of it to another place in it.',
  'keys(): Iterator': 'Its indices, for `for … of`.',
  'values(): Iterator': 'Its elements, for `for … of`.',
  'entries(): Iterator': 'Pairs of index and element, for `for … of`.',
  'join(separator?): string': 'Its elements as text.',
});

export const MATH_MEMBERS = Object.getOwnPropertyNames(Math).map((name): SymbolInfo => ({
  name,
  kind: typeof Math[name as keyof Math] === 'function' ? 'function' : 'constant',
}));
