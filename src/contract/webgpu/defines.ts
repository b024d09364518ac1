// The `defines` of a section, a variant or a step.
import type { Define } from '../../wgsl/preprocess/settings.ts';
import type { Field } from '../field.ts';

export type Defines = ReadonlyMap<string, Define>;

const NAME = /^[_\p{XIDS}]\p{XIDC}*$/u;

/** Those of `outer`, and over them those written at `at`. A value keeps its spelling, so `1.0` stays a float. */
export function readDefines(at: Field, outer: Defines = new Map()): Defines {
  const defines = new Map(outer);
  for (const [name, { value, text, keySpan: span }] of at.entries()) {
    if (!NAME.test(name) || name === 'defined') at.error('binding', `\`${name}\` cannot be the name of a macro.`, span);
    else if (value === false) defines.delete(name);
    else if (text !== undefined) defines.set(name, { value: value === true ? '1' : text, span });
  }
  return defines;
}

/** A variant's. Its tune values are nearer than the section's `defines`, which would otherwise hide them. */
export function variantDefines(variant: Field, section: Defines): Defines {
  const tuned = variant.at('tune').keys();
  for (const [name, { keySpan }] of variant.at('defines').entries()) {
    if (tuned.includes(name))
      variant.error('binding', `\`${name}\` is under both \`defines\` and \`tune\`. Remove one.`, keySpan);
  }
  return readDefines(variant.at('defines'), new Map([...section].filter(([name]) => !tuned.includes(name))));
}
