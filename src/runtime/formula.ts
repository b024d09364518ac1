// Sizes, launches and repeats as formulas over a kernel's dims and params.

/** A number, the name of a value, or an operation and its operands. */
export type Formula = number | string | [string, ...Formula[]];

/** Real arithmetic leaves `len / 49 * 49` a hair off a whole number, which must not change a shape or a launch. */
export function snapped(value: number): number {
  const whole = Math.round(value);
  return Math.abs(value - whole) <= 8 * Number.EPSILON * Math.abs(whole) ? whole + 0 : value;
}

/** Exact on powers of two, which no engine has to be: `ceil(log2(len))` counts iterations. */
function log2(x: number): number {
  const rough = Math.log2(x);
  return 2 ** Math.round(rough) === x ? Math.round(rough) : rough;
}

/** In real numbers, with booleans as 0 and 1. NaN stands for no result. */
export const OPERATIONS: Record<string, (...operands: number[]) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0 ? NaN : a / b),
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '&&': (a, b) => a !== 0 && b !== 0,
  '||': (a, b) => a !== 0 || b !== 0,
  ceil: Math.ceil,
  floor: Math.floor,
  log2,
  pow: Math.pow,
  min: Math.min,
  max: Math.max,
  snap: snapped,
  f32: Math.fround,
  whole: Number.isSafeInteger,
};

export function compute(formula: Formula, values: ReadonlyMap<string, number>): number {
  if (typeof formula !== 'object') return typeof formula === 'number' ? formula : (values.get(formula) ?? NaN);
  // This runs in each `bind`, so it makes no arrays. Only `min` and `max` have over two operands.
  const operation = formula[0];
  let result = compute(formula[1]!, values);
  // Most of what there is to compute is sizes.
  if (operation === '*') return result * compute(formula[2]!, values);
  // One side may guard the other's divisor.
  if (operation === '&&' && result === 0) return 0;
  if (operation === '||' && result) return 1;
  if (Number.isNaN(result)) return NaN;
  const apply = OPERATIONS[operation]!;
  if (formula.length === 2) return Number(apply(result));
  for (let i = 2; i < formula.length; i++) {
    const operand = compute(formula[i]!, values);
    result = Number.isNaN(operand) ? NaN : Number(apply(result, operand));
  }
  return result;
}
