import type { Dtype } from './dtype.ts';

/** Enough digits to tell any two values of the dtype apart. */
const DIGITS = { F32: 9, F16: 5, I32: 10, U32: 10 };

export function formatValue(value: number, dtype: Dtype): string {
  return String(Number(value.toPrecision(DIGITS[dtype])));
}
