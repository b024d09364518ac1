// Builds the formulas of a Program. The planner works on one case's numbers, and keeps beside each number that depends
// on a dim or a param the formula for it. A name that has no formula is a constant.
import type { Term } from '../contract/expr-parser.ts';
import { evaluate, type Expr } from '../contract/expr.ts';
import { compute, type Formula } from '../runtime/formula.ts';

export type Formulas = ReadonlyMap<string, Formula>;

/** The numbers that expressions see, and the formulas for those that vary. */
export interface SymbolicScope {
  scope: ReadonlyMap<string, number>;
  formulas: Formulas;
}

/** An operation that does nothing, and marks a value that `dynamic` lists. No Program holds it. */
const DYNAMIC = 'dynamic';
const NO_VALUES = new Map<string, number>();
/** These give whole numbers from whole numbers. */
const KEEP_WHOLE = new Set(['+', '-', '*', '%', 'min', 'max', DYNAMIC]);

export const sameFormula = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** It is worked out where its operands are numbers, and left out where it would change nothing. */
export function apply(operation: string, ...operands: Formula[]): Formula {
  const [a, b] = operands as [Formula, Formula];
  if (operands.every((one) => typeof one === 'number')) return compute([operation, ...operands], NO_VALUES);
  if ((operation === '+' && a === 0) || (operation === '*' && a === 1)) return b;
  if ((/^[+-]$/.test(operation) && b === 0) || (/^[*/]$/.test(operation) && b === 1)) return a;
  if (/^(min|max)$/.test(operation) && operands.every((one) => sameFormula(one, a))) return a;
  // Whole numbers regroup exactly, and each `bind` of an export computes what is left.
  if (/^[*/]$/.test(operation) && Number.isInteger(b) && Array.isArray(a) && a[0] === '*' && isWhole(a)) {
    const factor = apply(operation, a[2]!, b);
    if (Number.isSafeInteger(factor)) return apply('*', a[1]!, factor);
  }
  if (operation === '==' && sameFormula(a, b)) return 1;
  return /^(ceil|floor|snap)$/.test(operation) && isWhole(a) ? a : [operation, ...operands];
}

/** A float param is always under `f32`, so a bare name is a whole number. */
function isWhole(formula: Formula): boolean {
  if (typeof formula !== 'object') return typeof formula === 'string' || Number.isInteger(formula);
  const [operation, ...operands] = formula;
  return operation === 'ceil' || operation === 'floor' || (KEEP_WHOLE.has(operation) && operands.every(isWhole));
}

export const productOf = (factors: Formula[]): Formula => factors.reduce((a, b) => apply('*', a, b), 1);
export const ceilDivided = (formula: Formula, by: number): Formula => apply('ceil', apply('/', formula, by));
export const roundedUp = (formula: Formula, step: number): Formula =>
  Array.isArray(formula) && formula[0] === '*' && typeof formula[2] === 'number' && formula[2] % step === 0
    ? formula
    : apply('*', ceilDivided(formula, step), step);

/** That it is a whole number, and not negative. */
export function isExtent(formula: Formula): Formula {
  return apply('&&', isWhole(formula) ? 1 : apply('whole', formula), apply('>=', formula, 0));
}

export const asDynamic = (formula: Formula): Formula => [DYNAMIC, formula];

export function isDynamic(formula: Formula): boolean {
  return Array.isArray(formula) && (formula[0] === DYNAMIC || formula.slice(1).some(isDynamic));
}

export function variablesOf(formula: Formula): string[] {
  if (typeof formula !== 'object') return typeof formula === 'string' ? [formula] : [];
  return formula.slice(1).flatMap(variablesOf);
}

/** As a Program holds it: with `values` put in for their names, and no marks. */
export function substitute(formula: Formula, values: ReadonlyMap<string, number> = NO_VALUES): Formula {
  if (typeof formula !== 'object') return typeof formula === 'string' ? (values.get(formula) ?? formula) : formula;
  const [operation, ...operands] = formula;
  const given = operands.map((one) => substitute(one, values));
  return operation === DYNAMIC ? given[0]! : apply(operation, ...given);
}

export const formulaNamed = (name: string, { scope, formulas }: SymbolicScope): Formula =>
  formulas.get(name) ?? scope.get(name) ?? NaN;

export function formulaOf(expr: Expr, symbols: SymbolicScope): Formula {
  function of(term: Term): Formula {
    switch (term.kind) {
      case 'number':
        return term.value;
      case 'name':
        return formulaNamed(term.name, symbols);
      case 'index': {
        // As in `x.dim[0]`. An index that varies picks among all that the name has.
        const base = expr.text.slice(term.base.start, term.base.end);
        const index = of(term.index);
        if (typeof index === 'number') return formulaNamed(`${base}[${index}]`, symbols);
        let sum: Formula = 0;
        for (let at = 0; symbols.scope.has(`${base}[${at}]`); at++)
          sum = apply('+', sum, apply('*', apply('==', index, at), formulaNamed(`${base}[${at}]`, symbols)));
        return sum;
      }
      case 'call':
        return apply(term.name, ...term.args.map(of));
      case 'unary':
        return term.op === '-' ? apply('*', of(term.operand), -1) : apply('==', of(term.operand), 0);
      case 'binary':
        return apply(term.op, of(term.left), of(term.right));
    }
  }
  const formula = of(expr.tree);
  return typeof formula === 'number' ? evaluate(expr, symbols.scope) : formula;
}
