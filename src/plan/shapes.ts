import { fail } from '../base/outcome.ts';
import { evaluate, type Expr } from '../contract/expr.ts';
import type { Output } from '../contract/kernel.ts';
import { snapped } from '../runtime/formula.ts';
import { formatShape } from '../tensor/shape.ts';

export function evaluateShape(shape: Expr[], scope: ReadonlyMap<string, number>): number[] {
  return shape.map((expr) => {
    const extent = snapped(evaluate(expr, scope));
    if (Number.isInteger(extent) && extent >= 0) return extent;
    const fix = extent > 0 && Number.isFinite(extent) ? ' Round it with `ceil` or `floor`.' : '';
    return fail('binding', `\`${expr.text}\` is ${extent} here, but an extent is a whole number.${fix}`, expr.span);
  });
}

/** NumPy's rule; undefined where the shapes do not go together. */
function broadcast(shapes: number[][]): number[] | undefined {
  const rank = Math.max(...shapes.map((shape) => shape.length));
  const result: number[] = [];
  for (let back = rank; back > 0; back--) {
    const extents = new Set(shapes.map((shape) => shape.at(-back) ?? 1).filter((extent) => extent !== 1));
    if (extents.size > 1) return undefined;
    result.push([...extents][0] ?? 1);
  }
  return result;
}

/** NumPy's rule: a vector counts as a row on the left and a column on the right, and batch axes broadcast. */
function matmul([a = [], b = []]: number[][]): number[] | undefined {
  if (a.length === 0 || a.at(-1) !== b.at(b.length === 1 ? -1 : -2)) return undefined;
  const batch = broadcast([a.slice(0, -2), b.slice(0, -2)]);
  return batch && [...batch, ...a.slice(-2, -1), ...b.slice(1).slice(-1)];
}

export function applyShapeRule({ rule, of, span }: NonNullable<Output['shapeRule']>, shapes: number[][]): number[] {
  const shape = rule === 'same_as' ? shapes[0] : rule === 'broadcast' ? broadcast(shapes) : matmul(shapes);
  const operands = of.map((name, i) => `\`${name}\` (${formatShape(shapes[i]!)})`).join(' and ');
  return shape ?? fail('binding', `\`${rule}\` cannot join ${operands}.`, span);
}
