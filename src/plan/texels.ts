// A case's data for a texture: each value is one that the format holds.
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { DTYPES, roundTo } from '../tensor/dtype.ts';
import { roundToFormat, TEXTURE_FORMATS, type TextureFormat } from '../tensor/texture.ts';
import type { Values } from '../tensor/values.ts';
import type { Tensor } from './workload.ts';

type Typed = Pick<Tensor, 'dtype' | 'texture'>;

/** The range of default data. */
export function usualRangeOf({ dtype, texture }: Typed): [lo: number, hi: number] {
  return texture && TEXTURE_FORMATS[texture].channel.normalized ? [0, 1] : DTYPES[dtype].usual;
}

/** The least and the greatest finite value that it holds. */
export function extremesOf({ dtype, texture }: Typed): { least: number; most: number } {
  return texture ? TEXTURE_FORMATS[texture].channel : DTYPES[dtype];
}

/** The nearest value that a format of floats holds at or above (1) or below (-1), as far as it has one. */
function inwardTexel(format: TextureFormat, value: number, direction: 1 | -1): number {
  const { codec, step, least, most, dtype } = TEXTURE_FORMATS[format].channel;
  if (!codec || dtype !== 'F32') return value;
  const rounded = (one: number): number => codec.fromBits(codec.toBits(Math.min(Math.max(one, least), most)));
  const near = rounded(value);
  if (near === Math.fround(value)) return value;
  return direction * (near - value) > 0
    ? near
    : rounded(near + direction * (step.relative * Math.abs(near) + step.absolute));
}

/** The part of a range of uniform data from which no value rounds to outside it. */
export function texelRange([lo, hi]: [number, number], { name, texture }: Tensor, at: Span): [number, number] {
  if (!texture) return [lo, hi];
  const { least, most, dtype } = TEXTURE_FORMATS[texture].channel;
  if (lo > most || hi < least)
    fail('binding', `\`${name}\` is of \`${texture}\`, which has no value in [${lo}, ${hi}).`, at);
  if (dtype !== 'F32') return [Math.max(lo, least), Math.min(hi, most + 1)];
  const [from, to] = [inwardTexel(texture, lo, 1), inwardTexel(texture, hi, -1)];
  return from <= to ? [from, to] : [lo, hi];
}

export function asTexels({ dtype, texture }: Typed, values: Values): Values {
  if (!texture || !TEXTURE_FORMATS[texture].channel.codec) return values;
  return roundTo(dtype, roundToFormat(texture, new Float64Array(values)));
}

/** Rounding is expected. Turning a level of 200 into 1 would be a silent misreading. */
export function checkTexels(values: Values, { name, texture }: Tensor, at: Span): void {
  if (!texture) return;
  const { least, most, normalized, step } = TEXTURE_FORMATS[texture].channel;
  const isHeld = (value: number): boolean =>
    Number.isFinite(value) ? value >= least - step.absolute / 2 && value <= most + step.absolute / 2 : !normalized;
  const odd = values.find((value) => !isHeld(value));
  if (odd === undefined) return;
  const isLevel = normalized && least === 0 && Number.isInteger(odd) && odd > 0;
  const fix = isLevel ? ` Divide levels by ${Math.round(1 / step.absolute)}.` : '';
  fail(
    'binding',
    `\`${name}\` is of \`${texture}\`, which holds values from ${least} to ${most}, and not ${odd}.${fix}`,
    at,
  );
}
