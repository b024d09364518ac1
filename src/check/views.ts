// The ways that an input can lie in memory, and which of them a variant's five flags accept.
import { DEFAULT_CLAMP, type Layout } from '../base/layout.ts';
import type { LayoutClaim } from '../contract/layout.ts';
import { accepted, lacking } from '../plan/layouts.ts';
import { leastOffset } from '../tensor/layout.ts';

export interface View {
  name: string;
  /** Elements between neighbours of the fastest axis, and spare ones after each run of an axis. */
  step?: number;
  pad?: number;
  columnMajor?: boolean;
  /** Axes of stride 0, and axes that run backwards. */
  flat?: number[];
  reversed?: number[];
  offset?: number;
}

export const DENSE: View = { name: 'dense' };
const OFFSET = 3;

/** What the claim requires is part of every view. */
export function layoutOf(view: View, shape: number[], claim: LayoutClaim): Layout {
  const flat = [...(view.flat ?? []), ...claim.broadcastAxes];
  const moving = [...shape.keys()].filter((axis) => !flat.includes(axis));
  const reversed = view.reversed ?? (claim.reverseStrides === 'required' ? moving : []);
  const strides = shape.map(() => 0);
  let stride = view.step ?? 1;
  for (const axis of view.columnMajor ? moving : moving.toReversed()) {
    strides[axis] = reversed.includes(axis) ? -stride : stride;
    stride = Math.max(1, stride * shape[axis]!) + (view.pad ?? 0);
  }
  const offset = leastOffset(shape, strides) + (view.offset ?? (claim.startOffset === 'required' ? OFFSET : 0));
  return { shape, strides, offset, clamp: DEFAULT_CLAMP };
}

/** Those that a variant gets without a copy, and that differ from its usual one. */
export function viewsFor(rank: number, claim: LayoutClaim): View[] {
  const shape = Array.from({ length: rank }, (_, axis) => axis + 2);
  const axes = [...shape.keys()];
  const views: View[] = [
    { name: 'padded', pad: 3 },
    { name: 'stepped', step: 2, pad: 1 },
    { name: 'column-major', columnMajor: true },
    { name: 'offset', offset: OFFSET },
    ...axes.map((axis) => ({ name: `broadcast${axis}`, flat: [axis] })),
    ...axes.map((axis) => ({ name: `reversed${axis}`, reversed: [axis] })),
    { name: 'mixed', step: 3, pad: 2, columnMajor: true, reversed: axes, offset: OFFSET },
  ];
  const spelled = ({ strides, offset }: Layout): string => `${strides} ${offset}`;
  const usual = spelled(layoutOf(DENSE, shape, claim));
  return views.filter((view) => {
    const layout = layoutOf(view, shape, claim);
    return spelled(layout) !== usual && accepted(layout, claim) && !lacking(layout, claim);
  });
}
