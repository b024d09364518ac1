// How far a slider travels, in the app and in an exported page.
import type { Slider } from './sliders.ts';

export interface Scale {
  min: number;
  max: number;
  step: number;
}

/** The least of 1, 2 and 5 times a power of ten that is at least `size`. */
function nice(size: number): number {
  const power = Math.floor(Math.log10(size));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((one) => one >= size)!;
}

/** A slider's travel: the param's `range` if `value` is in that, or else one with `value` well inside it. */
export function scaleOf({ kind, value, limits }: Slider): Scale {
  if (limits && limits[0] < limits[1] && value >= limits[0] && value <= limits[1]) {
    const [min, max] = limits;
    return { min, max, step: kind === 'f32' ? nice((max - min) / 200) : 1 };
  }
  const size = Number.isFinite(value) ? Math.abs(value) : 0;
  if (kind === 'f32') {
    const max = nice(2 * size || 1);
    return { min: value > 0 ? 0 : -max, max, step: Number(`1e${Math.floor(Math.log10(max)) - 2}`) };
  }
  const max = Math.max(kind === 'dim' ? 64 : 16, 2 ** Math.ceil(Math.log2(2 * size)));
  return { min: kind === 'dim' ? Math.min(1, value) : kind === 'i32' && value <= 0 ? -max : 0, max, step: 1 };
}
