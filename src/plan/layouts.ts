// How a case lays an input out, and whether a variant takes it so.
import { formatNumber } from '../base/count.ts';
import type { Span } from '../base/diagnostic.ts';
import type { Clamp, Layout } from '../base/layout.ts';
import { fail } from '../base/outcome.ts';
import { evaluate, type Expr } from '../contract/expr.ts';
import type { Placement, WrittenClamp } from '../contract/kernel.ts';
import type { LayoutClaim } from '../contract/layout.ts';
import { DTYPES, roundTo, type Dtype } from '../tensor/dtype.ts';
import { denseLayout, extentOf, leastOffset } from '../tensor/layout.ts';
import { snapped } from '../runtime/formula.ts';

type Scope = ReadonlyMap<string, number>;

/** WGSL works an address out in an i32. */
const MAX_ADDRESS = 2 ** 31 - 1;

export function checkAddresses(name: string, reach: number, at: Span): void {
  if (reach <= MAX_ADDRESS) return;
  const most = `an address can count ${formatNumber(MAX_ADDRESS)}`;
  fail('launch-limit', `\`${name}\` reaches over ${formatNumber(reach)} elements, and ${most}.`, at);
}

export function clampOf({ mode, value: expr }: WrittenClamp, dtype: Dtype, scope: Scope): Clamp {
  if (!expr) return { mode, value: 0 };
  const value = evaluate(expr, scope);
  const held = roundTo(dtype, Float64Array.of(value))[0]!;
  const fits = DTYPES[dtype].float ? Number.isFinite(held) === Number.isFinite(value) : held === value;
  return fits ? { mode, value } : fail('binding', `This buffer is ${dtype}, which cannot hold ${value}.`, expr.span);
}

export function placed(name: string, dense: Layout, placement: Placement, scope: Scope): Layout {
  const whole = (expr: Expr): number => {
    const value = snapped(evaluate(expr, scope));
    if (Number.isInteger(value)) return value;
    return fail('binding', `\`${expr.text}\` is ${value} here, but it counts whole elements.`, expr.span);
  };
  const strides = placement.strides?.map(whole) ?? dense.strides;
  const least = leastOffset(dense.shape, strides);
  const offset = placement.offset ? whole(placement.offset) : least;
  if (offset < least) {
    const fix = `It must be at least ${least}, which is the default.`;
    fail(
      'binding',
      `With an offset of ${offset}, \`${name}\` starts before its buffer. ${fix}`,
      placement.offset!.span,
    );
  }
  const layout = { ...dense, strides, offset };
  checkAddresses(name, Math.max(extentOf(layout), offset, ...strides.map(Math.abs)), placement.span);
  return layout;
}

const allows = (flag: LayoutClaim['strided']): boolean => flag === 'accepted' || flag === 'required';

function takesStride(claim: LayoutClaim, stride: number): boolean {
  if (!allows(claim.strided) || claim.contiguous === 'required') return false;
  return stride > 0 || allows(stride === 0 ? claim.broadcastStride0 : claim.reverseStrides);
}

/**
 * The layout as a variant with this claim gets it without a copy; null where it needs one. The stride of an axis of
 * extent 1 moves nothing, so one that the variant does not take is replaced.
 */
export function accepted(layout: Layout, claim: LayoutClaim): Layout | null {
  const { shape, strides, offset, clamp } = layout;
  if (shape.includes(0)) return denseLayout(shape, clamp);
  if (offset !== 0 && !allows(claim.startOffset)) return null;
  // A required broadcast is part of what `contiguous` means to that variant: the other axes are dense.
  const flat = (axis: number): boolean => strides[axis] === 0 && claim.broadcastAxes.includes(axis);
  const packed = denseLayout(shape.map((extent, axis) => (flat(axis) ? 1 : extent))).strides;
  const taken = strides.map((stride, axis) =>
    flat(axis) || takesStride(claim, stride) || shape[axis] !== 1 ? stride : packed[axis]!,
  );
  const fits = taken.every((stride, axis) => flat(axis) || stride === packed[axis] || takesStride(claim, stride));
  return fits ? { ...layout, strides: taken } : null;
}

/** What a claim requires and a layout lacks, as a message says it. No copy can supply it. */
export function lacking({ shape, strides, offset }: Layout, claim: LayoutClaim): string | undefined {
  if (shape.includes(0)) return undefined;
  const axis = claim.broadcastAxes.find((one) => shape[one] !== 1 && strides[one] !== 0);
  if (axis !== undefined) return `a stride of 0 along axis ${axis}`;
  if (claim.startOffset === 'required' && offset === 0) return 'an offset';
  const reversed = strides.some((stride) => stride < 0);
  return claim.reverseStrides === 'required' && !reversed ? 'a negative stride' : undefined;
}
