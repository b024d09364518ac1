// A draft as data. It is first worked out from the code, and then changed until it fits what trial runs show.
import { startOf } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { isJavaScriptWord } from '../contract/edit/add-reference.ts';
import { evaluate, parseExpr } from '../contract/expr.ts';
import type { Dtype } from '../tensor/dtype.ts';
import { namesIn, type DraftValue } from './numbers.ts';
import type { InferredOperand, InferredPass } from './operands.ts';
import { textOf, type Poly } from './poly.ts';
import { isContractWord, type Settings } from './settings.ts';
import type { Source } from './source/source.ts';

export interface Sketch {
  kernel: string;
  source: Source;
  operands: InferredOperand[];
  passes: InferredPass[];
  /** The entry points do one job in different ways. Otherwise they are steps. */
  rivals: boolean;
  settings: Settings;
  /** At first, that of `settings`. */
  bind: ReadonlyMap<string, unknown>;
  values: DraftValue[];
  where: string[];
  /** Its sizes hold only for these values, so none of them is a dim, which Check would vary. */
  fixed: boolean;
}

export const isInput = ({ role }: InferredOperand): boolean => role === 'input' || role === 'in place';

/** As the shader was written, unless a reference or an expression could not use that name. */
export function operandName({ name }: InferredOperand, { settings, source }: Sketch): string {
  const written = source.respelled.get(name) ?? name;
  const wanted = isJavaScriptWord(written) || isContractWord(written) ? `${written.replace(/^_+/, '')}_data` : written;
  return wanted === name ? name : settings.fresh(wanted);
}

export function outputName(operand: InferredOperand, sketch: Sketch): string {
  const name = operandName(operand, sketch);
  return operand.role === 'in place' ? sketch.settings.fresh(`${name}_out`) : name;
}

/** An input, or one member of its struct. */
export interface Slot {
  operand: InferredOperand;
  path: string;
  dtype: Dtype;
}

export function slotsOf({ operands }: Sketch): Slot[] {
  return operands.filter(isInput).flatMap((operand) => {
    const members = operand.element?.members ?? new Map([['', operand.dtype]]);
    // A normalized format has its own range.
    return operand.texture?.format.endsWith('norm')
      ? []
      : [...members].map(([path, dtype]) => ({ operand, path, dtype }));
  });
}

export function dimsOf({ operands, values, fixed }: Sketch): DraftValue[] {
  const named = new Set(operands.flatMap(({ shape }) => shape.flatMap(namesIn)));
  return fixed ? [] : values.filter(({ name }) => named.has(name));
}

export function paramsOf(sketch: Sketch): DraftValue[] {
  const { operands, passes, values } = sketch;
  const dims = dimsOf(sketch);
  const sizes = [...operands.flatMap(({ shape }) => shape), ...passes.flatMap(({ counts }) => counts)];
  const ranges = operands.flatMap(({ data }) => [...data.values()].flat());
  const needed = ({ name }: DraftValue): boolean =>
    sizes.some((size) => namesIn(size).includes(name)) || ranges.some((end) => String(end).includes(name));
  return values.filter((one) => !dims.includes(one) && (!one.invented || needed(one)));
}

/** Undefined where it has a runner, or divides by zero. */
export function valueIn({ values, settings }: Sketch, expression: Poly | string): number | undefined {
  const scope = new Map([...settings.tune, ...values.map(({ name, value }) => [name, value] as const)]);
  const text = typeof expression === 'string' ? expression : textOf(expression);
  const result = capture(() => evaluate(parseExpr(text, startOf('')), scope));
  return result.ok ? result.value : undefined;
}

/** An operand's elements along each axis that an index of the shader runs over. */
export function extentsOf(operand: InferredOperand, sketch: Sketch): number[] {
  const outer = operand.shape
    .slice(0, operand.shape.length - operand.inner.length)
    .map((one) => valueIn(sketch, one) ?? 1);
  return operand.texture ? outer : [outer.reduce((a, b) => a * b, 1)];
}

/** `change` gives undefined for a value that stays. */
export function withValues(sketch: Sketch, change: (value: DraftValue) => number | undefined): Sketch {
  return { ...sketch, values: sketch.values.map((one) => ({ ...one, value: change(one) ?? one.value })) };
}

export function withOperands(
  sketch: Sketch,
  change: (operand: InferredOperand) => Partial<InferredOperand> | false | undefined,
): Sketch {
  return { ...sketch, operands: sketch.operands.map((one) => ({ ...one, ...change(one) })) };
}
