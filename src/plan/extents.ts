// The formulas for what a variant's expressions can name: its dims and params, and the shapes that follow from them.
import type { Expr } from '../contract/expr.ts';
import type { Output, Variant, WrittenClamp } from '../contract/kernel.ts';
import type { Formula } from '../runtime/formula.ts';
import { apply, asDynamic, formulaOf, isDynamic, isExtent, productOf, type SymbolicScope } from './formulas.ts';
import type { Variables } from './variables.ts';
import type { Tensor, Workload } from './workload.ts';

/** Of the planned variant: each dim and param stands for itself. */
export function ownFormulas({ kernel, case: { dims } }: Workload, variables: Variables): Map<string, Formula> {
  const formulas = new Map<string, Formula>();
  for (const { name, kind } of [...[...dims.keys()].map((name) => ({ name, kind: 'u32' })), ...kernel.params]) {
    const isWhole: Formula = ['whole', name];
    const isNatural: Formula = ['&&', isWhole, ['>=', name, 0]];
    formulas.set(name, kind === 'f32' ? ['f32', name] : name);
    if (kind === 'i32') variables.require(isWhole, `\`${name}\` to be a whole number`);
    else if (kind === 'bool') variables.require(['&&', isNatural, ['<=', name, 1]], `\`${name}\` to be true or false`);
    else if (kind !== 'f32') variables.require(isNatural, `\`${name}\` to be a whole number from 0`);
  }
  return formulas;
}

export function extentsOf(
  { name, shape }: Pick<Tensor, 'name' | 'shape'>,
  { formulas }: Pick<SymbolicScope, 'formulas'>,
): Formula[] {
  return shape.map((extent, axis) => formulas.get(`${name}.dim[${axis}]`) ?? extent);
}

export class Extents implements SymbolicScope {
  readonly formulas = new Map<string, Formula>();

  /** `scope` has the case's numbers. */
  constructor(
    readonly scope: ReadonlyMap<string, number>,
    private readonly variables: Variables,
  ) {}

  /** `given` has the dims and params. */
  describeOperands(workload: Workload, variant: Variant, given: ReadonlyMap<string, Formula>, owner: string): void {
    const { formulas, variables } = this;
    const { kernel, inputs, outputs, case: testCase } = workload;
    for (const name of [...testCase.dims.keys(), ...kernel.params.map((param) => param.name)]) {
      const formula = given.get(name) ?? workload.values.get(name)!;
      this.set(name, variant.dynamic.includes(name) ? asDynamic(formula) : formula);
    }
    const shapes = new Map<string, Formula[]>();
    kernel.inputs.forEach(({ shape }, i) =>
      shapes.set(inputs[i]!.name, this.describe(inputs[i]!, this.shapeOf(shape))),
    );
    kernel.outputs.forEach(({ name, shape, shapeRule, start }, i) => {
      const extents = shape
        ? this.shapeOf(shape)
        : this.ruled(
            shapeRule!,
            shapeRule!.of.map((one) => shapes.get(one)!),
          );
      shapes.set(name, this.describe(outputs[i]!, extents));
      if (i === 0 && !formulas.has('n') && !testCase.dims.has('n') && !testCase.params.has('n'))
        this.set('n', productOf(extents));
      if (start.kind !== 'input') return;
      const alike =
        extents.length === shapes.get(start.input)!.length &&
        String(outputs[i]!.shape) === String(inputs.find((one) => one.name === start.input)!.shape);
      if (alike)
        this.variables.requireEqual(
          extents,
          shapes.get(start.input)!,
          `\`${name}\` and \`${start.input}\` to have one shape`,
        );
      else
        this.variables.requireEqual(
          [productOf(extents)],
          [productOf(shapes.get(start.input)!)],
          `\`${name}\` and \`${start.input}\` to have one size`,
        );
    });
    for (const { name, clamp } of [...kernel.inputs, ...kernel.outputs]) this.fixClamp(name, clamp);
    variables.requireAll([...kernel.where, ...variant.where], this, owner);
  }

  shapeOf(shape: Expr[]): Formula[] {
    return shape.map((expr) => {
      const extent = apply('snap', formulaOf(expr, this));
      if (expr.tree.kind !== 'name')
        this.variables.require(isExtent(extent), `\`${expr.text}\` to be a whole number from 0`);
      return extent;
    });
  }

  describe(tensor: Tensor, extents: Formula[]): Formula[] {
    describeExtents(this.formulas, tensor, extents);
    return extents;
  }

  fixClamp(name: string, { value }: WrittenClamp): void {
    if (value) this.variables.fix(`the clamp of \`${name}\` depends on it`, formulaOf(value, this));
  }

  private set(name: string, formula: Formula): void {
    if (typeof formula !== 'number') this.formulas.set(name, formula);
  }

  /** As shapes.ts does on numbers. */
  private ruled({ rule, of }: NonNullable<Output['shapeRule']>, shapes: Formula[][]): Formula[] {
    const text = `the shapes of ${of.map((name) => `\`${name}\``).join(' and ')} to fit \`${rule}\``;
    const [a = [], b = []] = shapes;
    if (rule !== 'matmul') return rule === 'same_as' ? a : this.broadcast(shapes, text);
    this.variables.requireEqual(a.slice(-1), [b.at(b.length === 1 ? -1 : -2)!], text);
    return [...this.broadcast([a.slice(0, -2), b.slice(0, -2)], text), ...a.slice(-2, -1), ...b.slice(1).slice(-1)];
  }

  private broadcast(shapes: Formula[][], text: string): Formula[] {
    const rank = Math.max(...shapes.map((shape) => shape.length));
    const joined = (a: Formula, b: Formula): Formula => {
      const same = apply('==', a, b);
      if (a === 1 || b === 1 || same === 1) return a === 1 ? b : a;
      this.variables.require(apply('||', same, apply('||', apply('==', a, 1), apply('==', b, 1))), text);
      return apply('+', a, apply('*', apply('==', a, 1), apply('-', b, 1)));
    };
    return Array.from({ length: rank }, (_, axis) => shapes.map((shape) => shape.at(axis - rank) ?? 1).reduce(joined));
  }
}

/**
 * Gives formulas to `x.dim[0]`, `x.stride[0]` and `x.offset`. A layout that is not row-major has fixed the values that
 * it depends on, so its strides are numbers; yet they count as dynamic where its extents do.
 */
export function describeExtents(
  formulas: Map<string, Formula>,
  { name, shape, layout }: Tensor,
  extents: Formula[],
): void {
  const set = (key: string, formula: Formula): void =>
    void (typeof formula === 'number' ? formulas.delete(`${name}.${key}`) : formulas.set(`${name}.${key}`, formula));
  const isRowMajor =
    layout.offset === 0 && layout.strides.every((stride, axis) => stride === productOf(shape.slice(axis + 1)));
  const placed = (value: number): Formula => (!isRowMajor && extents.some(isDynamic) ? asDynamic(value) : value);
  extents.forEach((extent, axis) => {
    set(`dim[${axis}]`, extent);
    set(`stride[${axis}]`, isRowMajor ? productOf(extents.slice(axis + 1)) : placed(layout.strides[axis]!));
  });
  set('offset', placed(layout.offset));
}
