// The values that a param may take, by its kind and by its `range`.
import { evaluate } from './expr.ts';
import type { Param, ParamKind } from './kernel.ts';

const WHOLE: Partial<Record<ParamKind, [least: number, most: number]>> = {
  i32: [-0x80000000, 0x7fffffff],
  u32: [0, 0xffffffff],
  usize: [0, 0xffffffff],
  bool: [0, 1],
};

const LARGEST_F32 = 3.4e38;

/** What a param of this kind needs, unless `value` will do. */
export function paramNeeds(kind: ParamKind, value: number | undefined): string | undefined {
  if (kind === 'bool') return value === 0 || value === 1 ? undefined : '`true` or `false`';
  const range = WHOLE[kind];
  if (range) {
    const fits = value !== undefined && Number.isInteger(value) && value >= range[0] && value <= range[1];
    return fits ? undefined : `a whole number from ${range[0]} to ${range[1]}`;
  }
  if (value === undefined) return 'a number';
  return Number.isFinite(value) && !Number.isFinite(Math.fround(value)) ? 'a number below 3.4e38 in size' : undefined;
}

/**
 * The ends of its `range`, within its kind; null if it has none. Both are values of a whole kind, while an f32 stays
 * below the second. The first is the greater where no value fits.
 */
export function limitsOf({ kind, range }: Param, scope: ReadonlyMap<string, number>): [number, number] | null {
  if (!range) return null;
  const [lo, hi] = range.map((end) => evaluate(end, scope)) as [number, number];
  const whole = WHOLE[kind];
  if (whole) return [Math.max(whole[0], Math.ceil(lo)) + 0, Math.min(whole[1], Math.ceil(hi) - 1)];
  return lo < hi ? [Math.max(-LARGEST_F32, lo), Math.min(LARGEST_F32, hi)] : [Infinity, -Infinity];
}
