// A call to plan for, and how its parts are typed, on the command line and in the app alike.
import { startOf } from '../../../base/diagnostic.ts';
import { fail } from '../../../base/outcome.ts';
import { listed } from '../../../base/suggest.ts';
import type { PrecisionClaim } from '../../claims.ts';
import type { KernelRecord } from '../../records.ts';
import { spelt } from './formula.ts';

const TRAITS = ['strided', 'broadcast', 'offset', 'reversed'] as const;
export type Trait = (typeof TRAITS)[number];

export interface InputLayout {
  /** How it differs from a dense tensor at the start of its buffer. */
  traits: Trait[];
  shape: number[] | null;
}

export interface Query {
  op: string;
  /** Needed only where a primitive and a fused op share the name. */
  kind?: KernelRecord['kind'];
  dtypes: string[];
  /** Empty is all. */
  backends: string[];
  dims: Map<string, number>;
  /** By position, since rivals name their inputs differently. Those left off the end are dense. */
  layouts: InputLayout[];
  /** What the caller demands; null and false demand nothing. */
  floor: PrecisionClaim;
}

function reject(message: string): never {
  return fail('query', message, startOf(''));
}

/** `m=64, n=64 x.dim[0]=3`. A comma inside a name's brackets belongs to the name. */
export function parseDims(text: string): Map<string, number> {
  const items = text.replace(/\s*=\s*/g, '=').match(/(?:\([^()]*\)|[^\s,])+/g) ?? [];
  return new Map(
    items.map((item) => {
      const [, name, value] = /^([^=]+)=([^=]+)$/.exec(item) ?? [];
      if (name === undefined || !Number.isFinite(Number(value)) || Number(value) < 0)
        reject(`\`${item}\` is not a dim. Write NAME=NUMBER, such as \`n=4096\`, with a number of 0 or more.`);
      return [spelt(name), Number(value)];
    }),
  );
}

/** `strided+offset:64x64, contiguous`: for each input its traits, and its shape if that is to be given. */
export function parseLayouts(text: string): InputLayout[] {
  return (text.trim() ? text.split(',') : []).map((item) => {
    const [words = '', ...rest] = item.split(':').map((part) => part.trim().toLowerCase());
    const shape = rest.join(':');
    if (rest.length > 0 && !/^\d{1,15}(x\d{1,15})*$/.test(shape))
      reject(`\`${shape}\` is not a shape. Write its extents as in \`strided:64x128\`.`);
    const traits = words.split('+').flatMap((written) => {
      const word = written.trim();
      if (word === '' || word === 'contiguous') return [];
      const trait = TRAITS.find((known) => known === word);
      return trait ?? reject(`\`${word}\` is not a layout. The choices are ${listed(['contiguous', ...TRAITS])}.`);
    });
    return { traits, shape: shape ? shape.split('x').map(Number) : null };
  });
}

/** A ceiling on an error; blank is none. */
export function parseCeiling(text = ''): number | null {
  if (text.trim() === '') return null;
  const value = Number(text);
  return Number.isFinite(value) && value >= 0 ? value : reject(`\`${text}\` is not a ceiling: give a number from 0.`);
}
