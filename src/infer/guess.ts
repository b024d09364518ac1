// What a name suggests. Each pattern is tried on the name in snake case.

const snake = (name: string): string => name.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();
const has = (words: string): RegExp => new RegExp(`(^|_)(${words})(_|\\d*$)`);

const WIDTH = has('width|w|cols|columns|nx');
const HEIGHT = has('height|h|rows|ny');
const DEPTH = has('depth|nz');
const COUNT = has('n|ne$|num|count|len|length|size|elements|total|dims?');

/** None is 0 or 1, or too small to show in the output: a shader that ignored the param would pass. */
const FLOATS: [RegExp, number][] = [
  [has('eps|epsilon'), 0.02],
  [has('dt|delta|step|rate|lr'), 0.05],
  [has('threshold|damping|mix|amount|strength|alpha|beta|factor|decay|momentum|max|hi|upper'), 0.7],
  [has('time|offset|center|centre|origin|bias|min|lo|lower'), 0.2],
  [has('multiplier|far'), 50],
  [WIDTH, 64],
  [HEIGHT, 64],
];

const WHOLES: [RegExp, number][] = [
  [has('offset|start|base|frame'), 5],
  [has('radius|batch|batches|heads|pad|padding|dilation|shift'), 2],
  [has('kernel|filter|window|taps|k_?size|kw|kh'), 3],
  [has('channels|c'), 4],
  [has('iter|iters|iterations|steps|samples|rounds|groups'), 16],
  [has('bins|buckets'), 256],
  ...[WIDTH, HEIGHT, DEPTH, COUNT, has('m|k')].map((pattern): [RegExp, number] => [pattern, 64]),
];

/** Undefined where the name says nothing. */
export function guess(name: string, whole: boolean): number | undefined {
  return (whole ? WHOLES : FLOATS).find(([pattern]) => pattern.test(snake(name)))?.[1];
}

/** The axis of a launch that a name is likely to be the extent of; -1 for none. */
export const axisOf = (name: string): number => [WIDTH, HEIGHT, DEPTH].findIndex((one) => one.test(snake(name)));
export const isCount = (name: string): boolean => COUNT.test(snake(name)) && guess(name, true) === 64;
/** Hosts often pass such a number as a float, to fill a uniform from one array. */
export const isAlwaysWhole = (name: string): boolean => has('num|count').test(snake(name));
export const isOffset = (name: string): boolean => has('offsets?|off|start|base|begin|first').test(snake(name));
/** -1 for the lower end of an interval, 1 for the upper, and else 0. */
export const endOf = (name: string): number =>
  Number(has('max|hi|high|upper|far').test(snake(name))) - Number(has('min|lo|low|lower').test(snake(name)));
export const isStride = (name: string): boolean => has('strides?|pitch').test(snake(name));
/** Of an array whose neighbours are the ends of a range. */
export const isPrefixSums = (name: string): boolean => has('offsets|ptrs?|indptr|rowptr|starts').test(snake(name));
/** Of a word that is 0 unless an earlier kernel went wrong. */
export const isStatus = (name: string): boolean => has('failed|fail|errors?|abort|overflow').test(snake(name));
export const isFlag = (name: string): boolean =>
  /^(is|has|use|do)_/.test(snake(name)) || has('flag|enabled?|transposed?|causal|inverse').test(snake(name));
export const isExtent = (name: string): boolean =>
  has('size|dims?|dimensions|resolution|res|grid|extent').test(snake(name));
