// What becomes of each input of a call: the kernel takes it as it lies, or the planner makes a dense copy first.
import type { LayoutFlags } from '../../layout.ts';
import type { KernelRecord } from '../../records.ts';
import type { PlannedInput } from './planning.ts';
import type { InputLayout, Trait } from './query.ts';

export interface QueryFit {
  input: string;
  /** `internal`: the kernel copies, within its own cost. `refused`: a copy would not help. */
  handling: 'direct' | 'internal' | 'copy' | 'refused';
  /** A clause, for all but `direct`. */
  why: string | null;
}

const FLAGS: Record<Trait, [flag: keyof LayoutFlags, written: string]> = {
  strided: ['strided', 'strided'],
  broadcast: ['broadcastStride0', 'broadcast_stride0'],
  offset: ['startOffset', 'start_offset'],
  reversed: ['reverseStrides', 'reverse_strides'],
};

function fit({ name, strategy, broadcastAxes }: PlannedInput, flags: LayoutFlags, traits: Trait[]): QueryFit {
  const as = (handling: QueryFit['handling'], why: string | null = null): QueryFit => ({ input: name, handling, why });
  const rejected = traits
    .map((trait) => FLAGS[trait])
    .find(([flag]) => !['accepted', 'required'].includes(flags[flag]));
  const rejects = rejected && `it does not accept \`${rejected[1]}\` for \`${name}\``;

  if (flags.broadcastStride0 === 'required') {
    // A dense copy would undo the broadcast.
    if (traits.includes('broadcast')) return rejects ? as('refused', rejects) : as('direct');
    return as('refused', `it needs \`${name}\` to be broadcast along axes [${broadcastAxes.join(', ')}]`);
  }
  if (rejects) return as('copy', rejects);
  // A view that only starts inside its buffer is still dense.
  if (traits.every((trait) => trait === 'offset')) return as('direct');
  if (strategy === 'requires_contiguous') return as('copy', `its strategy for \`${name}\` is \`${strategy}\``);
  return strategy === 'contiguize_internally' ? as('internal', `it copies \`${name}\` itself`) : as('direct');
}

/** One for each input that the record's key has. */
export function inputFitsOf({ planning, layouts }: KernelRecord, given: InputLayout[]): QueryFit[] {
  return planning.inputs.map((input, i) => fit(input, layouts[i]!, given[i]?.traits ?? []));
}
