// WGSL's operators and conversions on scalars, vectors and matrices. A double holds any sum, product, quotient or
// square root of f32s closely enough that rounding it once more gives the correctly rounded f32, and so for f16.
import { getOrInsert } from '../../base/maps.ts';
import { isInteger, scalarOf, withScalar, type Scalar, type Type } from '../../wgsl/sema/types.ts';
import type { Node } from '../../wgsl/syntax/ast.ts';
import { isComparison } from '../../wgsl/syntax/operators.ts';
import type { Frame } from './frame.ts';
import { narrowed } from './memory.ts';
import { scalarsOf, type Operand, type Scalars } from './values.ts';

/** JavaScript for a result that is yet to be rounded or wrapped, from the names of its operands. */
export type Formula = (...operands: string[]) => string;

/** Where a built-in function has no defined result. */
export interface Domain {
  outside: Formula;
  why: string;
}

const INTEGER_FORMULAS: Record<string, Formula> = {
  '*': (a, b) => `imul(${a}, ${b})`,
  '/': (a, b) => `${b} === 0 ? ${a} : ${a} / ${b}`,
  '%': (a, b) => `${b} === 0 ? 0 : ${a} % ${b}`,
};

/** The largest f32 that each holds. */
const LARGEST = { u32: 2 ** 32 - 2 ** 8, i32: 2 ** 31 - 2 ** 7 };

/** A scalar is spread over the components of the other operands. */
export function componentwise(type: Type, operands: Scalars[], each: (...parts: Operand[]) => Operand): Scalars {
  const length = Math.max(...operands.map(({ parts }) => parts.length));
  const parts = Array.from({ length }, (_, i) => each(...operands.map(({ parts }) => parts[i] ?? parts[0]!)));
  return scalarsOf(type, parts);
}

/** The arithmetic of one operator or call, whose operands are of one `scalar`. */
export class Arithmetic {
  private readonly sites = new Map<string, number>();

  constructor(
    readonly frame: Frame,
    private readonly node: Node,
    readonly scalar: Scalar,
  ) {}

  /** `name` is the operator or function that a listener is told of. */
  apply(name: string, formula: Formula, operands: Operand[], domain?: Domain, scalar = this.scalar): Operand {
    const { code } = this.frame;
    const names = operands.map(({ js }) => js);
    const result = code.compute(narrowed(formula(...names), scalar), operands);
    const { js, tag } = result;
    if (domain) this.checkDomain(name, domain, operands, [result], scalar);
    if (!code.traced || scalar === 'bool') return result;
    const wraps = operands.length === 2 && ['+', '-', '*'].includes(name) && `${js} !== ${names.join(` ${name} `)}`;
    const test = isInteger(scalar) ? wraps : `${js} - ${js} !== 0`;
    if (test) code.line(`if (${test}) ${tag} = M.fault(${this.siteOf(name, scalar)}, [${names}], ${js}, T, ${tag});`);
    return result;
  }

  /** Lets the listeners replace `results`, which are new variables, where the operands are outside the domain. */
  checkDomain(name: string, domain: Domain, operands: Operand[], results: Operand[], scalar = this.scalar): void {
    const { code } = this.frame;
    const names = operands.map(({ js }) => js);
    const site = this.siteOf(name, scalar, domain.why);
    code.block(`if (${domain.outside(...names)})`, () => {
      for (const { js } of results)
        code.line(`${js} = ${narrowed(`M.undefinedValue(${site}, [${names}], T) ?? ${js}`, scalar)};`);
    });
  }

  binary(op: string, a: Operand, b: Operand): Operand {
    const { scalar } = this;
    const infix =
      (sign: string): Formula =>
      (x, y) =>
        `${x} ${sign} ${y}`;
    if (isComparison(op)) return this.apply(op, infix(op.replace(/^[=!]=$/, '$&=')), [a, b], undefined, 'bool');
    const formula = (isInteger(scalar) && INTEGER_FORMULAS[op]) || infix(op === '>>' && scalar === 'u32' ? '>>>' : op);
    return this.apply(op, formula, [a, b]);
  }

  dot(a: Operand[], b: Operand[]): Operand {
    return a.map((x, i) => this.binary('*', x, b[i]!)).reduce((sum, x) => this.binary('+', sum, x));
  }

  /** Any binary operator but `&&` and `||`. `type` is the result's. */
  operate(op: string, left: Scalars, right: Scalars, type: Type): Scalars {
    const kinds = [left.type.kind, right.type.kind];
    if (op !== '*' || !kinds.includes('matrix') || kinds.includes('scalar'))
      return componentwise(type, [left, right], (a, b) => this.binary(op, a, b));
    const rows = left.type.kind === 'matrix' ? transposed(columnsOf(left)) : [left.parts];
    const parts = columnsOf(right).flatMap((column) => rows.map((row) => this.dot(row, column)));
    return scalarsOf(type, parts);
  }

  private siteOf(name: string, scalar: Scalar, why = ''): number {
    const { frame } = this;
    return getOrInsert(this.sites, `${name} ${why}`, () => {
      const site = { ...frame.siteOf(this.node), name, type: { kind: 'scalar', scalar } as const };
      return frame.unit.tables.operations.push({ site, why }) - 1;
    });
  }
}

/** A vector is one column. */
export function columnsOf({ type, parts }: Scalars): Operand[][] {
  if (type.kind !== 'matrix') return [parts];
  return Array.from({ length: type.columns }, (_, i) => parts.slice(i * type.rows, (i + 1) * type.rows));
}

export const transposed = (columns: Operand[][]): Operand[][] =>
  columns[0]!.map((_, row) => columns.map((column) => column[row]!));

/** As a constructor converts. A float is clamped to the integers that both types hold, and truncated. */
export function convert(frame: Frame, value: Scalars, to: Scalar, node: Node): Scalars {
  const from = scalarOf(value.type)!;
  if (from === to) return value;
  let formula: Formula = (x) => (to === 'bool' ? `${x} !== 0` : x);
  if ((from === 'f32' || from === 'f16') && (to === 'u32' || to === 'i32'))
    formula = (x) => `clamp(${x} || 0, ${to === 'u32' ? 0 : -(2 ** 31)}, ${LARGEST[to]})`;
  const arithmetic = new Arithmetic(frame, node, to);
  return componentwise(withScalar(value.type, to), [value], (part) => arithmetic.apply(to, formula, [part]));
}
