// The kinds of data that generated cases have, in the forms that a contract can write.
import type { CaseInput } from '../contract/edit/add-case.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { uniform } from '../tensor/random.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Domain } from './domain.ts';

/** Each element is one of `choices`: by chance, or as `which` says from its row and its place in the row. */
type Pick = (choices: number[], which?: (row: number, column: number, width: number) => number) => CaseInput;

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

export const PATTERNS = {
  random: ({ bounds, least, most }) => (least === most ? { constant: least } : { uniform: bounds }),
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
} satisfies Record<string, (domain: Domain, pick: Pick) => CaseInput>;

export type Pattern = keyof typeof PATTERNS;

/** Those that are written out element by element. */
export const isListed = (pattern: Pattern): boolean => ['ties', 'extremes', 'spikes'].includes(pattern);

export function dataFor(pattern: Pattern, domain: Domain, shape: number[], seed: number, name: string): CaseInput {
  const width = shape.at(-1) ?? 1;
  return PATTERNS[pattern](domain, (choices, which) => {
    const drawn = uniform('U32', elementCount(shape), 0, choices.length, seed, name);
    return { values: Array.from(drawn, (any, i) => choices[which?.(Math.floor(i / width), i % width, width) ?? any]!) };
  });
}
