// Puts one access of the followed thread into the user's terms.
import { formatNumber } from '../base/count.ts';
import type { PlanTensor } from '../plan/plan.ts';
import type { Launch, Workgroup } from '../simulator/listener.ts';
import type { AccessSite, Stray } from '../simulator/sites.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { isDense } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { elementName } from '../verify/compare.ts';
import { faultySite } from '../verify/sanitizers/bounds.ts';
import { cellText, texelText } from '../verify/sanitizers/races.ts';
import { typeText } from '../wgsl/sema/types.ts';
import { dataIn, viewOf } from './data.ts';
import type { Touch } from './steps.ts';
import type { Stores } from './stores.ts';

const STARTS: Record<PlanTensor['start'], string> = {
  input: 'an input',
  zero: 'never written, so still 0',
  poison: 'never written, so it is junk',
  junk: 'an absent input, so it is junk',
};

/** By its coordinates where it is one element of a dense tensor, and else as WGSL would index it. */
function storedCell(site: AccessSite, offset: number, { dtype, layout }: PlanTensor, head: number): string {
  const { type, name } = site.variable;
  const plain = type.kind === 'array' && typeText(type.element) === typeText(site.type) && head === 0;
  const index = offset / DTYPES[dtype].bytes;
  const isElement = plain && site.size === DTYPES[dtype].bytes && index < elementCount(layout.shape);
  return isElement && isDense(layout) ? elementName(name, index, layout.shape) : componentText(site, offset);
}

function componentText(site: AccessSite, offset: number): string {
  const { vector, size, type } = site;
  const isOne = vector && type.kind === 'scalar';
  return cellText(site, offset) + (isOne ? `.${'xyzw'[(offset % vector.align) / size]}` : '');
}

/** `stores` has not heard of this access yet. */
export function touchOf(launch: Launch, group: Workgroup, site: AccessSite, offset: number, stores: Stores): Touch {
  const { plan, dispatch, buffers } = launch;
  const { mode, type, size, variable } = site;
  const seen = mode === 'write' ? { stores: [], blank: false } : stores.seenBy(site, offset);
  const partly = seen.stores.length > 0 ? 'in part ' : '';
  const common = { mode, type, stores: seen.stores };
  if (variable.space === 'workgroup') {
    const from = variable.start + offset;
    const value = dataIn(viewOf(group.memory), from, type);
    const note = seen.blank ? partly + STARTS.zero : null;
    return {
      ...common,
      cell: componentText(site, offset),
      value,
      shared: [from, from + size],
      unwritten: seen.blank,
      note,
    };
  }
  const { buffer } = plan.dispatches[dispatch]!.bound[variable.binding]!;
  const { tensor, head } = plan.buffers[buffer]!;
  const { start, copyOf } = tensor!;
  const first = STARTS[copyOf === null ? start : plan.buffers[copyOf]!.tensor!.start];
  const note = !seen.blank ? null : offset < head.length ? 'given by the contract' : partly + first;
  const unwritten = seen.blank && offset >= head.length && first !== STARTS.input;
  const value = dataIn(viewOf(buffers[buffer]!), offset, type);
  const cell = texelText(launch, site, offset) ?? storedCell(site, offset, tensor!, head.length);
  return { ...common, cell, value, shared: null, unwritten, note };
}

export function strayTouchOf(site: AccessSite, stray: Stray): Touch {
  const { index, length, axis } = stray;
  const what = axis === null ? 'the index' : typeof axis === 'string' ? axis : `the index on axis ${axis}`;
  const signed = index >= 2 ** 31 ? ` (${index | 0} as an i32)` : '';
  const note = `out of bounds: ${what} is ${index}${signed}, and the length is ${formatNumber(length)}`;
  const { mode, type } = site;
  return {
    mode,
    type,
    cell: faultySite(site, stray).text,
    value: null,
    shared: null,
    stores: [],
    unwritten: false,
    note,
  };
}
