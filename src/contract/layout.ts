import type { Field } from './field.ts';
import type { WrittenInput } from './schema.ts';
import { FLAG_VALUES, LAYOUT_FLAGS, STRATEGIES } from './vocabulary.ts';

type Flag = 'required' | 'accepted' | 'rejected' | 'n/a';

/** How an input may lie in memory. */
export type LayoutFlags = Record<
  'contiguous' | 'strided' | 'broadcastStride0' | 'startOffset' | 'reverseStrides',
  Flag
>;

export function lowerLayout(written: WrittenInput['layout'] = {}): LayoutFlags {
  const flag = (value = 'rejected'): Flag => (value === 'na' ? 'n/a' : (value as Flag));
  return {
    contiguous: flag(written.contiguous ?? 'n/a'),
    strided: flag(written.strided),
    broadcastStride0: flag(written.broadcast_stride0),
    startOffset: flag(written.start_offset),
    reverseStrides: flag(written.reverse_strides),
  };
}

/** The flags, and the axes that `broadcast_stride0: required` speaks of. */
export type LayoutClaim = LayoutFlags & { broadcastAxes: number[] };

export function claimOf(written: WrittenInput['layout']): LayoutClaim {
  return { ...lowerLayout(written), broadcastAxes: written?.broadcast_axes ?? [] };
}

export function checkLayout(layout: NonNullable<WrittenInput['layout']>, at: Field): void {
  const unknown = LAYOUT_FLAGS.filter((flag) => !at.at(flag).oneOf(FLAG_VALUES, 'BadLayoutFlag'));
  if (unknown.length > 0) return;
  const strided = layout.strided === 'accepted';

  if (!strided && layout.contiguous !== 'required' && layout.contiguous !== 'accepted')
    at.error('LayoutIncoherent', 'No layout is accepted: accept or require `contiguous`, or accept `strided`.');
  for (const flag of ['broadcast_stride0', 'reverse_strides'] as const)
    if (layout[flag] === 'accepted' && !strided)
      at.at(flag).error('LayoutIncoherent', `Accepting \`${flag}\` needs \`strided: accepted\`.`);
  if (layout.broadcast_stride0 === 'required') {
    if (!layout.broadcast_axes?.length)
      at.at('broadcast_stride0').error('LayoutIncoherent', 'Requiring a broadcast needs a list of `broadcast_axes`.');
  } else if (layout.broadcast_axes)
    at.at('broadcast_axes').error('LayoutIncoherent', '`broadcast_axes` needs `broadcast_stride0: required`.');

  const strategy = at.at('awkward_layout_strategy');
  if (!strategy.node || !strategy.oneOf(STRATEGIES, 'AwkwardStrategyIncoherent')) return;
  const dense = strategy.text === 'requires_contiguous';
  if (dense ? layout.contiguous !== 'required' : !strided) {
    const needed = dense ? 'contiguous: required' : 'strided: accepted';
    strategy.error('AwkwardStrategyIncoherent', `\`${strategy.text}\` needs \`${needed}\`.`);
  }
}
