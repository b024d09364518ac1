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
  const [operation, ...parts] = formula;
  const operands = parts.map((part) => compute(part, values));
  // One side may guard the other's divisor.
  if (operation === '&&' && operands[0] === 0) return 0;
  if (operation === '||' && operands[0]) return 1;
  return operands.some(Number.isNaN) ? NaN : Number(OPERATIONS[operation]!(...operands));
}
