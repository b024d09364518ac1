// Seeded data, the same on every machine. ECMAScript fixes the result of + - * / and sqrt, and leaves log and cos to
// the engine, so only the former are used. A shared link means these numbers: changing them changes its verdicts.
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { digest } from '../base/digest.ts';
import { DTYPES, fromOrdinal, ordinal, type Dtype } from './dtype.ts';
import type { Values } from './values.ts';

/** The generator's own seeding leaves neighbouring seeds alike for a while; a hash does not. */
export function stateOf(seed: number, stream: string): number[] {
  const words = digest(`${seed}:${stream}`).match(/.{8}/g)!.slice(0, 4);
  return words.map((word) => parseInt(word, 16) | 0);
}

export function generator(seed: number, stream: string): RandomGenerator {
  return xoroshiro128plusFromState(stateOf(seed, stream));
}

function clamp(value: number, least: number, most: number): number {
  return value < least ? least : value > most ? most : value;
}

/**
 * Values of the dtype in [lo, hi), as far as it has finite ones. Where it has none in that range, as when the bounds
 * are equal, every value is the nearest to `lo`.
 */
export function uniform(dtype: Dtype, count: number, lo: number, hi: number, seed: number, stream: string): Values {
  const { least, most, round } = DTYPES[dtype];
  const [from, to] = [clamp(lo, least, most), clamp(hi, least, most)];
  const step = (value: number, by: number): number => fromOrdinal(dtype, ordinal(dtype, value) + by);
  const first = round(from) < lo ? step(round(from), 1) : round(from);
  const last = round(to) >= hi ? step(round(to), -1) : round(to);
  const values = new DTYPES[dtype].array(count);
  if (!(first <= last)) return values.fill(round(from));

  const rng = generator(seed, stream);
  if (DTYPES[dtype].float)
    for (let i = 0; i < count; i++) values[i] = clamp(round(from + (to - from) * uniformFloat64(rng)), first, last);
  else for (let i = 0; i < count; i++) values[i] = first + Math.floor((last - first + 1) * uniformFloat64(rng));
  return values;
}

/** The natural logarithm of x in (0, 1], by the series of 2 atanh((x - 1) / (x + 1)). */
function log(x: number): number {
  let doublings = 0;
  for (; x < Math.SQRT1_2; x *= 2) doublings++;
  const z = (x - 1) / (x + 1);
  let sum = 0;
  for (let odd = 15; odd > 0; odd -= 2) sum = sum * z * z + 1 / odd;
  return 2 * z * sum - doublings * Math.LN2;
}

/** By Marsaglia's polar method. Each value goes to the dtype's nearest finite one. */
export function normal(dtype: Dtype, count: number, mean: number, sd: number, seed: number, stream: string): Values {
  const { least, most, round } = DTYPES[dtype];
  const rng = generator(seed, stream);
  const values = new DTYPES[dtype].array(count);
  for (let i = 0; i < count;) {
    const u = 2 * uniformFloat64(rng) - 1;
    const v = 2 * uniformFloat64(rng) - 1;
    const square = u * u + v * v;
    if (square >= 1 || square === 0) continue;
    const scale = sd * Math.sqrt((-2 * log(square)) / square);
    values[i++] = round(clamp(mean + u * scale, least, most));
    if (i < count) values[i++] = round(clamp(mean + v * scale, least, most));
  }
  return values;
}
