// The kinds of data that generated cases have, in the forms that a contract can write.
import type { CaseInput } from '../contract/edit/add-case.ts';
import { DTYPES, roundTo } from '../tensor/dtype.ts';
import { uniform } from '../tensor/random.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Domain } from './domain.ts';

/** Each element is one of `choices`: by chance, or as `which` says from its row and its place in the row. */
type Pick = (choices: (number | string)[], which?: (row: number, column: number, width: number) => number) => CaseInput;

/** How much larger than the written values a wide one may be, and how much of a `range` a band is. */
const WIDE = 100;
const BAND = 0.01;

const parity = (bits: number): number => (bits === 0 ? 0 : 1 - parity(bits & (bits - 1)));
const nearestZero = ({ least, most }: Domain): number => Math.min(Math.max(0, least), most);

/** Where the domain has no such sign, its lower or upper half. */
function half({ dtype, least, most, bounds: [lo, hi] }: Domain, sign: 1 | -1): CaseInput {
  const middle = DTYPES[dtype].float ? lo / 2 + hi / 2 : Math.ceil(lo / 2 + hi / 2);
  const cut = least < 0 && most > 0 ? 0 : middle;
  const [from, to] = sign < 0 ? [lo, cut] : [cut, hi];
  if (least === most) return { constant: least };
  // A contract refuses `uniform: [0, 1]` on integers, and this case may be saved into one.
  return !DTYPES[dtype].float && from > -1 && to <= 1 ? { constant: 0 } : { uniform: [from, to] };
}

const random = ({ bounds, least, most }: Domain): CaseInput =>
  least === most ? { constant: least } : { uniform: bounds };

/** Values that lie close together and far from 0, where a formula that is multiplied out cancels. */
function band(domain: Domain, end: 'low' | 'high'): CaseInput {
  const [lo, hi] = domain.bounds;
  const share = BAND * hi - BAND * lo;
  const width = DTYPES[domain.dtype].float ? share : Math.max(2, Math.ceil(share));
  if (!domain.declared || width >= hi - lo) return random(domain);
  const short = (value: number): number => Number(value.toPrecision(12));
  return { uniform: end === 'low' ? [lo, short(lo + width)] : [short(hi - width), hi] };
}

/** Where the ways to round differ: those nearest 0, after an even and an odd number, and the outermost. */
function halves(domain: Domain, pick: Pick): CaseInput {
  const { dtype, least, most } = domain;
  const middle = Math.round(nearestZero(domain));
  const wholes = [-3, -2, -1, 0, 1, 2].map((step) => middle + step);
  const all = [...wholes, Math.ceil(least - 0.5), Math.floor(most - 0.5)].map((whole) => whole + 0.5);
  const held = roundTo(dtype, Float64Array.from(all));
  const fitting = all.filter((value, i) => value === held[i] && value >= least && value < most && value % 1 !== 0);
  return fitting.length > 0 ? pick([...new Set(fitting)]) : random(domain);
}

/** Of every three rows, the first is all `value`, and the second starts with it. */
function rowsOf(value: number, spelled: string): (domain: Domain, pick: Pick) => CaseInput {
  return (domain, pick) => {
    const { least, most, notFinite } = domain;
    if (!notFinite.includes(value)) return random(domain);
    return pick([spelled, least, nearestZero(domain), most], (row, column, width) =>
      row % 3 === 0 || (row % 3 === 1 && 2 * column + 1 < width) ? 0 : 1 + ((row + column) % 3),
    );
  };
}

/** Both signs, or with `negative` only that, unless the written cases have it already. */
function wide(domain: Domain, negative: boolean): CaseInput {
  const { extremes, declared, bounds } = domain;
  const size = Number((WIDE * Math.max(...bounds.map(Math.abs))).toPrecision(6));
  const [lo, hi] = [Math.max(extremes[0], -size), Math.min(extremes[1], size)];
  if (declared || size === 0) return random(domain);
  return { uniform: [lo, negative && lo < 0 && domain.least >= 0 ? 0 : hi] };
}

/** One that does not apply to an input gives it the values of another, so a case that is no different can be dropped. */
export const PATTERNS = {
  random,
  negative: (domain) => half(domain, -1),
  ties: (domain, pick) => pick([domain.least, nearestZero(domain), nearestZero(domain), domain.most]),
  lowest: ({ least }) => ({ constant: least }),
  highest: ({ most }) => ({ constant: most }),
  zeros: (domain) => ({ constant: nearestZero(domain) }),
  positive: (domain) => half(domain, 1),
  extremes: ({ least, most }, pick) => pick([least, most]),
  // One element of each row decides its result: in the first row the last, then the one before, and so on.
  spikes: ({ least, most }, pick) =>
    pick([least, most], (row, column, width) => Number(column === width - 1 - (row % width))),
  // Walsh's rows, which are orthogonal: as in attention, each row's product with itself stands out from all others.
  walsh: (domain, pick, { rank }) =>
    rank < 2 ? random(domain) : pick([domain.most, domain.least], (row, column) => parity(row & column)),
  // Inputs take the two ends in turn, so that their products and differences are as far from 0 as can be.
  opposed: ({ least, most }, _, { index }) => ({ constant: index % 2 === 0 ? most : least }),
  halves,
  'low-band': (domain) => band(domain, 'low'),
  'high-band': (domain) => band(domain, 'high'),
  'nan-rows': rowsOf(NaN, 'nan'),
  'inf-rows': rowsOf(Infinity, 'inf'),
  'minus-inf-rows': rowsOf(-Infinity, '-inf'),
  wide: (domain) => wide(domain, false),
  'wide-negative': (domain) => wide(domain, true),
} satisfies Record<string, (domain: Domain, pick: Pick, input: { rank: number; index: number }) => CaseInput>;

export type Pattern = keyof typeof PATTERNS;

/** Those that are written out element by element. */
export const isListed = (pattern: Pattern): boolean =>
  ['ties', 'extremes', 'spikes', 'walsh', 'halves'].includes(pattern) || pattern.endsWith('-rows');

/** Those that draw each element from an interval. */
export const isUniform = (pattern: Pattern): boolean =>
  ['random', 'negative', 'positive'].includes(pattern) || pattern.endsWith('-band') || isWide(pattern);

/** Those that go beyond what the contract says of an input. */
export const isWide = (pattern: Pattern): boolean => pattern.startsWith('wide');

/** `index` is the input's place among the kernel's. */
export function dataFor(
  pattern: Pattern,
  domain: Domain,
  shape: number[],
  seed: number,
  name: string,
  index: number,
): CaseInput {
  const width = shape.at(-1) ?? 1;
  const pick: Pick = (choices, which) => {
    const drawn = uniform('U32', elementCount(shape), 0, choices.length, seed, name);
    return { values: Array.from(drawn, (any, i) => choices[which?.(Math.floor(i / width), i % width, width) ?? any]!) };
  };
  return PATTERNS[pattern](domain, pick, { rank: shape.length, index });
}
